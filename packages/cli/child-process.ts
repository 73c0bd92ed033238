import { fork, type ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { LIFELINE_FD, type ChildReply, type ChildRequest } from './child-protocol.js';
import { OWN_TREE, describeExit, killTree } from './process-tree.js';

/** How long a client gets to stop what it started before its processes are killed. */
const STOP_GRACE_MS = 2000;
/** How long the last output of a dead process may take to arrive. */
const DRAIN_MS = 200;

/** Why a child can answer no more. */
export type Loss =
  { type: 'exited'; how: string } | { type: 'spinning' } | Extract<ChildReply, { type: 'crashed' }>;

/** The parent's end of one child process. */
export class Child {
  loss: Loss | undefined;
  readonly #process: ChildProcess;
  readonly #exited: Promise<void>;
  #settle: ((reply: ChildReply | Loss) => void) | undefined;

  constructor(onOutput: (text: string) => void) {
    const child = fork(new URL('./child.js', import.meta.url), {
      ...OWN_TREE,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc', 'pipe'],
    });
    this.#process = child;
    for (const output of [child.stdout, child.stderr]) {
      output?.setEncoding('utf8').on('data', onOutput);
    }
    const lifeline = child.stdio[LIFELINE_FD] as Readable;
    lifeline.on('error', () => {}).on('data', () => this.#lose({ type: 'spinning' }));
    child.on('message', (reply: ChildReply) => {
      if (reply.type === 'crashed') this.#lose(reply);
      else this.#settle?.(reply);
    });
    this.#exited = new Promise((resolve) => {
      child.on('error', (error) => {
        this.#lose({ type: 'exited', how: `did not start (${error.message})` });
        resolve();
      });
      child.on('exit', (code, signal) => {
        killTree(child.pid);
        // A process outside the tree can hold the pipes open, so `close` may never come.
        const finish = (): void => {
          clearTimeout(drain);
          for (const stream of child.stdio) stream?.destroy();
          this.#lose({ type: 'exited', how: describeExit(code, signal) });
          resolve();
        };
        const drain = setTimeout(finish, DRAIN_MS);
        child.once('close', finish);
      });
    });
  }

  /** One request at a time. */
  ask(request: ChildRequest): Promise<ChildReply | Loss> {
    return new Promise((resolve) => {
      if (this.loss) return resolve(this.loss);
      this.#settle = resolve;
      this.#process.send(request, () => {});
    });
  }

  /** Resolves when the process and all that it started are gone. */
  async stop(): Promise<void> {
    const graceMs = this.loss?.type === 'spinning' ? 0 : STOP_GRACE_MS;
    const deadline = setTimeout(() => killTree(this.#process.pid), graceMs);
    this.#process.send({ op: 'stop' } satisfies ChildRequest, () => {});
    await this.#exited;
    clearTimeout(deadline);
  }

  #lose(loss: Loss): void {
    this.loss ??= loss;
    this.#settle?.(this.loss);
  }
}
