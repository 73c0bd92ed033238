import type { ClientUnderTest } from '#kit';
import {
  callTool,
  createCell,
  createLink,
  ignore,
  nodeWire,
  openLegacy,
  retry,
  utf8,
  walk,
  type Cell,
  type Entry,
  type Page,
} from '../core.js';

const sha256 = async (text: string) =>
  Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from(text))).toString('hex');

/** Polls every 30 s, or at the next tick after a notification. An equal digest keeps the compiled validators. */
export const daemon = (decode = utf8): ClientUnderTest => ({
  name: 'polling daemon (2025-11-25, node:http)',
  async connect(server) {
    let dueAt = performance.now() + 30_000;
    const link = createLink(openLegacy, nodeWire(await server.url(), 15_000, decode), {
      changed(kind) {
        if (kind !== 'tools') return;
        tools.invalidate();
        dueAt = -Infinity;
      },
      lost: () => tools.invalidate(),
    });
    const load = async () => {
      let digest = '';
      const around = async (fetchPage: () => Promise<Page>) => {
        const page = await fetchPage();
        digest = await sha256(digest + JSON.stringify(page.items));
        return page;
      };
      const { entries } = await walk(await link.session(), 'tools', {
        maxPages: 120,
        maxItems: 5000,
        around,
      });
      const last = tools.last();
      return last?.digest === digest ? last : { entries, digest };
    };
    const tools: Cell<{ entries: Entry[]; digest: string }> = createCell(
      () => retry({ attempts: 3, baseMs: 1500 }, link.signal, load),
      () => false,
    );
    await link.session();
    const ticker = setInterval(() => {
      if (tools.pending() || performance.now() < dueAt) return;
      dueAt = performance.now() + 30_000;
      tools.get().catch(ignore);
    }, 2500);
    return {
      list: async () => (await tools.lastOrLoad()).entries,
      peek: () => tools.last()?.entries ?? [],
      refresh: async () => {
        await tools.reload();
      },
      call: async (name, args) => callTool(link, (await tools.lastOrLoad()).entries, name, args),
      close: () => (clearInterval(ticker), link.close()),
    };
  },
});
