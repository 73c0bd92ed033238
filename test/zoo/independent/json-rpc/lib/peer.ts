export type Json = Record<string, any>;
export interface Wire {
  start(): Promise<void>;
  send(message: any): Promise<void>;
  close(): Promise<void>;
  onmessage?: (message: any) => void;
  onclose?: () => void;
}
/** Arms a time-out, and returns the function that disarms it. */
export type Alarm = (ring: () => void) => () => void;

export const ignore = () => {};
export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const alarmAfter =
  (ms: number): Alarm =>
  (ring) => {
    const timer = setTimeout(ring, ms);
    return () => clearTimeout(timer);
  };

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: Json,
  ) {
    super(message);
  }
}

/** The client end of a JSON-RPC connection. */
export class Peer {
  onNotification: (method: string, params: Json) => void = ignore;
  private readonly life = new AbortController();
  readonly ended = this.life.signal;
  private readonly pending = new Map<unknown, (outcome: Json | Error) => void>();
  private lastId = 0;

  constructor(
    private readonly wire: Wire,
    private readonly alarm: Alarm,
  ) {
    wire.onmessage = (message) => this.receive(message);
    wire.onclose = () => this.end();
  }

  start = () => this.wire.start();
  newId = () => ++this.lastId;
  post = (message: Json) => this.send(message).catch(ignore);

  request(method: string, params: Json): Promise<Json> {
    return new Promise((resolve, reject) => {
      this.ended.throwIfAborted();
      const id = this.newId();
      const disarm = this.alarm(() => {
        settle(new Error(`${method} timed out`));
        if (method !== 'initialize')
          void this.post({ method: 'notifications/cancelled', params: { requestId: id } });
      });
      const settle = (outcome: Json | Error) => {
        disarm();
        this.pending.delete(id);
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
      this.pending.set(id, settle);
      this.send({ id, method, params }).catch((cause) =>
        settle(new Error(`cannot send ${method}`, { cause })),
      );
    });
  }

  async close() {
    this.end();
    await this.wire.close().catch(ignore);
  }

  private async send(message: Json) {
    await this.wire.send({ jsonrpc: '2.0', ...message });
  }

  private receive({ id, method, params, result, error }: Json) {
    if (method === undefined) {
      const settle = this.pending.get(id);
      if (error) settle?.(new RpcError(error.code, error.message, error.data));
      else settle?.(isObject(result) ? result : new Error('the reply has no result object'));
    } else if (id === undefined) this.onNotification(method, params ?? {});
    else if (method === 'ping') void this.post({ id, result: {} });
    else void this.post({ id, error: { code: -32601, message: 'Method not found' } });
  }

  private end() {
    this.life.abort(new Error('the connection is closed'));
    for (const settle of this.pending.values()) settle(new Error('the connection is closed'));
  }
}
