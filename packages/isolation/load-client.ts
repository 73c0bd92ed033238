import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkAdapter } from '#driver';
import { UsageError, isObject, type ClientUnderTest } from '#model';
import type { ClientSource } from './client-source.js';
import { describeLoadError } from './load-error.js';

const TYPESCRIPT = /\.[cm]?tsx?$/;

/** The adapter of a client. It runs the user's code, so only the child process calls it. */
export async function loadClient(source: ClientSource): Promise<ClientUnderTest> {
  if (source.kind === 'file') {
    const adapter = await importAdapter(source.path);
    if (adapter !== undefined) return checkAdapter(adapter, source.path);
    throw new UsageError(`${source.path}: no default export; write \`export default adapter\``);
  }
  const { builtInClient, oneShot, worker } = await import('#adapters');
  if (source.kind === 'worker') return worker(source.command);
  if (source.kind === 'command') return oneShot(source.command, source.lists);
  return builtInClient(source.name, { ...source.options, from: process.cwd() });
}

async function importAdapter(path: string): Promise<unknown> {
  try {
    if (TYPESCRIPT.test(path)) await registerTypeScript();
    const { default: exported } = (await import(pathToFileURL(resolve(path)).href)) as {
      default?: unknown;
    };
    // Compiled to CommonJS, `export default` lands one level down.
    return await (isObject(exported) && '__esModule' in exported ? exported.default : exported);
  } catch (error) {
    throw new UsageError(describeLoadError(path, error));
  }
}

async function registerTypeScript(): Promise<void> {
  process.setSourceMapsEnabled(true);
  const [esm, commonJs] = await Promise.all([import('tsx/esm/api'), import('tsx/cjs/api')]);
  esm.register();
  commonJs.register();
}
