import {
  ERROR_CODES,
  LAST_LEGACY,
  META,
  MODERN,
  UsageError,
  isObject,
  type JsonObject,
} from '#model';
import { Refusal, type Link, type Listener } from './link.js';

const MAX_MIB = 32;
const CLIENT_INFO = { name: 'pagewalk', version: '1' };
const MODERN_META = {
  [META.protocolVersion]: MODERN,
  [META.clientCapabilities]: {},
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
};

/** JSON-RPC with the recorded server, one request at a time, in either era. */
export class Session implements Listener {
  /** How often each notification has come. */
  readonly notified = new Map<string, number>();
  revision: string | undefined;
  #link: Link | undefined;
  /** Settles the one open exchange. */
  #settle: (answer: JsonObject) => void = () => {};
  #failure: string | undefined;
  #lastId = 0;
  #bytes = 0;

  /** Gives the capabilities. `initialize` goes first: every server answers it, if only with an error. */
  async open(link: Link, era: 'legacy' | 'modern' | undefined): Promise<JsonObject> {
    this.#link = link;
    const refusals: string[] = [];
    for (const attempt of era ? [era] : ['legacy', 'modern']) {
      const method = attempt === 'legacy' ? 'initialize' : 'server/discover';
      if (attempt === 'modern') this.revision = MODERN;
      try {
        const { capabilities } = await (attempt === 'legacy'
          ? this.#initialize()
          : this.request(method, {}));
        return isObject(capabilities) ? capabilities : {};
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.push(`${method} got ${error.message}`);
      }
    }
    throw new UsageError(`the server refused the connection:\n  ${refusals.join('\n  ')}`);
  }

  async request(method: string, params: JsonObject): Promise<JsonObject> {
    const full = this.revision === MODERN ? { ...params, _meta: MODERN_META } : params;
    const { result, error } = await this.#exchange(method, { id: ++this.#lastId, params: full });
    if (isObject(result)) return result;
    const code = isObject(error) && typeof error.code === 'number' ? error.code : undefined;
    throw new Refusal(code === undefined ? 'an answer without a result' : `error ${code}`, code);
  }

  message(message: unknown): void {
    if (!isObject(message)) return;
    const { id, method } = message;
    if (typeof method !== 'string') {
      // An error without an id can only be about the one request that is open.
      if (id === this.#lastId || (id === null && message.error)) this.#settle(message);
    } else if (id === undefined) {
      this.notified.set(method, (this.notified.get(method) ?? 0) + 1);
    } else {
      const error = { code: ERROR_CODES.methodNotFound, message: 'Method not found' };
      this.#send(method === 'ping' ? { id, result: {} } : { id, error }).catch(() => {});
    }
  }

  received(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > MAX_MIB * 2 ** 20) this.failed(`the server sent more than ${MAX_MIB} MiB`);
  }

  failed(cause: string): void {
    this.#failure ??= cause;
    this.#settle({});
  }

  async #initialize(): Promise<JsonObject> {
    const params = { protocolVersion: LAST_LEGACY, capabilities: {}, clientInfo: CLIENT_INFO };
    const result = await this.request('initialize', params);
    const { protocolVersion: given } = result;
    const isDate = typeof given === 'string' && /^\d{4}-\d\d-\d\d$/.test(given);
    this.revision = isDate ? given : LAST_LEGACY;
    await this.#exchange('notifications/initialized', {});
    return result;
  }

  #send(message: JsonObject): Promise<void> {
    return this.#link!.send({ jsonrpc: '2.0', ...message }, this.revision);
  }

  /** Resolves with the answer to a request, or once a notification is sent. */
  async #exchange(method: string, rest: JsonObject): Promise<JsonObject> {
    const answer = await new Promise<JsonObject>((resolve, reject) => {
      if (this.#failure) return resolve({});
      this.#settle = resolve;
      this.#send({ method, ...rest }).then(() => rest.id ?? resolve({}), reject);
    });
    const isAnswered = answer.id !== undefined;
    if (this.#failure && !isAnswered) throw new UsageError(`${method}: ${this.#failure}`);
    return answer;
  }
}
