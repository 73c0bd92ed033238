import type { Entry, Failure, Json, Kind, Session } from '../types.js';
import { hasSoundHeaders } from '../wire/mirror.js';
import { failure } from '../wire/replies.js';

const LISTS = {
  tools: { method: 'tools/list', capability: 'tools', key: 'name' },
  prompts: { method: 'prompts/list', capability: 'prompts', key: 'name' },
  resources: { method: 'resources/list', capability: 'resources', key: 'uri' },
  resourceTemplates: {
    method: 'resources/templates/list',
    capability: 'resources',
    key: 'uriTemplate',
  },
};
export const KINDS = Object.keys(LISTS) as Kind[];
export const perKind = <T>(make: (kind: Kind) => T) =>
  Object.fromEntries(KINDS.map((kind) => [kind, make(kind)])) as Record<Kind, T>;

export type Page = { items: Entry[]; next?: string; expiresAt: number };
export type Plan = {
  maxPages: number;
  maxItems: number;
  maxMs?: number;
  /** The default is to keep the first of two entries with one key. */
  refuseDuplicates?: boolean;
  now?: () => number;
  signal?: AbortSignal;
  /** Wraps each request, to pace or to repeat it. */
  around?: (fetchPage: () => Promise<Page>) => Promise<Page>;
};

const refusal = (message: string) => failure(message, { final: true });

export async function readPage(
  session: Session,
  kind: Kind,
  cursor?: string,
  plan: Partial<Plan> = {},
): Promise<Page> {
  const { method, capability, key } = LISTS[kind];
  if (!session.capabilities[capability]) return { items: [], expiresAt: 0 };
  const askedAt = (plan.now ?? Date.now)();
  const result = await session
    .request(method, cursor === undefined ? {} : { cursor }, { signal: plan.signal })
    .catch((error: Failure): Json => {
      // A server may have resources without templates, or the reverse.
      if (error.code === -32601 && capability === 'resources' && cursor === undefined)
        return { [kind]: [] };
      throw error;
    });
  const items = result[kind];
  const next = result.nextCursor ?? undefined;
  const sound =
    Array.isArray(items) &&
    items.every((item) => typeof item?.name === 'string' && typeof item[key] === 'string');
  if (!sound || (next !== undefined && typeof next !== 'string'))
    throw new Error(`malformed ${method} result`);
  return { items, next, expiresAt: askedAt + (result.ttlMs > 0 ? Number(result.ttlMs) : 0) };
}

/** One walk stays on one session, so that no cursor outlives the session that issued it. */
export async function* pages(session: Session, kind: Kind, plan: Plan): AsyncGenerator<Page> {
  const {
    maxPages,
    maxItems,
    maxMs = Infinity,
    now = () => Date.now(),
    around = (fetchPage) => fetchPage(),
  } = plan;
  const startedAt = now();
  let cursor: string | undefined;
  for (let count = 1, items = 0; ; count++) {
    const page = await around(() => readPage(session, kind, cursor, plan));
    if ((items += page.items.length) > maxItems) throw refusal(`more than ${maxItems} ${kind}`);
    yield page;
    if ((cursor = page.next) === undefined) return;
    if (count >= maxPages) throw refusal(`more than ${maxPages} pages of ${kind}`);
    if (now() - startedAt > maxMs) throw refusal(`listing ${kind} took more than ${maxMs} ms`);
  }
}

export async function merge(
  source: AsyncIterable<Page>,
  kind: Kind,
  modern: boolean,
  refuseDuplicates = false,
) {
  const byKey = new Map<string, Entry>();
  let expiresAt = Infinity;
  for await (const page of source) {
    expiresAt = Math.min(expiresAt, page.expiresAt);
    for (const item of page.items) {
      const key = item[LISTS[kind].key];
      if (!byKey.has(key)) byKey.set(key, item);
      else if (refuseDuplicates) throw refusal(`${key} is listed twice`);
    }
  }
  return {
    entries: [...byKey.values()].filter(
      (entry) => !modern || kind !== 'tools' || hasSoundHeaders(entry),
    ),
    expiresAt,
  };
}

export const walk = (session: Session, kind: Kind, plan: Plan) =>
  merge(pages(session, kind, plan), kind, session.modern, plan.refuseDuplicates);
