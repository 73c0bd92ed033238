import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { forkTree, settlesWithin, type ProcessTree } from '#process';
import { ALARM_FD, type ChildReply, type ChildRequest } from './child-protocol.js';
import { OutputFile, type OnOutput } from './output-file.js';

// By way of the package's root, so that it is the built file from the sources too.
const PROGRAM = new URL('../../dist/isolation/child-main.js', import.meta.url);
/** How long a client gets to stop what it started before its processes are killed. */
const STOP_GRACE_MS = 2000;
/** How long the guard of a dead child may take to remove what that left behind. */
const CLEANING_MS = 5000;

export interface ChildOptions {
  onOutput: OnOutput;
  /** Node's own options for the child. */
  execArgv: string[];
}

/** Why a child can answer no more. */
export type Loss =
  { type: 'exited'; how: string } | { type: 'spinning' } | Extract<ChildReply, { type: 'crashed' }>;

/** The parent's end of one child process. */
export class Child {
  loss: Loss | undefined;
  readonly #tree: ProcessTree;
  readonly #exited: Promise<void>;
  #settle: ((reply: ChildReply | Loss) => void) | undefined;

  constructor({ onOutput, execArgv }: ChildOptions) {
    const output = new OutputFile(onOutput);
    this.#tree = forkTree(PROGRAM, {
      execArgv,
      stdio: ['ignore', output.fd, output.fd, 'ipc', 'pipe'],
    });
    const { child, ended } = this.#tree;
    const alarm = child.stdio[ALARM_FD] as Readable;
    alarm.on('error', () => {}).on('data', () => this.#lose({ type: 'spinning' }));
    child.on('message', (reply: ChildReply) => {
      if (reply.type === 'crashed') this.#lose(reply);
      else this.#settle?.(reply);
    });
    const closed = once(child, 'close').catch(() => {});
    this.#exited = ended.then(async (how) => {
      // The child's guard holds the alarm pipe open until it is done.
      await settlesWithin(closed, CLEANING_MS);
      for (const stream of child.stdio) stream?.destroy();
      output.close();
      this.#lose({ type: 'exited', how });
    });
  }

  /** One request at a time. */
  ask(request: ChildRequest): Promise<ChildReply | Loss> {
    return new Promise((resolve) => {
      if (this.loss) return resolve(this.loss);
      this.#settle = resolve;
      this.#tree.child.send(request, () => {});
    });
  }

  /** Resolves when the process and all that it started are gone. */
  async stop(): Promise<void> {
    this.#tree.child.send({ op: 'stop' } satisfies ChildRequest, () => {});
    await this.#tree.end(this.loss?.type === 'spinning' ? 0 : STOP_GRACE_MS);
    await this.#exited;
  }

  #lose(loss: Loss): void {
    this.loss ??= loss;
    this.#settle?.(this.loss);
  }
}
