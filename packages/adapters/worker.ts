import { UsageError, messageOf, type ClientUnderTest, type Connection } from '#model';
import { settlesWithin, type Command } from '#process';
import { splitCommand } from './split-command.js';
import { upstreamOf } from './upstream.js';
import { WorkerProcess } from './worker-process.js';
import { excerpt, parseEntries, parseHello, parseList, type Hello } from './worker-protocol.js';

export interface WorkerOptions extends Pick<Command, 'env' | 'cwd'> {
  /** How long the worker may take to start and answer `hello`. Default: 60,000. */
  startMs?: number;
}

const ignore = (): void => {};

async function greet(command: Command, startMs: number): Promise<[WorkerProcess, Hello]> {
  const label = excerpt([command.command, ...(command.args ?? [])].join(' '));
  const running = await WorkerProcess.start(command, label);
  try {
    const hello = running.ask('hello', {}, parseHello);
    if (await settlesWithin(hello, startMs)) return [running, await hello];
    throw new Error(
      `no answer to "hello" in ${startMs} ms; does it end each answer with a line break, and flush?`,
    );
  } catch (error) {
    await running.stop();
    if (error instanceof UsageError) throw error;
    throw new UsageError(`cannot use the worker ${label}: ${messageOf(error)}`);
  }
}

function connectionTo(running: WorkerProcess, { ops }: Hello): Connection {
  const connection: Connection = {
    list: (kind) => running.ask('list', { kind }, parseList),
    async close() {
      // A blocking worker that waits for a page cannot read `close`. That is no fault of its client.
      if (await running.catchesUp()) await running.ask('close', {}, ignore);
      else await running.stop();
    },
  };
  if (ops.includes('call')) {
    connection.call = (name, args) => running.ask('call', { name, args }, (value) => value);
  }
  if (ops.includes('peek')) {
    connection.peekRemote = (kind) =>
      running.ask('peek', { kind }, (value) => parseEntries('peek', value));
  }
  if (ops.includes('refresh')) {
    connection.refresh = (kind) => running.ask('refresh', { kind }, ignore);
  }
  if (ops.includes('page')) {
    connection.page = (kind, cursor) => running.ask('page', { kind, cursor }, ignore);
  }
  return connection;
}

/**
 * A client in any language, behind one long-lived process that speaks JSON lines. A string is split
 * at spaces and quotes; no shell is involved.
 */
export async function worker(
  command: string | string[],
  { startMs = 60_000, ...place }: WorkerOptions = {},
): Promise<ClientUnderTest> {
  const [file, ...args] = typeof command === 'string' ? await splitCommand(command) : command;
  if (!file) throw new UsageError('the command of the worker is empty');
  const start = (): ReturnType<typeof greet> => greet({ command: file, args, ...place }, startMs);
  const [first, hello] = await start();
  let current: Promise<WorkerProcess> | undefined = Promise.resolve(first);

  async function ready(): Promise<WorkerProcess> {
    const last = await current;
    // Nonsense between two cases is still nonsense.
    if (last?.failure instanceof UsageError) throw last.failure;
    if (last && !last.failure && (await last.catchesUp())) return last;
    await last?.stop();
    return (current = start().then(([running]) => running));
  }

  return {
    name: hello.name,
    lists: hello.lists,
    neighbours: hello.neighbours,
    async prepare() {
      await ready();
    },
    async connect(server, neighbours) {
      const running = await ready();
      const others = await Promise.all(neighbours.map(upstreamOf));
      const fields = {
        ...(await upstreamOf(server)),
        ...(others.length > 0 && { neighbours: others }),
      };
      await running.ask('connect', fields, ignore);
      return connectionTo(running, hello);
    },
    async stop() {
      const last = current;
      current = undefined;
      await last?.then((running) => running.stop(), ignore);
    },
  };
}
