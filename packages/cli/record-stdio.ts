import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { OWN_TREE, describeExit, killTree } from '#process';
import type { Link, Listener } from './record-link.js';

/** For a server to leave by itself once its input ends. */
const GRACE_MS = 2000;
/** For the output of a process that has exited to be read. */
const DRAIN_MS = 100;

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined; // a server that logs to stdout can still be recorded
  }
}

/**
 * Starts a server without a shell. The SDK's transport would end only the process that it started,
 * and so leave the server behind `npx` or a script running.
 */
export function stdioLink([file = '', ...args]: string[], listener: Listener): Link {
  const child = execa(file, args, { ...OWN_TREE, stderr: 'inherit', buffer: false, reject: false });
  const kill = (): void => killTree(child.pid);
  process.once('exit', kill);
  const ended = new Promise<string>((resolve) => {
    // `exit` comes even while a grandchild holds the pipes open.
    child.once('exit', (code, signal) => resolve(`the server ${describeExit(code, signal)}`));
    void child.then(({ code }) => resolve(`the command cannot be started (${code})`));
  });
  void ended.then(async (cause) => {
    await setTimeout(DRAIN_MS);
    listener.failed(cause);
  });
  child.stdin.on('error', () => {}); // `ended` tells why
  child.stdout.on('data', (chunk: Buffer) => listener.received(chunk.length));
  const lines = createInterface({ input: child.stdout });
  lines.on('line', (line) => listener.message(parseLine(line)));

  return {
    async send(message) {
      child.stdin.write(`${JSON.stringify(message)}\n`);
    },
    async close() {
      lines.close();
      child.stdout.resume();
      child.stdin.end();
      await Promise.race([ended, setTimeout(GRACE_MS, undefined, { ref: false })]);
      kill();
      process.off('exit', kill);
      await ended;
      child.stdout.destroy();
    },
  };
}
