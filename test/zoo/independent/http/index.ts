import type { ClientUnderTest } from '#kit';
import { agent } from './clients/agent.js';
import { batchJob } from './clients/batch-job.js';
import { commandLine } from './clients/command-line.js';
import { daemon } from './clients/daemon.js';
import { desktop } from './clients/desktop.js';
import { editor } from './clients/editor.js';
import { hub } from './clients/hub.js';
import { isBusy, openLegacy, paramHeaders } from './core.js';

export const rightClients: { name: string; create: () => ClientUnderTest }[] = [
  commandLine,
  desktop,
  daemon,
  hub,
  agent,
  batchJob,
  editor,
].map((make) => ({ name: make().name, create: () => make() }));

const bug = (name: string, make: () => ClientUnderTest, mistake: string, expected: string[]) => ({
  name,
  create: (): ClientUnderTest => ({ ...make(), name }),
  mistake,
  expected,
});

export const bugs = [
  bug(
    'command line, endless patience',
    () => commandLine({ counts: (error) => !isBusy(error) }),
    'HTTP 429 and 503 do not count as failed attempts, so a server that stays busy is asked again every two seconds for ever.',
    ['walk-unbounded/retries', 'walk-unbounded/restarts'],
  ),

  bug(
    'desktop app, leading-edge throttle',
    () =>
      desktop((action) => {
        let quietUntil = 0;
        const poke = () => {
          if (Date.now() < quietUntil) return;
          quietUntil = Date.now() + 3000;
          action();
        };
        return { poke, stop() {} };
      }),
    'Reloads are throttled without a trailing call, so a list_changed that comes after a finished reload, but within 3 s of its start, is dropped.',
    ['catalog-stale/later-change'],
  ),

  bug(
    'polling daemon, chunkwise decoding',
    () =>
      daemon(async function* (bytes) {
        for await (const chunk of bytes) yield Buffer.from(chunk).toString();
      }),
    'Each chunk of an HTTP body is decoded by itself, so a character that straddles two chunks is garbled in cursors, names and schemas.',
    [
      'cursor-altered/other',
      'catalog-refused/altered-cursor',
      'definition-altered/input-schema',
      'definition-altered/output-schema',
      'call-misrouted/wrong-tool',
    ],
  ),

  bug(
    'rate-limited hub, deaf second session',
    () => {
      const wired = new WeakSet<object>();
      return hub(async (wire, life, listener, listen) => {
        const session = await openLegacy(
          wire,
          life,
          wired.has(wire) ? { ...listener, changed() {} } : listener,
          listen,
        );
        wired.add(wire);
        return session;
      });
    },
    'The list_changed handler is attached to the first session only: after a session is renewed, its GET stream is open but nothing reacts to it.',
    ['catalog-stale/after-failure', 'catalog-stale/ignored-notification'],
  ),

  bug(
    'agent runtime, flat header lookup',
    () => agent((tool, args) => paramHeaders(tool, args, (values, path) => values[path.at(-1)!])),
    'The value of an x-mcp-header property is looked up among the top-level arguments, so a nested property gets no Mcp-Param header.',
    ['tool-metadata-lost/header'],
  ),

  bug(
    'batch job, uncleared spool',
    () => batchJob(async () => undefined),
    'Page files are overwritten but never cleared, so when the catalog shrinks to fewer pages the tools of its old last pages stay listed.',
    ['catalog-mixed/leftover', 'catalog-stale/not-applied'],
  ),

  bug(
    'editor plug-in, short batches',
    () =>
      editor((tools, size) =>
        Array.from({ length: Math.ceil(tools.length / size) }, (_, index) =>
          tools.slice(index * size, (index + 1) * size - 1),
        ),
      ),
    'The end of each batch of 24 schemas is taken as inclusive, so every 24th tool is listed without a validator.',
    ['invalid-output-accepted/other', 'invalid-output-accepted/many-tools'],
  ),
];
