import type { ClientUnderTest } from '#kit';
import {
  callTool,
  createCell,
  createLink,
  fetchWire,
  isBusy,
  KINDS,
  openModern,
  paramHeaders,
  perKind,
  retry,
  signalDeadline,
  walk,
  type Plan,
} from '../core.js';

/** Keeps a list until it changes or any page expires. Asks a busy server for the same page again; other failures restart the walk. */
export const agent = (mirror = paramHeaders): ClientUnderTest => ({
  name: 'agent runtime (2026-07-28, fetch)',
  lists: KINDS,
  async connect(server) {
    const link = createLink(openModern, fetchWire(await server.url(), signalDeadline(45_000)), {
      changed: (kind) => cells[kind].invalidate(),
      lost: () => KINDS.forEach((kind) => cells[kind].invalidate()),
    });
    const around: Plan['around'] = (fetchPage) =>
      retry({ attempts: 5, baseMs: 1000, when: isBusy }, link.signal, fetchPage);
    const plan = { maxPages: 500, maxItems: 25_000, now: () => performance.now(), around };
    const cells = perKind((kind) =>
      createCell(
        () =>
          retry(
            { attempts: 2, baseMs: 1000, when: (error) => !isBusy(error) },
            link.signal,
            async () => walk(await link.session(), kind, plan),
          ),
        ({ expiresAt }) => performance.now() < expiresAt,
      ),
    );
    await link.session();
    return {
      list: async (kind) => (await cells[kind].get()).entries,
      refresh: async (kind) => {
        await cells[kind].reload();
      },
      call: async (name, args) =>
        callTool(link, (await cells.tools.lastOrLoad()).entries, name, args, {
          checkInput: true,
          mirror,
        }),
      close: () => link.close(),
    };
  },
});
