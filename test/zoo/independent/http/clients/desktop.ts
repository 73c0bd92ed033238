import type { ClientUnderTest } from '#kit';
import {
  callTool,
  createCell,
  createLink,
  fetchWire,
  ignore,
  KINDS,
  openLegacy,
  perKind,
  retry,
  timerDeadline,
  walk,
} from '../core.js';

/** Runs `action` 800 ms after the last poke, and at most 3 s after the first. */
export function debounce(action: () => void) {
  let timer: NodeJS.Timeout | undefined;
  let latest = 0;
  const fire = () => ((timer = undefined), action());
  const poke = () => {
    if (!timer) latest = Date.now() + 3000;
    clearTimeout(timer);
    timer = setTimeout(fire, Math.max(0, Math.min(800, latest - Date.now())));
  };
  return { poke, stop: () => clearTimeout(timer) };
}

/** Loads every list at the start, and shows the old one while it reloads in the background. */
export const desktop = (coalesce = debounce): ClientUnderTest => ({
  name: 'desktop app (2025-11-25, fetch)',
  lists: KINDS,
  async connect(server) {
    const link = createLink(openLegacy, fetchWire(await server.url(), timerDeadline(20_000)), {
      // A walk under way must not join two versions, so it is invalidated at once.
      changed: (kind) => (cells[kind].pending() ? cells[kind].invalidate() : reloads[kind].poke()),
      lost: () => KINDS.forEach((kind) => cells[kind].invalidate()),
    });
    const cells = perKind((kind) =>
      createCell(() =>
        retry({ attempts: 4, baseMs: 1000 }, link.signal, async () =>
          walk(await link.session(), kind, { maxPages: 64, maxItems: 2000 }),
        ),
      ),
    );
    const reloads = perKind((kind) => coalesce(() => void cells[kind].reload().catch(ignore)));
    await link.session();
    for (const kind of KINDS) cells[kind].get().catch(ignore);
    return {
      list: async (kind) =>
        (await (cells[kind].pending() ? cells[kind].lastOrLoad() : cells[kind].get())).entries,
      peek: (kind) => cells[kind].last()?.entries ?? [],
      refresh: async (kind) => {
        await cells[kind].reload();
      },
      call: async (name, args) =>
        callTool(link, (await cells.tools.lastOrLoad()).entries, name, args, { checkInput: true }),
      close: () => (KINDS.forEach((kind) => reloads[kind].stop()), link.close()),
    };
  },
});
