import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import type { ClientUnderTest } from '#kit';
import {
  callTool,
  createLink,
  ignore,
  nodeWire,
  openModern,
  ownCheck,
  retry,
  walk,
  type Entry,
} from '../core.js';

type Snapshot = {
  entries: Entry[];
  checks: Map<string, ReturnType<typeof ownCheck>>;
  expiresAt: number;
};

const batches = (tools: Entry[], size: number) =>
  Array.from({ length: Math.ceil(tools.length / size) }, (_, index) =>
    tools.slice(index * size, (index + 1) * size),
  );

/** Each reload aborts the one before it. Schemas compile ahead in batches, and one that cannot fails the whole reload. */
export const editor = (split = batches): ClientUnderTest => ({
  name: 'editor plug-in (2026-07-28, node:http)',
  async connect(server) {
    let shown: Snapshot | undefined;
    let trusted = false;
    let run: { control: AbortController; done: Promise<void> } | undefined;
    const link = createLink(openModern, nodeWire(await server.url(), 25_000), {
      changed: (kind) => kind === 'tools' && restart(250),
      lost: () => (trusted = false),
    });
    const load = async (signal: AbortSignal): Promise<Snapshot> => {
      const plan = {
        maxPages: 4000,
        maxItems: 40_000,
        maxMs: 300_000,
        refuseDuplicates: true,
        signal,
      };
      const { entries, expiresAt } = await walk(await link.session(), 'tools', plan);
      const checks: Snapshot['checks'] = new Map();
      for (const batch of split(entries, 24)) {
        await breathe(undefined, { signal });
        for (const tool of batch) checks.set(tool.name, ownCheck(tool));
      }
      return { entries, checks, expiresAt };
    };
    function restart(delayMs: number) {
      run?.control.abort();
      const control = new AbortController();
      const { signal } = control;
      trusted = true;
      const done = (delayMs ? sleep(delayMs, undefined, { signal }) : Promise.resolve())
        .then(() => retry({ attempts: 3, baseMs: 1200 }, signal, () => load(signal)))
        .then(
          (snapshot) => {
            if (!signal.aborted) [shown, run] = [snapshot, undefined];
          },
          (error) => {
            if (signal.aborted) return;
            [trusted, run] = [false, undefined];
            throw error;
          },
        );
      done.catch(ignore);
      run = { control, done };
    }
    const current = async (force = false) => {
      link.signal.throwIfAborted();
      if (force || (!run && !(trusted && shown && Date.now() < shown.expiresAt))) restart(0);
      for (const giveUpAt = Date.now() + 180_000; run; link.signal.throwIfAborted()) {
        if (Date.now() > giveUpAt) throw new Error('the list keeps changing');
        await run.done;
      }
      return shown!;
    };
    await link.session();
    return {
      list: async () => (await current()).entries,
      peek: () => shown?.entries ?? [],
      refresh: async () => {
        await current(true);
      },
      async call(name, args) {
        const { entries, checks } = shown ?? (await current());
        return callTool(link, entries, name, args, {
          outputCheck: (tool) => checks.get(tool.name),
        });
      },
      close: () => (run?.control.abort(), link.close()),
    };
  },
});
