import {
  ERROR_CODES,
  LISTS,
  LIST_KINDS,
  UsageError,
  isObject,
  listChangedMethod,
  type JsonObject,
  type ListKind,
  type Page,
  type Scenario,
} from '#model';
import { Refusal } from './record-link.js';
import type { Session } from './record-session.js';

const MAX_PAGES = 20_000;
const MAX_WALKS = 5;

/** The pages of a list without their cursors, or `undefined` if the server lacks the method. */
async function walk(session: Session, list: ListKind): Promise<Page[] | undefined> {
  const { method } = LISTS[list];
  const pages: Page[] = [];
  const problem = (cause: string): UsageError =>
    new UsageError(`${method}, page ${pages.length + 1}: ${cause}`);
  let params: JsonObject = {};
  while (pages.length < MAX_PAGES) {
    let result: JsonObject;
    try {
      result = await session.request(method, params);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === ERROR_CODES.methodNotFound && pages.length === 0) return undefined;
      throw problem(`the server answered with ${error.message}`);
    }
    const { [list]: items, nextCursor: cursor = null } = result;
    if (!Array.isArray(items) || !items.every(isObject)) {
      throw problem(`"${list}" is not an array of objects`);
    }
    if (cursor !== null && typeof cursor !== 'string') throw problem('nextCursor is not a string');
    pages.push({ items });
    if (cursor === null) return pages;
    params = { cursor };
  }
  throw new UsageError(`${method}: the list has not ended after ${MAX_PAGES} pages`);
}

/** Pages from before and after an announced change would make a catalog that never existed. */
async function wholeVersion(session: Session, list: ListKind): Promise<Page[] | undefined> {
  const changes = (): number | undefined => session.notified.get(listChangedMethod(list));
  for (let walks = 0; walks < MAX_WALKS; walks++) {
    const before = changes();
    const pages = await walk(session, list);
    if (!pages || pages.length === 1 || changes() === before) return pages;
  }
  throw new UsageError(`${LISTS[list].method}: the list changed during each of ${MAX_WALKS} walks`);
}

export type Lists = Pick<Scenario, ListKind>;

/** Every list that the server declares. `missing` names those that it then does not serve. */
export async function recordLists(
  session: Session,
  capabilities: JsonObject,
): Promise<{ lists: Lists; missing: ListKind[] }> {
  const lists: Lists = {};
  const missing: ListKind[] = [];
  for (const list of LIST_KINDS.filter((kind) => capabilities[LISTS[kind].capability])) {
    const pages = await wholeVersion(session, list);
    if (pages) lists[list] = { pages };
    else missing.push(list);
  }
  if (Object.keys(lists).length === 0) {
    throw new UsageError('the server offers no tools, prompts or resources');
  }
  return { lists, missing };
}
