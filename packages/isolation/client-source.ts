import type { SdkOptions } from '#adapters';
import type { BuiltInName, ListKind } from '#model';

/** The client under test as plain data, from which a child process can load it. */
export type ClientSource =
  | { kind: 'file'; path: string }
  | { kind: 'built-in'; name: BuiltInName; options: SdkOptions }
  | { kind: 'worker'; command: string }
  | { kind: 'command'; command: string; lists: ListKind[] };

/** The client's name in an error. */
export function labelOf(source: ClientSource): string {
  if (source.kind === 'file') return source.path;
  return source.kind === 'built-in' ? source.name : source.command;
}
