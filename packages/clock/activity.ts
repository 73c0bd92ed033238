import type { Socket } from 'node:net';

/** The fields that Node puts on the resources that it reports to `async_hooks`. */
interface Resource {
  port?: number;
  ondone?: unknown;
  buffer?: unknown;
  _destroyed?: boolean;
  hasRef?(): boolean;
}

/** Work that ends with one callback. */
const REQUEST =
  /^(FSREQ|FILEHANDLECLOSEREQ|GET\w+REQWRAP|QUERYWRAP|TCPCONNECTWRAP|WRITEWRAP|SHUTDOWNWRAP)/;
/** Work of the crypto module. It runs on the thread pool only if it has a callback. */
const CRYPTO_JOB = /^(?!HTTP)[A-Z\d]+REQUEST$/;
/** Another process or thread, whose time cannot be stopped. */
const ELSEWHERE = new Set(['PROCESSWRAP', 'WORKER', 'PIPECONNECTWRAP']);

/** The two ends of a connection to one of the case's servers. */
interface Connection {
  client?: Socket;
  server?: Socket;
}

function isInFlight({ client, server }: Connection): boolean {
  if (!client) return false;
  if (!server) return !client.destroyed;
  if (client.destroyed || server.destroyed) return client.destroyed !== server.destroyed;
  return client.bytesWritten !== server.bytesRead || server.bytesWritten !== client.bytesRead;
}

/** The real work of one case: while there is any, its clock must not jump. */
export class Activity {
  /** The ports of the case's own servers. */
  readonly ports = new Set<number>();
  /** Grows with each piece of work that starts or ends. */
  events = 0;
  /** Work that the kit itself does for the case. */
  tasks = 0;
  #reachesOut = false;
  readonly #requests = new Map<number, () => boolean>();
  #compressors: Resource[] = [];
  #realTimers: Resource[] = [];
  /** By the client's port. */
  readonly #connections = new Map<number | undefined, Connection>();

  /** Tells whether the resource's end is to be reported. */
  started(id: number, type: string, resource: Resource): boolean {
    this.events++;
    if (type === 'TickObject' || type === 'Immediate') return false;
    if (ELSEWHERE.has(type) || (type === 'TCPCONNECTWRAP' && !this.ports.has(resource.port ?? 0)))
      this.#reachesOut = true;
    else if (type === 'Timeout') this.#realTimers.push(resource);
    else if (type === 'ZLIB') this.#compressors.push(resource);
    else if (REQUEST.test(type)) this.#requests.set(id, () => true);
    else if (CRYPTO_JOB.test(type)) this.#requests.set(id, () => resource.ondone !== undefined);
    return this.#requests.has(id);
  }

  ended(id: number): void {
    this.events++;
    this.#requests.delete(id);
  }

  addClientSocket(socket: Socket): void {
    socket.once('connect', () => (this.#connection(socket.localPort).client = socket));
  }

  addServerSocket(socket: Socket): void {
    this.#connection(socket.remotePort).server = socket;
  }

  /** Whether the client depends on something that runs on real time. */
  get needsRealTime(): boolean {
    // A timer function that was taken before the clock came gives real timers.
    this.#realTimers = this.#realTimers.filter((timer) => !timer._destroyed);
    if (this.#reachesOut || this.#realTimers.some((timer) => timer.hasRef?.())) return true;
    return [...this.#connections.values()].some(
      ({ client, server }) => !client && server?.bytesRead,
    );
  }

  get isWorking(): boolean {
    for (const [id, isRunning] of this.#requests) if (!isRunning()) this.#requests.delete(id);
    return (
      this.tasks > 0 || this.#requests.size > 0 || this.#compressors.some(({ buffer }) => buffer)
    );
  }

  /** `moved` grows with all that is read or closed. A reader that has paused leaves bytes in flight. */
  get traffic(): { moved: number; inFlight: boolean } {
    let moved = 0;
    let inFlight = false;
    for (const connection of this.#connections.values()) {
      for (const end of [connection.client, connection.server]) {
        if (end) moved += 1 + end.bytesRead + (end.bytesWritten ?? 0) + Number(end.destroyed);
      }
      inFlight ||= isInFlight(connection);
    }
    return { moved, inFlight };
  }

  #connection(port: number | undefined): Connection {
    let connection = this.#connections.get(port);
    // The system gives the port of a closed connection out again.
    if (!connection || (connection.client?.destroyed && connection.server?.destroyed))
      this.#connections.set(port, (connection = {}));
    return connection;
  }
}
