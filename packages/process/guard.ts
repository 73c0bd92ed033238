// A process group of its own gets no Ctrl-C, and outlives this process. So one small process, the
// guard, is told what there is to clean up. It does so when its stdin closes, which happens however
// this process dies.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';

// By way of the package's root, so that it is the built file from the sources too.
const PROGRAM = fileURLToPath(new URL('../../dist/process/guard-main.js', import.meta.url));

/** What must not outlive this process: a folder, or a tree that gets `graceMs` to leave by itself. */
export type Leftover = { pid: number; graceMs: number } | { folder: string };

const heldOpen: number[] = [];
let guardInput: Socket | undefined;
let lastId = 0;

/** Has a guard that starts later share this pipe, whose other end then sees when all is clean. */
export function holdOpenUntilClean(fd: number): void {
  heldOpen.push(fd);
}

/** Call it before making a leftover, so that no time passes between that and `guard`. */
export function startGuard(): Socket {
  if (guardInput) return guardInput;
  const guard = spawn(process.execPath, [PROGRAM], {
    stdio: ['pipe', 'ignore', 'ignore', ...heldOpen],
    env: { ...process.env, NODE_OPTIONS: '' },
    detached: true,
    windowsHide: true,
  });
  guard.on('error', () => {}).unref();
  return (guardInput = (guard.stdin as Socket).on('error', () => {}).unref());
}

/** Has the guard clean this up if this process dies before it calls the returned function. */
export function guard(leftover: Leftover): () => void {
  const id = ++lastId;
  const tell = (message: object): void => void startGuard().write(`${JSON.stringify(message)}\n`);
  tell({ id, leftover });
  return () => tell({ id });
}
