import {
  ERROR_CODES,
  LOG_LEVELS,
  META,
  UsageError,
  isObject,
  jsonCopy,
  type Json,
  type JsonObject,
  type LogLevel,
} from '#model';
import type { HandlerContext } from './handler-types.js';
import type { Pending, Request } from './link.js';
import {
  nextOwnId,
  recordAnswer,
  recordSent,
  sendNotification,
  sendRequest,
} from './own-messages.js';
import type { ServerState } from './state.js';

/** From 2026-07-28 a server asks only for these, and only in its reply to those. */
const INPUT_CAPABILITIES = new Map([
  ['roots/list', 'roots'],
  ['elicitation/create', 'elicitation'],
  ['sampling/createMessage', 'sampling'],
]);
const TAKES_INPUT = ['tools/call', 'prompts/get', 'resources/read'];

type Why = Parameters<Pending['abort']>[0];

/** A request between its arrival and a reply that does not come at once. */
export class InFlight implements Pending {
  /** By the stand-in for its request, whose replies wait for actions or a hold. */
  static readonly behind = new WeakMap<Request, InFlight>();

  resume: Pending['resume'];
  onAbort: ((why: Why) => void) | undefined;
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  /** Settles once the client has given all the input that it was asked for so far. */
  private inputs: Promise<unknown> = Promise.resolve();

  constructor(
    readonly state: ServerState,
    public request: Request,
  ) {
    state.pending.add(this);
  }

  get isOpen(): boolean {
    return this.state.pending.has(this);
  }

  /** Whether the request was still waiting for its reply, which the caller now owes it. */
  end(): boolean {
    return this.state.pending.delete(this);
  }

  answer(result: JsonObject): void {
    void this.inputs.then(() => this.end() && this.request.answer(result));
  }

  fail(code: number, message: string, data?: Json): void {
    void this.inputs.then(() => this.end() && this.request.fail(code, message, data));
  }

  abort(why: Why, reason?: string): void {
    if (!this.end()) return;
    const { history, server } = this.state;
    const { id, method } = this.request;
    if (why === 'cancelled')
      history.push({ type: 'cancelled', server, id, method, ...(reason && { reason }) });
    this.onAbort?.(why);
    this.controller.abort(new Error('The request has ended without a reply', { cause: reason }));
  }

  notify(method: string, params?: object): void {
    if (this.isOpen && !this.resume)
      sendNotification(this.state, this.request.exchange, method, params);
  }

  progress(progress: number, total?: number, message?: string): void {
    const { progressToken } = this.meta;
    if (progressToken !== undefined)
      this.notify('notifications/progress', { progressToken, progress, total, message });
  }

  log(level: LogLevel, data: unknown, logger?: string): void {
    const { modern, session } = this.request;
    const levels: readonly unknown[] = LOG_LEVELS;
    const least = levels.indexOf(modern ? this.meta[META.logLevel] : (session.logLevel ?? 'debug'));
    if (least >= 0 && levels.indexOf(level) >= least)
      this.notify('notifications/message', { level, data, logger });
  }

  /** Why the server may not ask this now, if that is so. Only 2026-07-28 has such limits. */
  whyNotAsk(method: string): string | undefined {
    const { modern, method: during } = this.request;
    if (!modern) return undefined;
    const capability = INPUT_CAPABILITIES.get(method);
    if (!capability || !TAKES_INPUT.includes(during)) {
      return `in 2026-07-28 a server cannot ask for ${method} during ${during}`;
    }
    const declared = this.meta[META.clientCapabilities];
    return isObject(declared) && declared[capability]
      ? undefined
      : `the client has not declared ${capability}`;
  }

  async ask(method: string, params?: object): Promise<JsonObject> {
    const { modern, session, exchange } = this.request;
    const problem = this.whyNotAsk(method);
    if (problem) throw new UsageError(problem);
    this.signal.throwIfAborted();
    if (!modern)
      return this.unlessAborted(
        sendRequest(this.state, session, method, params, (send) => send(exchange)),
      );
    const answer = this.inputs.then(() => this.unlessAborted(this.requireInput(method, params)));
    this.inputs = answer.catch(() => undefined);
    return answer;
  }

  /** Waits for `ms`, or until `sooner` resolves. */
  async delay(ms: number, sooner?: Promise<void>): Promise<void> {
    const timer = new AbortController();
    try {
      await this.unlessAborted(
        Promise.race([this.state.sleep(ms, timer.signal), ...(sooner ? [sooner] : [])]),
      );
    } finally {
      timer.abort();
    }
  }

  context(): HandlerContext {
    const { params, exchange, session } = this.request;
    return {
      params: jsonCopy(params) as JsonObject,
      headers: { ...exchange.headers },
      revision: session.revision,
      signal: this.signal,
      delay: (ms) => this.delay(ms),
      progress: (progress, total, message) => this.progress(progress, total, message),
      log: (level, data, logger) => this.log(level, data, logger),
      notify: (method, sent) => this.notify(method, sent),
      request: (method, sent) => this.ask(method, sent),
    };
  }

  private get meta(): JsonObject {
    const { _meta } = this.request.params;
    return isObject(_meta) ? _meta : {};
  }

  private unlessAborted<Value>(work: Promise<Value>): Promise<Value> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const onAbort = (): void => reject(signal.reason as Error);
      if (signal.aborted) onAbort();
      signal.addEventListener('abort', onAbort);
      void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
    });
  }

  private requireInput(method: string, params: object | undefined): Promise<JsonObject> {
    this.signal.throwIfAborted();
    const { state } = this;
    const id = nextOwnId(state);
    const { id: _, ...asked } = recordSent(state, { id, method, params });
    return new Promise((resolve) => {
      const take = (retry: Request): void => {
        const { inputResponses } = retry.params;
        const result = isObject(inputResponses) ? inputResponses[id] : undefined;
        if (!isObject(result))
          return retry.fail(ERROR_CODES.invalidParams, `inputResponses lacks ${id}`);
        this.resume = undefined;
        this.request = retry;
        recordAnswer(state, id, method, { result });
        resolve(jsonCopy(result) as JsonObject);
      };
      this.resume = { requestState: id, take };
      this.request.answer({
        resultType: 'input_required',
        inputRequests: { [id]: asked },
        requestState: id,
      });
    });
  }
}
