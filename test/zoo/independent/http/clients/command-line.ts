import type { ClientUnderTest } from '#kit';
import {
  callTool,
  createCell,
  createLink,
  fetchWire,
  KINDS,
  openLegacy,
  perKind,
  readPage,
  retry,
  signalDeadline,
  walk,
  type Kind,
  type Patience,
} from '../core.js';

/** Opens no stream and asks the server at every listing. Made for small catalogs. */
export const commandLine = (patience: Partial<Patience> = {}): ClientUnderTest => ({
  name: 'command line (2025-11-25, fetch)',
  lists: KINDS,
  async connect(server) {
    const link = createLink(openLegacy, fetchWire(await server.url(), signalDeadline(120_000)));
    const load = async (kind: Kind) =>
      walk(await link.session(), kind, { maxPages: 7, maxItems: 100, refuseDuplicates: true });
    const policy = { attempts: 3, baseMs: 2000, ...patience };
    const cells = perKind((kind) =>
      createCell(
        () => retry(policy, link.signal, () => load(kind)),
        () => false,
      ),
    );
    await link.session();
    return {
      list: async (kind) => (await cells[kind].get()).entries,
      refresh: async (kind) => {
        await cells[kind].reload();
      },
      page: async (kind, cursor) => (await readPage(await link.session(), kind, cursor)).items,
      call: async (name, args) =>
        callTool(link, (await cells.tools.lastOrLoad()).entries, name, args),
      close: () => link.close(),
    };
  },
});
