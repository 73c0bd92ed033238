import { ERROR_CODES, LISTS, isObject, type JsonObject, type ListKind } from '#model';
import type { RegistryClient } from './client.js';

/** What the server declared about a list, or `undefined` if it has none. */
export function capabilityOf(client: RegistryClient, kind: ListKind): JsonObject | undefined {
  const capabilities = client.getServerCapabilities();
  const declared = isObject(capabilities) ? capabilities[LISTS[kind].capability] : undefined;
  return isObject(declared) ? declared : undefined;
}

/** Resources and templates share one capability, so a server may declare it and lack either. */
export function meansNoSuchList(kind: ListKind, error: unknown): boolean {
  const shared = LISTS[kind].capability === 'resources';
  return shared && isObject(error) && error.code === ERROR_CODES.methodNotFound;
}

/** Without this capability a tool's `taskSupport` means nothing, and a plain call is the only kind. */
export function runsToolsAsTasks(client: RegistryClient): boolean {
  const declared = ['tasks', 'requests', 'tools', 'call'].reduce<unknown>(
    (parent, key) => (isObject(parent) ? parent[key] : undefined),
    client.getServerCapabilities(),
  );
  return declared !== undefined;
}
