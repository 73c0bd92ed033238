import {
  LIST_KINDS,
  UsageError,
  messageOf,
  needsTask,
  type ClientUnderTest,
  type Connection,
  type Entry,
  type ListKind,
} from '#model';
import type { Definition } from '#registry';
import { Cleanups } from './cleanups.js';
import { startGateway, type StartGateway } from './gateway-process.js';
import { loadSdk, type Sdk, type SdkClient, type SdkLocation } from './load-sdk.js';
import {
  checkSdkOptions,
  connectHttp,
  connectStdio,
  generationsFor,
  newClient,
  type Era,
} from './sdk-connection.js';
import { upstreamOf } from './upstream.js';

export interface GatewayOptions extends SdkLocation {
  name: string;
  /** Called for each case, with the fake servers to put behind the gateway. */
  start: StartGateway;
  /** Default: `['tools']`. */
  lists?: ListKind[];
  /** How many servers it joins besides the first. Default: 0. */
  neighbours?: number;
  /** The era spoken to the gateway, whatever it speaks upstream. Default: `legacy`. */
  era?: Era;
  /** The gateway means to rewrite schemas, so they are not compared with those served. */
  rewritesSchemas?: boolean;
  /** Lists again only after the gateway's `list_changed`, which tests that it passes them on. */
  trustListChanged?: boolean;
  /** How long it may take to listen at its `url`. Default: 30,000. */
  startMs?: number;
}

/** The gateway as a right client sees it. It has no `peek`, `refresh` or `page` of its own. */
async function lookThrough(
  client: SdkClient,
  options: GatewayOptions,
): Promise<Omit<Connection, 'close'>> {
  const { Registry, ToolCallError, rawRequest } = await import('#registry');
  const registry = new Registry(client, {
    // Retries would hide the gateway's failures, and multiply the requests it answers for.
    retries: 0,
    maxItems: Infinity,
    maxBytes: Infinity,
    timeoutMs: Infinity,
    defaultTtlMs: options.trustListChanged ? Infinity : 0,
    // Whether bad arguments get through is for the gateway to show.
    validateArguments: false,
    // A notification has to pass through another process first.
    graceMs: 50,
    onExcluded() {},
  });
  const everListed = new Map<string, Definition>();

  async function list(kind: ListKind): Promise<Entry[]> {
    const definitions = await registry.list(kind).catch((error: Error) => {
      // The registry keeps the gateway's own words out of its message; a report needs them.
      const { message, cause } = error;
      throw cause ? new Error(`${messageOf(cause)} (${message})`, { cause }) : error;
    });
    if (kind === 'tools') for (const tool of definitions) everListed.set(tool.name, tool);
    if (!options.rewritesSchemas) return definitions;
    return definitions.map((entry) => ({
      ...entry,
      inputSchema: undefined,
      outputSchema: undefined,
    }));
  }

  async function call(name: string, args: Record<string, unknown>): Promise<unknown> {
    // The registry would send it to a gateway that declares no tasks, and the gateway be blamed.
    if (needsTask(everListed.get(name) ?? {})) throw new Error('the tool runs only as a task');
    const result = await registry.call(name, args).catch((error: unknown) => {
      const unknown = error instanceof ToolCallError && error.reason === 'unknown-tool';
      if (!unknown || everListed.has(name)) throw error;
      // Likewise whether a name that was never listed gets through.
      return rawRequest(client, 'tools/call', { name, arguments: args });
    });
    // A gateway that rejects a call or a result may say so in a tool error.
    if ((result as { isError?: unknown }).isError) throw new Error('the gateway gave a tool error');
    return result;
  }

  return { list, call };
}

/** Starts a gateway or proxy in front of the fake servers, and looks through it with the registry. */
export function gateway(options: GatewayOptions): ClientUnderTest {
  const { name, start, lists = ['tools'], neighbours = 0, era, startMs = 30_000 } = options;
  if (typeof start !== 'function') {
    throw new UsageError(
      'gateway: start must be a function from the upstreams to a command or url',
    );
  }
  const unknown = lists.find((kind) => !LIST_KINDS.includes(kind));
  if (unknown) throw new UsageError(`gateway: no list "${unknown}"`);
  let loading: Promise<Sdk> | undefined;
  const running = new Set<() => Promise<void>>();

  return {
    name,
    lists,
    neighbours,
    observable: { failedServers: false },
    async connect(server, others) {
      const sdk = await (loading ??= loadSdk(generationsFor(era), options));
      checkSdkOptions(sdk, { era });
      const cleanups = new Cleanups();
      const close = (): Promise<void> => cleanups.run().finally(() => running.delete(close));
      running.add(close);
      try {
        const upstreams = await Promise.all([upstreamOf(server), ...others.map(upstreamOf)]);
        const address = await startGateway(start, upstreams, startMs, cleanups);
        const client = newClient(sdk, era);
        cleanups.add(() => client.close());
        if (typeof address === 'string') await connectHttp(sdk, client, address);
        else
          await connectStdio(sdk, client, { ...address, env: { ...process.env, ...address.env } });
        return { ...(await lookThrough(client, options)), close };
      } catch (error) {
        await close();
        throw error;
      }
    },
    async stop() {
      await Promise.all([...running].map((close) => close()));
    },
  };
}
