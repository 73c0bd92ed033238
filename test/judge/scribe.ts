import { judge } from '#judge';
import {
  FULLY_OBSERVABLE,
  WIRE_ONLY,
  itemOf,
  layOut,
  markerIn,
  type History,
  type ListKind,
} from '#model';

const itemsOf = (page) => (typeof page === 'string' ? page.split('') : page);

/** Writes a history by hand. Pages are strings of one-letter names, arrays of items, or pages. */
export class Scribe {
  history: History = [{ type: 'client', observable: FULLY_OBSERVABLE }];
  private byList: Record<string, any[][]> = {};
  private asks = 0;
  private cursor: unknown[] = [];
  private requests = 0;

  constructor(
    pages,
    { revision = '2025-11-25', wire = 'memory', endless = false, list = 'tools' } = {},
    public kind = list as ListKind,
  ) {
    this.version(pages, { endless });
    this.add({ type: 'handshake', server: 0, revision, wire });
  }

  /** By server: the versions of the list in hand. */
  get versions() {
    return (this.byList[this.kind] ??= [[], []]);
  }

  observing(observable) {
    this.history[0] = { type: 'client', observable: { ...FULLY_OBSERVABLE, ...observable } };
    return this;
  }

  /** Turns to another list. */
  on(list) {
    this.kind = list;
    return this;
  }

  add(event) {
    this.history.push(event);
    return this;
  }

  version(pages, { server = 0, endless = false, cursors = 'live' } = {}) {
    const own = this.versions[server]!;
    const scripts = pages.map((page) =>
      page.items !== undefined ? { ...page, items: itemsOf(page.items) } : { items: itemsOf(page) },
    );
    own.push(layOut(this.kind, { pages: scripts, endless }, own.length, server));
    return this.add({
      type: 'version',
      server,
      list: this.kind,
      version: own.length - 1,
      pages: own.at(-1),
      endless,
      cursors,
    });
  }

  notify({ count = 1, ordered = true, declared = true } = {}) {
    const version = this.versions[0]!.length - 1;
    return this.add({
      type: 'notification',
      server: 0,
      list: this.kind,
      version,
      count,
      ordered,
      declared,
    });
  }

  request(cursor, server = 0) {
    return this.add({ type: 'request', server, list: this.kind, request: ++this.requests, cursor });
  }

  reply(
    number,
    { server = 0, version = this.versions[server]!.length - 1, request = this.requests } = {},
  ) {
    const { items, next, ttlMs } = this.versions[server]![version][number - 1];
    this.cursor[server] = next;
    return this.add({
      type: 'page',
      server,
      list: this.kind,
      request,
      version,
      index: number - 1,
      items,
      next,
      ttlMs,
    });
  }

  /** The client asks for this page, with the cursor that it last got, and gets it. */
  page(number, from: { server?: number; version?: number } = {}) {
    return this.request(
      number === 1 ? undefined : this.cursor[from.server ?? 0],
      from.server,
    ).reply(number, from);
  }

  walk(server = 0) {
    for (const index of this.versions[server]!.at(-1).keys()) this.page(index + 1, { server });
    return this;
  }

  fail(reason, cursor = this.cursor[0], server = 0) {
    return this.request(cursor, server).add({
      type: 'failure',
      server,
      list: this.kind,
      request: this.requests,
      reason,
    });
  }

  ask(op, extra = {}) {
    return this.add({ type: 'ask', ask: ++this.asks, op, list: this.kind, ...extra });
  }

  answer(extra = {}) {
    return this.add({ type: 'answer', ask: this.asks, ...extra });
  }

  /** The open ask is answered with these items; `a@1` is of the second server. */
  gives(items, extra = {}) {
    const entries = itemsOf(items).map((given) => {
      if (given.identity) return given;
      const [script, server] = typeof given === 'string' ? given.split('@') : [given];
      const { identity, definition } = itemOf(this.kind, script, Number(server ?? 0));
      return { name: identity, identity, marker: markerIn(definition.description) };
    });
    return this.answer({ entries, ...extra });
  }

  throws() {
    return this.answer({ error: 'no' });
  }

  /** A whole `list` step that walks and gives these items. */
  lists(items) {
    return this.ask('list').walk().gives(items);
  }

  settled() {
    return this.add({ type: 'settled', list: this.kind, ms: 60_000 });
  }

  /** A probe. `fits` holds for every version of the tool, or is one value for each. */
  probe(
    tool,
    {
      fits = true as any,
      kind = fits === true ? 'valid' : 'wrong-type',
      argumentsFit = true,
      breaks = [],
      result = { structuredContent: {} } as object,
    } = {},
  ) {
    const keys = this.versions[0]!.map(
      (pages) => pages.flatMap((page) => page.items).find((item) => item.identity === tool)?.key,
    );
    const each = (value) =>
      Object.fromEntries(
        keys.map((key, index) => [key, Array.isArray(value) ? value[index] : value]),
      );
    const probe = {
      kind,
      name: tool,
      server: 0,
      tool,
      arguments: { id: 1 },
      result,
      breaks,
      resultFits: each(fits),
      argumentsFit: each(argumentsFit),
    };
    return this.ask('call', { probe });
  }

  arrives(name, extra = {}) {
    return this.add({ type: 'call', server: 0, name, arguments: { id: 1 }, ...extra });
  }

  accepts(tool, options = {}) {
    return this.probe(tool, options).arrives(tool).answer();
  }

  rejects(tool, options = {}) {
    return this.probe(tool, options).arrives(tool).throws();
  }

  get verdict() {
    return judge(this.history);
  }

  /** The verdict on the wire alone. With `refused`, the client has said that it failed. */
  onWire(refused = false) {
    const wire = this.history.slice(1);
    if (!refused) return judge(wire);
    const ask = { type: 'ask', ask: 0, op: 'connect', list: 'tools' } as const;
    const observable = { ...WIRE_ONLY, refusals: true };
    return judge([
      { type: 'client', observable },
      ask,
      ...wire,
      { type: 'answer', ask: 0, error: 'no' },
    ]);
  }

  /** Each violation as `rule: its open causes`. */
  get seen() {
    return this.verdict.violations.map(({ rule, causes }) => `${rule}: ${causes.join(' ')}`);
  }
}

export const served = (pages, options = {}) => new Scribe(pages, options);

export const toolWith = (name, fields = {}) => ({
  name,
  description: `[pw:${Buffer.from(name + JSON.stringify(fields))
    .reduce((sum, byte) => (sum * 31 + byte) % 2 ** 40, 7)
    .toString(16)
    .padStart(12, '0')}]`,
  inputSchema: { type: 'object' },
  ...fields,
});
