import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Server } from 'node:net';
import { UsageError } from '#model';
import {
  makeTempFolder,
  removeFolder,
  settlesWithin,
  startTree,
  type Command,
  type ProcessTree,
} from '#process';
import type { Cleanups } from './cleanups.js';
import type { Upstream } from './upstream.js';

/** What a gateway may use during one case. */
export interface GatewayPlace {
  /** A free port on 127.0.0.1. */
  port: number;
  /** An empty folder, for a configuration file or state. It is removed afterwards. */
  folder: string;
}

/**
 * How to reach the gateway. A `command` alone speaks MCP on its stdin and stdout. With a `url` too
 * it is started, and reached there. A `url` alone is a gateway that is already running.
 */
export type GatewayStart = ((Command & { url?: string }) | { url: string }) & {
  /** Called after each case. */
  close?(): unknown;
};

export type StartGateway = (
  upstreams: [Upstream, ...Upstream[]],
  place: GatewayPlace,
) => GatewayStart | Promise<GatewayStart>;

const POLL_MS = 20;

/** Below the ports that systems hand out, so that nothing takes one while the gateway starts. */
const FIRST_PORT = 20_000;
const PORT_PAIRS = 5000;

async function tryListen(port: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => server.unref(),
    () => undefined,
  );
}

/** A free port. Listening on the one after it keeps runs side by side from choosing it too. */
async function reservePort(cleanups: Cleanups): Promise<number> {
  for (let tries = 0; tries < 100; tries++) {
    const port = FIRST_PORT + 2 * randomInt(PORT_PAIRS);
    const lock = await tryListen(port + 1);
    if (!lock) continue;
    cleanups.add(() => lock.close());
    const trial = await tryListen(port);
    if (!trial) continue;
    await once(trial.close(), 'close');
    return port;
  }
  throw new UsageError('gateway: found no free port on 127.0.0.1');
}

async function accepts({ hostname, port, protocol }: URL): Promise<boolean> {
  const socket = connect(
    Number(port) || (protocol === 'https:' ? 443 : 80),
    hostname.replace(/^\[|\]$/g, ''),
  );
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

async function untilListening(tree: ProcessTree, url: URL, startMs: number): Promise<void> {
  for (let waited = 0; !(await accepts(url)); waited += POLL_MS) {
    if (await settlesWithin(tree.ended, POLL_MS)) {
      throw new Error(`the gateway ${await tree.ended} before it listened`);
    }
    if (waited >= startMs) throw new UsageError(`the gateway did not listen within ${startMs} ms`);
  }
}

/** Starts a gateway. Gives its URL, or the command for the SDK's stdio transport to start. */
export async function startGateway(
  start: StartGateway,
  upstreams: [Upstream, ...Upstream[]],
  startMs: number,
  cleanups: Cleanups,
): Promise<string | Command> {
  const folder = makeTempFolder('gateway');
  cleanups.add(() => removeFolder(folder));
  const started = await start(upstreams, { port: await reservePort(cleanups), folder });
  const { url, command } = (started ?? {}) as Partial<Command & { url: string }>;
  if (url === undefined ? typeof command !== 'string' : !URL.canParse(url)) {
    throw new UsageError('gateway: start must return a command, a valid url, or both');
  }
  cleanups.add(() => started.close?.());
  if (url === undefined) return started as Command;
  if (command === undefined) return url;
  const tree = await startTree(started as Command, { stdin: 'pipe', stdout: 2 });
  cleanups.add(() => tree.end(0));
  await untilListening(tree, new URL(url), startMs);
  return url;
}
