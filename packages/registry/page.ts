import { ERROR_CODES, LISTS, META, isObject, type JsonObject, type ListKind } from '#model';
import type { Budget } from './budget.js';
import { meansNoSuchList } from './capabilities.js';
import { rawRequest, type Requester } from './client.js';
import { WalkFailure } from './errors.js';

export interface ServerIdentity {
  name: string;
  version: string;
}

/** One list result whose shape has been checked. */
export interface Page {
  items: JsonObject[];
  nextCursor: string | undefined;
  ttlMs: number | undefined;
  server: ServerIdentity | undefined;
}

/** A request failed in such a way that the server may have moved on past its page. */
export class LostReply extends WalkFailure {}

/** The code of a time-out in SDK v1 and in v2. */
const TIMEOUT_CODES: unknown[] = [-32001, 'REQUEST_TIMEOUT'];

function identityIn(result: JsonObject): ServerIdentity | undefined {
  const info = isObject(result._meta) ? result._meta[META.serverInfo] : undefined;
  if (!isObject(info) || typeof info.name !== 'string') return undefined;
  return { name: info.name, version: typeof info.version === 'string' ? info.version : '' };
}

function parsePage(kind: ListKind, result: unknown, place: string): Page {
  const malformed = (problem: string): WalkFailure =>
    new WalkFailure('malformed-page', `${place} ${problem}`);
  const items = isObject(result) ? result[kind] : undefined;
  if (!isObject(result) || !Array.isArray(items)) throw malformed(`has no array of ${kind}`);
  const nextCursor = result.nextCursor ?? undefined;
  if (nextCursor !== undefined && typeof nextCursor !== 'string') {
    throw malformed('has a nextCursor that is not a string');
  }
  if (!items.every(isObject)) throw malformed('has an item that is not an object');
  return {
    items,
    nextCursor,
    ttlMs: typeof result.ttlMs === 'number' ? result.ttlMs : undefined,
    server: identityIn(result),
  };
}

/** Throws unless each item has a string in `name` and in the field that identifies it. */
export function withNames(page: Page, kind: ListKind, place: string): Page {
  for (const field of new Set(['name', LISTS[kind].identity])) {
    const index = page.items.findIndex((item) => typeof item[field] !== 'string');
    if (index < 0) continue;
    throw new WalkFailure('malformed-page', `${place} has no ${field} in item ${index + 1}`);
  }
  return page;
}

/** The JSON-RPC code or the HTTP status with which the server turned a request down. */
function refusalCode(error: unknown): number | undefined {
  if (!isObject(error) || TIMEOUT_CODES.includes(error.code)) return undefined;
  const code = typeof error.code === 'number' ? error.code : error.status;
  return typeof code === 'number' ? code : undefined;
}

/** Fetches one page. After an error reply it sends the very same cursor again. */
export async function fetchPage(
  client: Requester,
  kind: ListKind,
  cursor: string | undefined,
  budget: Budget,
  place: string,
): Promise<Page> {
  const params = cursor === undefined ? {} : { cursor };
  for (let retries = 0; ; retries++) {
    budget.spendRequest();
    const options = { signal: budget.signal, timeout: budget.timeLeft() };
    let result: unknown;
    try {
      result = await rawRequest(client, LISTS[kind].method, params, options);
    } catch (cause) {
      budget.timeLeft();
      const code = refusalCode(cause);
      if (cursor === undefined && meansNoSuchList(kind, cause)) {
        return parsePage(kind, { [kind]: [] }, place);
      }
      if (!client.transport) {
        throw new WalkFailure('page-failed', `the connection closed before ${place}`, { cause });
      }
      if (isObject(cause) && cause.code === 'INVALID_RESULT') {
        throw new WalkFailure('malformed-page', `${place} does not fit the protocol`, { cause });
      }
      if (code === undefined) throw new LostReply('page-failed', `${place} was lost`, { cause });
      if (code === ERROR_CODES.invalidParams && cursor !== undefined) {
        throw new WalkFailure('cursor-expired', `the cursor of ${place} was refused`, { cause });
      }
      if (retries >= budget.limits.retries) {
        throw new WalkFailure('page-failed', `${place} failed with ${code}`, { cause });
      }
      await budget.backOff(retries);
      continue;
    }
    return parsePage(kind, result, place);
  }
}
