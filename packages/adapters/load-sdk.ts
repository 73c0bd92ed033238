import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { UsageError, isObject, messageOf, type Json } from '#model';
import type { RegistryClient } from '#registry';

/* oxlint-disable typescript/no-explicit-any -- only `any` fits the signatures of every SDK */

/** What the adapters use of the `Client` of SDK v1 or v2. */
export interface SdkClient extends RegistryClient {
  connect(transport: any, options?: any): Promise<void>;
  close(): Promise<void>;
  listTools(params?: any, options?: any): Promise<any>;
  listPrompts(params?: any, options?: any): Promise<any>;
  listResources(params?: any, options?: any): Promise<any>;
  listResourceTemplates(params?: any, options?: any): Promise<any>;
  callTool(params: any): Promise<unknown>;
}

/** The classes of one SDK. A transport is needed only for its own wire. */
export interface Sdk {
  Client: new (info: { name: string; version: string }, options?: any) => SdkClient;
  StdioClientTransport?: new (server: any) => unknown;
  StreamableHTTPClientTransport?: new (url: URL, options?: any) => unknown;
  SSEClientTransport?: new (url: URL, options?: any) => unknown;
  version?: string;
}

export type Generation = 'v1' | 'v2';

export interface LoadedSdk extends Required<Sdk> {
  generation: Generation;
}

export interface SdkLocation {
  /** The project folder. Default: the working directory. */
  from?: string | undefined;
  /** The name under which the SDK is installed, if that is an alias. */
  package?: string | undefined;
}

export const SDK_PACKAGES: Record<Generation, string> = {
  v1: '@modelcontextprotocol/sdk',
  v2: '@modelcontextprotocol/client',
};

interface Installed {
  folder: string;
  manifest: { name?: string; version?: string; exports?: Record<string, Json> };
}

// `require.resolve` would pick the CommonJS build, and look in NODE_PATH, outside the project.
function findPackage(name: string, from: string): Installed | undefined {
  const file = join(from, 'node_modules', name, 'package.json');
  if (!existsSync(file))
    return dirname(from) === from ? undefined : findPackage(name, dirname(from));
  try {
    const manifest = JSON.parse(readFileSync(file, 'utf8')) as Installed['manifest'];
    return { folder: realpathSync(dirname(file)), manifest };
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}`);
  }
}

/** The file that `import` gets for an entry of an `exports` map. */
function importTarget(entry: Json | undefined): string | undefined {
  if (typeof entry === 'string') return entry;
  return isObject(entry) ? importTarget(entry.import ?? entry.default) : undefined;
}

async function importFrom({ folder, manifest }: Installed, subpath: string): Promise<object> {
  const target =
    importTarget(manifest.exports?.[subpath]) ??
    importTarget(manifest.exports?.['./*'])?.replace('*', subpath.slice(2));
  try {
    if (target === undefined) throw new Error(`it does not export ${subpath}`);
    return (await import(pathToFileURL(join(folder, target)).href)) as object;
  } catch (error) {
    throw new UsageError(`${folder}: cannot load the SDK: ${messageOf(error)}`);
  }
}

const MODULES: Record<Generation, string[]> = {
  v1: ['./client/index.js', './client/stdio.js', './client/streamableHttp.js', './client/sse.js'],
  v2: ['.', './stdio'],
};

/** Loads the project's own copy of the SDK: the first of the given generations that it has. */
export async function loadSdk(
  wanted: Generation | Generation[] = ['v1', 'v2'],
  location: SdkLocation = {},
): Promise<LoadedSdk> {
  const generations = [wanted].flat();
  const from = resolve(location.from ?? '.');
  const official = generations.map((generation) => SDK_PACKAGES[generation]);
  const names = location.package === undefined ? official : [location.package];
  const installed = names.map((name) => findPackage(name, from)).find(Boolean);
  if (!installed) {
    const other = generations.includes('v1') ? 'v2' : 'v1';
    const hasOther = location.package === undefined && findPackage(SDK_PACKAGES[other], from);
    const hint = hasOther
      ? `. To test the ${SDK_PACKAGES[other]} that you have, use the client ${other === 'v2' ? 'sdk-v2' : 'sdk'}`
      : '';
    throw new UsageError(
      `${names.join(' or ')} is not installed in ${from}. pagewalk tests your project's own ` +
        `copy of the SDK: npm install ${names[0]}${hint}`,
    );
  }
  const { name, version = 'unknown' } = installed.manifest;
  const generation = generations.find((candidate) => SDK_PACKAGES[candidate] === name);
  if (!generation) {
    throw new UsageError(`${installed.folder} holds ${name}, not ${official.join(' or ')}`);
  }
  const modules: object[] = [];
  // One at a time: Jest's loader fails on two imports at once that share a module.
  for (const path of MODULES[generation]) modules.push(await importFrom(installed, path));
  const { Client, StdioClientTransport, StreamableHTTPClientTransport, SSEClientTransport } =
    Object.assign({}, ...modules) as Required<Sdk>;
  return {
    generation,
    version,
    Client,
    StdioClientTransport,
    StreamableHTTPClientTransport,
    SSEClientTransport,
  };
}
