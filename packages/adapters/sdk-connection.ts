import { setImmediate, setTimeout } from 'node:timers/promises';
import { UsageError, WIRES, type Endpoint, type ListKind, type Wire } from '#model';
import type { Generation, Sdk, SdkClient } from './load-sdk.js';

export type Era = 'legacy' | 'modern';

export interface SdkOptions {
  /** Default: `memory`. */
  wire?: Wire | undefined;
  /** `modern` offers 2026-07-28, and needs SDK v2. Default: `legacy`. */
  era?: Era | undefined;
  /** Switches on the SDK's own `listChanged` option. */
  listChanged?: boolean | undefined;
}

export const LIST_METHODS = {
  tools: 'listTools',
  prompts: 'listPrompts',
  resources: 'listResources',
  resourceTemplates: 'listResourceTemplates',
} as const satisfies Record<ListKind, keyof SdkClient>;

const TRANSPORTS = {
  http: 'StreamableHTTPClientTransport',
  stdio: 'StdioClientTransport',
  sse: 'SSEClientTransport',
} as const;

const CLIENT_INFO = { name: 'pagewalk', version: '1' };
const STREAM_WAIT_MS = 1000;

const isV2 = (sdk: Sdk): boolean => 'getProtocolEra' in sdk.Client.prototype;

/** The generations of the SDK that speak an era. */
export const generationsFor = (era: Era | undefined): Generation[] =>
  era === 'modern' ? ['v2'] : ['v1', 'v2'];

/** A `Client` ignores an option that it lacks, and would then be blamed for not acting on it. */
function requireOption(sdk: Sdk, option: string, neededBy: string): void {
  let isRead = false;
  const get = (): undefined => void (isRead = true);
  new sdk.Client(CLIENT_INFO, Object.defineProperty({}, option, { get, enumerable: true }));
  if (isRead) return;
  throw new UsageError(
    `${sdkName(sdk, {})} has no ${option} option, which ${neededBy} needs; ` +
      'leave that out, or upgrade the SDK',
  );
}

/** Refuses options that this SDK cannot meet, before any case runs. */
export function checkSdkOptions(
  sdk: Sdk,
  { wire = 'memory', era = 'legacy', listChanged }: SdkOptions,
  generation?: Generation,
): void {
  if (typeof sdk?.Client !== 'function') {
    throw new UsageError("expected the SDK's classes, as in { Client }");
  }
  // The v2 adapter relies on the SDK to walk, and the v1 adapter on it not to.
  if (generation && (generation === 'v2') !== isV2(sdk)) {
    throw new UsageError(`this adapter needs the Client of SDK ${generation}`);
  }
  if (!WIRES.includes(wire)) {
    throw new UsageError(`unknown wire "${wire}"; choose from ${WIRES.join(', ')}`);
  }
  if (wire !== 'memory' && !sdk[TRANSPORTS[wire]]) {
    throw new UsageError(`the ${wire} wire needs the SDK's ${TRANSPORTS[wire]} beside its Client`);
  }
  if (era !== 'legacy' && era !== 'modern') {
    throw new UsageError(`unknown era "${String(era)}"; choose from legacy, modern`);
  }
  if (era === 'modern' && !isV2(sdk)) {
    throw new UsageError('SDK v1 does not speak 2026-07-28; the modern era needs SDK v2');
  }
  if (era === 'modern') requireOption(sdk, 'versionNegotiation', 'the modern era');
  if (listChanged) requireOption(sdk, 'listChanged', '--list-changed');
}

/** Such as `sdk-v2 2.6.0 (modern, listChanged)`. A report gives the wire by itself. */
export function sdkName(sdk: Sdk, { era, listChanged }: SdkOptions): string {
  const name = [isV2(sdk) ? 'sdk-v2' : 'sdk', sdk.version].filter(Boolean).join(' ');
  const options = [era === 'modern' && era, listChanged && 'listChanged'].filter(Boolean);
  return options.length > 0 ? `${name} (${options.join(', ')})` : name;
}

export function newClient(sdk: Sdk, era: Era | undefined, options: object = {}): SdkClient {
  // Not pinned, so that a scenario of an older revision can still be played.
  const negotiation = era === 'modern' && { versionNegotiation: { mode: 'auto' } };
  return new sdk.Client({ ...CLIENT_INFO }, { ...options, ...negotiation });
}

async function connectOrClose(client: SdkClient, transport: unknown): Promise<void> {
  try {
    await client.connect(transport);
  } catch (error) {
    await client.close();
    throw error;
  }
}

/** The SDK gives every POST one signal, and on a long walk Node warns of each new listener on it. */
const fetchQuietly: typeof fetch = (input, init) =>
  init?.method === 'POST' && init.signal
    ? fetch(input, { ...init, signal: AbortSignal.any([init.signal]) })
    : fetch(input, init);

/**
 * The SDK opens its legacy notification stream in the background. Waiting for it takes the race
 * out of whether the client hears the first change.
 */
export async function connectHttp(sdk: Sdk, client: SdkClient, url: string): Promise<void> {
  let stream: Promise<unknown> | undefined;
  const watchedFetch: typeof fetch = (input, init) => {
    const response = fetchQuietly(input, init);
    if (init?.method === 'GET') stream ??= response.catch(() => undefined);
    return response;
  };
  const Transport = sdk.StreamableHTTPClientTransport as Required<Sdk>[typeof TRANSPORTS.http];
  await connectOrClose(client, new Transport(new URL(url), { fetch: watchedFetch }));
  await setImmediate();
  // A server may hold back the headers of a stream until it has an event to send.
  await Promise.race([stream, setTimeout(STREAM_WAIT_MS, undefined, { ref: false })]);
}

export async function connectStdio(sdk: Sdk, client: SdkClient, command: object): Promise<void> {
  const Transport = sdk.StdioClientTransport as Required<Sdk>[typeof TRANSPORTS.stdio];
  await connectOrClose(client, new Transport(command));
}

async function connectSse(sdk: Sdk, client: SdkClient, url: string): Promise<void> {
  const Transport = sdk.SSEClientTransport as Required<Sdk>[typeof TRANSPORTS.sse];
  await connectOrClose(client, new Transport(new URL(url), { fetch: fetchQuietly }));
}

export async function connectOver(
  sdk: Sdk,
  client: SdkClient,
  server: Endpoint,
  wire: Wire = 'memory',
): Promise<void> {
  if (wire === 'http') await connectHttp(sdk, client, await server.url());
  else if (wire === 'sse') await connectSse(sdk, client, await server.sse());
  else if (wire === 'stdio') await connectStdio(sdk, client, await server.stdio());
  else await connectOrClose(client, server.transport());
}
