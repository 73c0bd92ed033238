import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import type { Options } from 'execa';

export interface Command {
  command: string;
  args?: string[] | undefined;
  /** Added to this process's environment. */
  env?: Record<string, string> | undefined;
  cwd?: string | undefined;
}

/** A process together with those that it starts. */
export interface ProcessTree {
  child: ChildProcess;
  /** Resolves once the process is gone, with how that came about: `exited with code 1`. */
  ended: Promise<string>;
  /** Ends all of it. The root first gets `graceMs` to leave by itself. */
  end(graceMs: number): Promise<void>;
}

const HAS_GROUPS = process.platform !== 'win32';

/**
 * A group of its own gets no Ctrl-C, and outlives this process. So a guard waits for its stdin to
 * close, which happens however this process dies, and then ends the group.
 */
const GUARD = `process.stdin.resume().on('close', () => process.kill(-process.argv[1], 'SIGKILL'))`;

/** Waits for a promise, but no longer than `ms` of real time. Tells whether it settled. */
export async function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  const timer = new AbortController();
  const late = setTimeout(ms, false, { signal: timer.signal });
  try {
    return await Promise.race([Promise.allSettled([promise]).then(() => true), late]);
  } finally {
    timer.abort();
  }
}

/** Starts a command without a shell, in a process group of its own. */
export async function startTree(
  { command, args = [], env, cwd }: Command,
  streams: Pick<Options, 'stdin' | 'stdout'>,
): Promise<ProcessTree> {
  const { execa, execaSync } = await import('execa');
  const child = execa(command, args, {
    ...streams,
    ...(env && { env }),
    ...(cwd !== undefined && { cwd }),
    stderr: 'inherit',
    buffer: false,
    reject: false,
    detached: HAS_GROUPS,
  });
  const { pid } = child;
  let killed = false;
  const kill = (): void => {
    // Only once: afterwards the number may belong to another process.
    if (killed || pid === undefined) return;
    killed = true;
    try {
      if (HAS_GROUPS) process.kill(-pid, 'SIGKILL');
      else if (child.exitCode === null) execaSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    } catch {
      // It has ended by itself.
    }
  };
  const guard =
    HAS_GROUPS && pid !== undefined
      ? execa(process.execPath, ['-e', GUARD, String(pid)], {
          stdio: ['pipe', 'ignore', 'ignore'],
          env: { NODE_OPTIONS: '' },
          reject: false,
          detached: true,
        })
      : undefined;
  guard?.unref();
  (guard?.stdin as Socket | undefined)?.unref();
  const ended = new Promise<string>((resolve) => {
    // `exit` comes even while a grandchild holds the pipes open; execa's own promise would wait.
    child.once('exit', (code, signal) =>
      resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`),
    );
    void child.then((result) => resolve(`could not start (${result.originalMessage})`));
  }).finally(() => {
    kill();
    guard?.kill('SIGKILL');
  });
  return {
    child,
    ended,
    async end(graceMs) {
      child.ref();
      if (!(await settlesWithin(ended, graceMs))) kill();
      await ended;
    },
  };
}
