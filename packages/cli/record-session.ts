import {
  ERROR_CODES,
  LAST_LEGACY,
  META,
  MODERN,
  UsageError,
  isObject,
  type Json,
  type JsonObject,
} from '#model';
import { Refusal, type Link, type Listener } from './record-link.js';
import type { RecordOptions } from './record.js';

const MAX_MIB = 32;
const CLIENT_INFO = { name: 'pagewalk', version: '1' };
const MODERN_META = {
  [META.protocolVersion]: MODERN,
  [META.clientCapabilities]: {},
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
};

export interface Greeting {
  revision: string;
  capabilities: JsonObject;
}

interface Pending {
  id: number;
  resolve(answer: JsonObject): void;
  reject(error: Error): void;
}

/** JSON-RPC with the recorded server, one request at a time, in either era. */
export class Session implements Listener {
  /** How often each notification has come. */
  readonly notified = new Map<string, number>();
  #link: Link | undefined;
  #revision: string | undefined;
  #pending: Pending | undefined;
  #failure: string | undefined;
  #lastId = 0;
  #bytes = 0;

  /** `initialize` goes first: every server answers it at once, if only with an error. */
  async open(link: Link, era: RecordOptions['era']): Promise<Greeting> {
    this.#link = link;
    const refusals: string[] = [];
    for (const attempt of era ? [era] : ['legacy', 'modern']) {
      const method = attempt === 'legacy' ? 'initialize' : 'server/discover';
      try {
        return await (attempt === 'legacy' ? this.#initialize() : this.#discover());
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.push(`${method} got ${error.message}`);
      }
    }
    throw new UsageError(`the server refused the connection:\n  ${refusals.join('\n  ')}`);
  }

  async request(method: string, params: JsonObject): Promise<JsonObject> {
    const id = ++this.#lastId;
    const full = this.#revision === MODERN ? { ...params, _meta: MODERN_META } : params;
    const { result, error } = await this.#exchange({ id, method, params: full }, id);
    if (isObject(result)) return result;
    const code = isObject(error) && typeof error.code === 'number' ? error.code : undefined;
    throw new Refusal(code === undefined ? 'an answer without a result' : `error ${code}`, code);
  }

  message(message: unknown): void {
    if (!isObject(message)) return;
    const { id, method } = message;
    if (typeof method !== 'string') {
      // An error without an id can only be about the one request that is open.
      const isAnswer = id === this.#pending?.id || (id === null && message.error !== undefined);
      if (isAnswer) this.#pending?.resolve(message);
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
    this.#pending?.reject(new Error(this.#failure));
  }

  async #initialize(): Promise<Greeting> {
    const params = { protocolVersion: LAST_LEGACY, capabilities: {}, clientInfo: CLIENT_INFO };
    const { protocolVersion, capabilities } = await this.request('initialize', params);
    const isDate = typeof protocolVersion === 'string' && /^\d{4}-\d\d-\d\d$/.test(protocolVersion);
    const greeting = this.#settle(isDate ? protocolVersion : LAST_LEGACY, capabilities);
    await this.#exchange({ method: 'notifications/initialized' });
    return greeting;
  }

  async #discover(): Promise<Greeting> {
    this.#revision = MODERN;
    return this.#settle(MODERN, (await this.request('server/discover', {})).capabilities);
  }

  #settle(revision: string, capabilities: Json | undefined): Greeting {
    this.#revision = revision;
    return { revision, capabilities: isObject(capabilities) ? capabilities : {} };
  }

  #send(message: JsonObject): Promise<void> {
    return this.#link!.send({ jsonrpc: '2.0', ...message }, this.#revision);
  }

  /** Resolves with the answer to a request, or once a notification is sent. */
  async #exchange(message: JsonObject & { method: string }, id?: number): Promise<JsonObject> {
    try {
      return await new Promise<JsonObject>((resolve, reject) => {
        if (this.#failure) return reject(new Error(this.#failure));
        this.#pending = { id: id ?? NaN, resolve, reject };
        this.#send(message).then(() => id ?? resolve({}), reject);
      });
    } catch (error) {
      if (!this.#failure) throw error;
      throw new UsageError(`${message.method}: ${this.#failure}`);
    }
  }
}
