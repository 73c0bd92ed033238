import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { UsageError, WIRE_ONLY, type ClientUnderTest, type ListKind } from '#model';
import { startTree, type ProcessTree } from '#process';
import { splitCommand } from './split-command.js';

/** A program that is started for each case, with the server's URL as its last argument. */
export async function oneShot(line: string, lists: ListKind[]): Promise<ClientUnderTest> {
  const [command = '', ...args] = await splitCommand(line);
  const files = args.filter((arg) => existsSync(arg) && statSync(arg).isFile());
  let running: ProcessTree | undefined;
  return {
    // A report must hold no path, and no argument that could be a credential.
    name: [command, ...files].map((path) => basename(path)).join(' '),
    lists,
    observable: { ...WIRE_ONLY, refusals: true },
    startMs: 10_000,
    async connect(server) {
      const start = { command, args: [...args, await server.url()] };
      const { child, ended } = (running = await startTree(start, {
        stdin: 'ignore',
        stdout: 'inherit',
      }));
      const how = await ended;
      if (child.pid === undefined) throw new UsageError(`${line}: it ${how}`);
      if (child.exitCode !== 0) throw new Error(`the command ${how}`);
      return { list: async () => [], close() {} };
    },
    stop: () => running?.end(0),
  };
}
