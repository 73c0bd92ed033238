import { createInterface } from 'node:readline';
import { startTree } from '#process';
import type { Link, Listener } from './link.js';

/** For a server to leave by itself once its input ends. */
const GRACE_MS = 2000;
/** For the output of a process that has exited to be read. */
const DRAIN_MS = 100;

/** Needs no SDK, whose transport would also leave the server behind `npx` or a script running. */
export async function stdioLink(
  [command = '', ...args]: string[],
  listener: Listener,
): Promise<Link> {
  const tree = await startTree({ command, args }, {});
  const [stdin, stdout] = [tree.child.stdin!, tree.child.stdout!];
  void tree.ended.then((how) => {
    // Why it did not start is told with the command, of which only the system's code is safe.
    const cause = tree.child.pid
      ? `the server ${how}`
      : `the command cannot be started (${/\bE[A-Z_\d]+(?!.* E)/.exec(how)?.[0]})`;
    setTimeout(() => listener.failed(cause), DRAIN_MS);
  });
  stdin.on('error', () => {}); // `ended` tells why
  stdout.on('data', (chunk: Buffer) => listener.received(chunk.length));
  const lines = createInterface({ input: stdout }).on('line', (line) => {
    try {
      listener.message(JSON.parse(line));
    } catch {
      // A server that logs to stdout can still be recorded.
    }
  });

  return {
    async send(message) {
      stdin.write(`${JSON.stringify(message)}\n`);
    },
    async close() {
      lines.close();
      stdout.resume();
      stdin.end();
      await tree.end(GRACE_MS);
      stdout.destroy();
    },
  };
}
