import { fork, type ChildProcess, type ForkOptions } from 'node:child_process';
import type { Options } from 'execa';
import { guard, startGuard } from './guard.js';
import { OWN_TREE, WINDOWS, killTree } from './kill.js';
import { settlesWithin } from './settles-within.js';

export interface Command {
  command: string;
  args?: string[] | undefined;
  /** Added to this process's environment. */
  env?: Record<string, string> | undefined;
  cwd?: string | undefined;
}

/** A process together with those that it starts. None of them outlives the root, or this process. */
export interface ProcessTree {
  child: ChildProcess;
  /** Resolves once the process is gone, with how that came about: `exited with code 1`. */
  ended: Promise<string>;
  /** Ends all of it. The root first gets `graceMs` to leave by itself. */
  end(graceMs: number): Promise<void>;
}

/** How long a forked module gets to stop by itself once this process is gone. */
const ORPHAN_GRACE_MS = 1000;

/** How a process ended, to follow its name in a sentence. */
function describeExit(code: number | null, signal: string | null): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

/** `failure` gives the reason if the process never starts. */
function treeOf(child: ChildProcess, failure: Promise<unknown>, orphanMs = 0): ProcessTree {
  const { pid } = child;
  const release = pid === undefined ? undefined : guard({ pid, graceMs: orphanMs });
  const ended = new Promise<string>((resolve) => {
    // `exit` comes even while a grandchild holds the pipes open; `close` would wait.
    child.once('exit', (code, signal) => resolve(describeExit(code, signal)));
    void failure.then((reason) => resolve(`could not start (${String(reason)})`));
  }).finally(() => {
    // Windows finds a tree by its living root, whose number may by now be another's.
    if (!WINDOWS) killTree(pid);
    release?.();
  });
  return {
    child,
    ended,
    async end(graceMs) {
      child.ref();
      if (!(await settlesWithin(ended, graceMs))) killTree(pid);
      await ended;
    },
  };
}

/** Starts a command without a shell. Unless told otherwise, its stderr is this process's. */
export async function startTree(
  { command, args = [], env, cwd }: Command,
  streams: Pick<Options, 'stdin' | 'stdout' | 'stderr'>,
): Promise<ProcessTree> {
  const { execa } = await import('execa');
  startGuard();
  const child = execa(command, args, {
    stderr: 'inherit',
    ...streams,
    ...OWN_TREE,
    ...(env && { env }),
    ...(cwd !== undefined && { cwd }),
    buffer: false,
    reject: false,
  });
  const failure = child.then((result) => result.originalMessage);
  return treeOf(child, failure);
}

/** Starts a module in Node. It sees `disconnect` if this process dies, and may then tidy up. */
export function forkTree(
  module: URL,
  options: Pick<ForkOptions, 'stdio' | 'execArgv'>,
): ProcessTree {
  startGuard();
  const child = fork(module, { ...options, ...OWN_TREE });
  const failure = new Promise((resolve) => child.on('error', (error) => resolve(error.message)));
  return treeOf(child, failure, ORPHAN_GRACE_MS);
}
