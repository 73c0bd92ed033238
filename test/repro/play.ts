import type { ClientUnderTest } from '#model';

export const PLACE = /stop\(2, 'Put your client.*/;
const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/**
 * Runs a file's code in this process, which is many times quicker than starting one. After its
 * `process.exit` the file's timers do nothing, and its client and its ports are closed.
 */
export async function play(
  code: string,
  client: ClientUnderTest,
  hangMs = 10_000,
): Promise<string> {
  const body = code
    .replace(/^import \{ (.*) \} from (.*);$/gm, (_, name, from) => {
      return `const { ${name.replace(' as ', ': ')} } = load(${from});`;
    })
    .replace(PLACE, 'return connectClient(server, neighbours);');
  const opened: { close(): unknown }[] = [];
  const own = <Thing extends { close(): unknown }>(thing: Thing) => (opened.push(thing), thing);
  let output = '';
  let isOver = false;
  const verdict = await new Promise<string>((resolve) => {
    const exit = (status: number) => ((isOver = true), resolve(`exit ${status}: ${output}`));
    const scope = {
      process: { on() {}, off: () => ({ exit }), execPath: process.execPath },
      console: { log: (...texts: string[]) => (output += texts.join(' ')) },
      setImmediate: (work: () => void) => isOver || setImmediate(work),
      // The file's only timer is its wait for a client that hangs.
      setTimeout: (work: () => void) => {
        const timer = setTimeout(work, hangMs);
        own({ close: () => clearTimeout(timer) });
      },
      connectClient: async (server, neighbours) => own(await client.connect(server, neighbours)),
      load(name: string) {
        const module = process.getBuiltinModule(name) as any;
        return { ...module, createServer: (...values) => own(module.createServer(...values)) };
      },
    };
    const run = new AsyncFunction(...Object.keys(scope), `'use strict';${body}`);
    run(...Object.values(scope)).catch((error) => resolve(`threw: ${error.stack}`));
  });
  for (const thing of opened) Promise.resolve(thing.close()).catch(() => {});
  return verdict;
}
