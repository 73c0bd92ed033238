import {
  ERROR_CODES,
  LISTS,
  UsageError,
  listChangedMethod,
  type JsonObject,
  type ListKind,
  type Scenario,
} from '#model';
import { WalkFailure, servedPages } from '#registry';
import { Refusal } from './link.js';
import type { Session } from './session.js';

export type Lists = Pick<Scenario, ListKind>;

/** The session bounds the time and the bytes. */
const LIMITS = { maxPages: 20_000, timeoutMs: Infinity, retries: 0, restarts: 4, backoffMs: 0 };

/** One version of a list, without its cursors, or `undefined` if the server lacks the method. */
export async function recordList(session: Session, kind: ListKind): Promise<Lists[ListKind]> {
  const { method } = LISTS[kind];
  let isMissing = false;
  function request({ params }: { params: JsonObject }): Promise<JsonObject> {
    isMissing = false;
    return session.request(method, params).catch((error: Refusal) => {
      isMissing = error.code === ERROR_CODES.methodNotFound && params.cursor === undefined;
      if (isMissing) return { [kind]: [] };
      throw error;
    });
  }
  const epoch = (): number => session.notified.get(listChangedMethod(kind)) ?? 0;
  try {
    const pages = await servedPages({ client: { request, transport: {} }, kind, epoch }, LIMITS);
    return isMissing ? undefined : { pages: pages.map((items) => ({ items })) };
  } catch (failure) {
    if (!(failure instanceof WalkFailure)) throw failure;
    const { cause, message } = failure;
    if (cause instanceof UsageError) throw cause;
    const answer = cause instanceof Refusal ? `; the server answered with ${cause.message}` : '';
    // In brackets is an option of the registry, which `record` does not have.
    throw new UsageError(`${method}: ${message.replace(/ \(\w+\)$/, '')}${answer}`);
  }
}
