import {
  ERROR_CODES,
  errorReplySchema,
  isErrorReply,
  isObject,
  jsonCopy,
  messageOf,
  parseVersioned,
  rpcError,
  type Json,
  type JsonObject,
} from '#model';
import { withoutBytes, type Handler } from './handler-table.js';
import { InFlight } from './in-flight.js';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

type Reply = string | JsonObject | undefined;

function replyFor(returned: unknown): Reply {
  const reply = jsonCopy(withoutBytes(returned));
  if (isErrorReply(reply)) parseVersioned(errorReplySchema, reply, 'its error');
  if (reply === undefined || typeof reply === 'string' || isObject(reply)) return reply;
  const found = Array.isArray(reply) ? 'an array' : String(reply);
  throw new TypeError(`it returned ${found}; expected a result, such as { content }, or a string`);
}

/** What has a JSON-RPC code, as the errors of the SDKs do, is sent with it. */
function errorFor(thrown: unknown): Reply {
  if (isErrorReply(thrown)) return replyFor(thrown);
  const { code, data } = (thrown ?? {}) as { code?: unknown; data?: unknown };
  if (!Number.isInteger(code)) throw thrown;
  return replyFor(rpcError(code as number, messageOf(thrown), data));
}

const failureFor = (thrown: unknown): Reply =>
  replyFor(rpcError(ERROR_CODES.internal, `The handler failed: ${messageOf(thrown)}`));

/** Answers with a handler's reply. `resultOf` completes it, or makes one up for `undefined`. */
export function serveHandler(
  state: ServerState,
  request: Request,
  handler: Handler | undefined,
  args: Json,
  resultOf: (reply: Reply) => JsonObject,
): void {
  const send = (to: Pick<Request, 'answer' | 'fail'>, reply: Reply): void => {
    if (!isErrorReply(reply)) return to.answer(resultOf(reply));
    const { code, message, data } = reply.$error;
    to.fail(code, message, data as Json | undefined);
  };
  if (typeof handler !== 'function') return send(request, handler);
  const scripted = InFlight.behind.get(request);
  const flight = scripted ?? new InFlight(state, request);
  // The copy keeps the history as it was, whatever the handler does to its arguments.
  const compute = async (): Promise<Reply> =>
    replyFor(await handler(jsonCopy(args), flight.context()));
  void compute()
    .catch(errorFor)
    .catch(failureFor)
    .then((reply) => send(scripted ? request : flight, reply));
}

/** Answers a method that the script has taken over. */
export function serveMethod(state: ServerState, request: Request): void {
  const handler = state.handlers.next('methods', request.method);
  serveHandler(state, request, handler, request.params, (reply = {}) => reply as JsonObject);
}
