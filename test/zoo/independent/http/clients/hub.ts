import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientUnderTest } from '#kit';
import {
  callTool,
  createCell,
  createLink,
  fetchWire,
  openLegacy,
  retry,
  signalDeadline,
  walk,
  type Json,
  type Opener,
  type Page,
} from '../core.js';

/** One server, asked for at most eight pages a second. Its tools are kept until it announces a change. */
function member(open: Opener, url: string | URL) {
  const link = createLink(open, fetchWire(url, signalDeadline(10_000)), {
    changed: (kind) => kind === 'tools' && tools.invalidate(),
    lost: () => tools.invalidate(),
  });
  let freeAt = 0;
  const around = async (fetchPage: () => Promise<Page>) => {
    const wait = freeAt - Date.now();
    if (wait > 0) await sleep(wait, undefined, { signal: link.signal });
    freeAt = Date.now() + 125;
    return fetchPage();
  };
  const tools = createCell(() =>
    retry({ attempts: 2, baseMs: 3000 }, link.signal, async () =>
      walk(await link.session(), 'tools', {
        maxPages: 250,
        maxItems: 10_000,
        maxMs: 45_000,
        around,
      }),
    ),
  );
  return { link, tools };
}

/** Joins several servers under prefixed names, and says so when one of them fails. */
export const hub = (open = openLegacy): ClientUnderTest => ({
  name: 'rate-limited hub (2025-11-25, fetch)',
  neighbours: 1,
  async connect(server, neighbours) {
    const members = await Promise.all(
      [server, ...neighbours].map(async (each) => member(open, await each.url())),
    );
    await Promise.any(members.map(({ link }) => link.session()));
    let routes: Map<string, (args: Json) => Promise<Json>> | undefined;
    const list = async () => {
      const outcomes = await Promise.allSettled(members.map(({ tools }) => tools.get()));
      const table: typeof routes = (routes = new Map());
      const entries = outcomes.flatMap((outcome, index) => {
        const tools = outcome.status === 'fulfilled' ? outcome.value.entries : [];
        return tools.map((tool) => {
          const name = `srv${index}__${tool.name}`;
          table.set(name, (args) => callTool(members[index].link, tools, tool.name, args));
          return { ...tool, name };
        });
      });
      return outcomes.some(({ status }) => status === 'rejected')
        ? { entries, incomplete: true as const }
        : entries;
    };
    return {
      list,
      async refresh() {
        members.forEach(({ tools }) => tools.invalidate());
        await list();
      },
      async call(name, args) {
        if (!routes) await list();
        return routes?.get(name)?.(args) ?? Promise.reject(new Error(`no tool is named ${name}`));
      },
      close: async () => {
        await Promise.all(members.map(({ link }) => link.close()));
      },
    };
  },
});
