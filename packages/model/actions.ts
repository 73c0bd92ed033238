import { LISTS, LIST_KINDS } from './protocol.js';
import type { Action, Point, ServerScript } from './scenario-schema.js';

/** The actions after which a request gets no reply. */
const ENDS_REQUEST: Action['do'][] = ['close', 'silence', 'http-status', 'restart'];
/** How long `reorder` waits for other replies, unless it says otherwise. */
export const REORDER_MS = 100;
/** A client may give up on a slower reply, and the judge knows that only of a page. */
const MAX_JUDGED_WAIT_MS = 1000;
/** The methods, besides those of the lists, whose replies the judge relies on. */
const JUDGED_METHODS = ['initialize', 'server/discover', 'subscriptions/listen', 'tools/call'];

export const isListMethod = (method: string | undefined): boolean =>
  LIST_KINDS.some((list) => LISTS[list].method === method);

export const actionsOf = (script: ServerScript): Action[] =>
  script.onRequest?.flatMap(({ actions }) => actions) ?? [];

/** Why a point can match no request, if that is so. */
export function pointProblem(point: Point): string | undefined {
  const { tool, prompt, resource, method, page, list } = point;
  const named = [tool, prompt, resource, method, page].filter((part) => part !== undefined);
  if (named.length !== 1) return 'give one of tool, prompt, resource, method and page';
  return list && page === undefined ? 'list needs a page' : undefined;
}

/** The first action that follows the end of its request, or that its script does not allow for. */
export function unplayableAction({ onRequest = [], framing }: ServerScript): string | undefined {
  for (const [index, { at, actions }] of onRequest.entries()) {
    const problem = pointProblem(at);
    if (problem) return `onRequest[${index}].at: ${problem}`;
    for (const [position, action] of actions.entries()) {
      const place = `onRequest[${index}].actions[${position}]`;
      if (ENDS_REQUEST.includes(action.do) && position < actions.length - 1) {
        return `${place}: ${action.do} ends the request, so it must come last`;
      }
      if ((at.method === 'GET' || at.method === 'DELETE') && action.do !== 'http-status') {
        return `${place}: the only action for ${at.method} is http-status`;
      }
      if (action.do === 'close-stream' && !framing?.resumable) {
        return `${place}: close-stream needs framing.resumable`;
      }
    }
  }
  return undefined;
}

function waitOf(action: Action): number {
  if (action.do === 'reorder') return action.ms ?? REORDER_MS;
  return action.do === 'wait' ? action.ms : 0;
}

/** The first part of a script for which the judge would blame the client. */
export function unjudgeablePart({ methods, onRequest = [] }: ServerScript): string | undefined {
  const replaced = Object.keys(methods ?? {}).find(
    (method) => isListMethod(method) || JUDGED_METHODS.includes(method),
  );
  if (replaced) return `methods: a server with its own ${replaced} cannot be judged`;
  let waitMs = 0;
  for (const [index, { at, actions }] of onRequest.entries()) {
    if (at.page !== undefined || isListMethod(at.method)) continue;
    const ending = actions.find((action) => ENDS_REQUEST.includes(action.do));
    if (ending) return `onRequest[${index}]: ${ending.do} can be judged only at a page of a list`;
    waitMs += actions.reduce((sum, action) => sum + waitOf(action), 0);
    if (waitMs > MAX_JUDGED_WAIT_MS) {
      return `onRequest[${index}]: waits of over ${MAX_JUDGED_WAIT_MS} ms in all can be judged only at a page of a list`;
    }
  }
  return undefined;
}
