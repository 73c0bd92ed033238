import type { Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import { ClientExitError, UsageError, messageOf } from '#model';
import { settlesWithin, startTree, type Command, type ProcessTree } from '#process';
import { LineSplitter, excerpt, parseLine } from './worker-protocol.js';

/** How long a worker gets to give an answer that it owes, and then to leave. */
const GRACE_MS = 250;
/** How long a log line that ends in the answer may stand without the answer proper. */
const GLUED_ANSWER_MS = 500;

interface OpenRequest {
  id: number;
  op: string;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

function log(line: string): void {
  const text = line.trimEnd().replace(/[^\P{Cc}\t]/gu, '\uFFFD');
  if (text !== '') process.stderr.write(`${text}\n`);
}

/** One run of a worker: it gets one request at a time. */
export class WorkerProcess {
  readonly #label: string;
  readonly #tree: ProcessTree;
  /** Resolves when it has ended and all its output is read. */
  readonly #drained: Promise<void>;
  #queue: Promise<unknown> = Promise.resolve();
  #open: OpenRequest | undefined;
  #lastId = 0;
  /** Why it takes no more requests. */
  #failure: Error | undefined;

  static async start(command: Command, label: string): Promise<WorkerProcess> {
    return new WorkerProcess(await startTree(command, { stdin: 'pipe', stdout: 'pipe' }), label);
  }

  private constructor(tree: ProcessTree, label: string) {
    this.#tree = tree;
    this.#label = label;
    const { stdout } = tree.child;
    const lines = new LineSplitter();
    stdout?.on('data', (chunk: Buffer) => this.#read(lines.push(chunk)));
    this.#drained = tree.ended.then(async (how) => {
      // Its last answer may still be in the pipe.
      if (stdout) await settlesWithin(finished(stdout), GRACE_MS);
      this.#read([lines.flush()]);
      stdout?.destroy();
      const when = this.#open ? ` before it answered "${this.#open.op}"` : '';
      this.#fail(new ClientExitError(`the worker ${how}${when}`));
    });
  }

  get failure(): Error | undefined {
    return this.#failure;
  }

  /** Sends a request once those before it are answered. `parse` checks the value. */
  ask<Value>(op: string, fields: object, parse: (value: unknown) => Value): Promise<Value> {
    const answer = this.#queue.then(async () => {
      const value = await this.#send(op, fields);
      try {
        return parse(value);
      } catch (error) {
        throw this.#refuse(messageOf(error));
      }
    });
    this.#queue = Promise.allSettled([answer]).then(() => undefined);
    return answer;
  }

  /** Whether it has answered everything, now or after a short grace. */
  catchesUp(): Promise<boolean> {
    return settlesWithin(this.#queue, GRACE_MS);
  }

  /** Ends the worker and its child processes. */
  async stop(): Promise<void> {
    const idle = await this.catchesUp();
    this.#fail(new Error('the worker was stopped'));
    this.#tree.child.stdin?.end();
    await this.#tree.end(idle ? 4 * GRACE_MS : 0);
    await this.#drained;
  }

  #send(op: string, fields: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = ++this.#lastId;
      this.#setOpen({ id, op, resolve, reject });
      // In ASCII, so that the worker's locale cannot garble a cursor or a path.
      const line = JSON.stringify({ id, op, ...fields }).replace(
        /[\u0080-\uffff]/g,
        (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
      this.#tree.child.stdin?.write(`${line}\n`);
    });
  }

  /** An idle worker does not keep this process alive. */
  #setOpen(request: OpenRequest | undefined): void {
    this.#open = request;
    const { child } = this.#tree;
    for (const handle of [child, child.stdin as Socket | null, child.stdout as Socket | null]) {
      if (request) handle?.ref?.();
      else handle?.unref?.();
    }
  }

  #read(lines: Iterable<string>): void {
    try {
      for (const line of lines) {
        // Nothing is an answer any more, but its last words may tell what went wrong.
        if (this.#failure) log(line);
        else this.#readLine(line);
      }
    } catch (error) {
      this.#refuse(messageOf(error));
    }
  }

  #readLine(text: string): void {
    const request = this.#open;
    const line = parseLine(text, request?.id);
    if (line.type === 'answer') {
      this.#setOpen(undefined);
      if (line.error === undefined) request?.resolve(line.value);
      else request?.reject(new Error(line.error));
      return;
    }
    log(text);
    if (!line.holdsAnswer) return;
    // Otherwise a log without its line break would pass for a client that hangs.
    void settlesWithin(this.#queue, GLUED_ANSWER_MS).then(() => {
      if (request && this.#open === request) {
        this.#refuse(`wrote other text before its answer, on the same line: ${excerpt(text)}`);
      }
    });
  }

  #refuse(problem: string): UsageError {
    const error = new UsageError(`the worker ${this.#label} ${problem}`);
    this.#fail(error);
    void this.#tree.end(0);
    return error;
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    this.#open?.reject(this.#failure);
    this.#open = undefined;
  }
}
