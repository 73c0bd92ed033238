import { Option, type Command } from 'commander';
import parseArgs from 'string-argv';
import type { SdkOptions } from '#adapters';
import type { ClientSource } from '#isolation';
import { BUILT_IN_CLIENTS, LIST_KINDS, UsageError, WIRES, type ListKind } from '#model';
import { isFile } from '#report';
import { listOf } from './option-parsers.js';

export interface ClientOptions extends SdkOptions {
  client?: string;
  worker?: string;
  command?: string;
  lists?: ListKind[];
}

export function addClientOptions(command: Command, title: string): void {
  command
    .optionsGroup(title)
    .option('--client <file|name>', `an adapter file, or ${BUILT_IN_CLIENTS.join(', ')}`)
    .option('--worker <command>', 'a long-lived client in any language')
    .option('--command <command>', 'a one-shot client; gets the URL as its last argument')
    .addOption(new Option('--wire <wire>', 'for a built-in client').choices(WIRES))
    .addOption(new Option('--era <era>', 'for a built-in client').choices(['legacy', 'modern']))
    .option('--list-changed', "for a built-in client: the SDK's listChanged option")
    .option(
      '--lists <lists>',
      'for --command: the lists it reads (default: tools)',
      listOf(LIST_KINDS),
    );
}

export function clientSourceOf(options: ClientOptions): ClientSource {
  const { client, worker, command, lists, wire, era, listChanged } = options;
  const given = [client, worker, command].filter((value) => value !== undefined);
  if (given.length !== 1) {
    throw new UsageError(
      given.length > 1
        ? 'give only one of --client, --worker and --command'
        : 'name the client with --client, --worker or --command\n' +
            'Try --client sdk, or write an adapter with: pagewalk init',
    );
  }
  if (given[0]?.trim() === '') throw new UsageError('the client is an empty string');
  if (lists && !command) throw new UsageError('--lists applies to --command only');

  const builtIn = {
    ...(wire && { wire }),
    ...(era && { era }),
    ...(listChanged && { listChanged }),
  };
  const name = BUILT_IN_CLIENTS.find((candidate) => candidate === client);
  if (name) return { kind: 'built-in', name, options: builtIn };
  if (Object.keys(builtIn).length > 0) {
    throw new UsageError(
      `--wire, --era and --list-changed apply to ${BUILT_IN_CLIENTS.join(', ')} only; ` +
        'your own client chooses these itself',
    );
  }
  if (worker) return { kind: 'worker', command: worker };
  if (command) return { kind: 'command', command, lists: lists ?? ['tools'] };
  if (!isFile(client!)) {
    throw new UsageError(
      `${client}: no such file, and no built-in client (${BUILT_IN_CLIENTS.join(', ')})`,
    );
  }
  return { kind: 'file', path: client! };
}

/** The files that the client is made of, as far as the command line shows them. */
export function filesOf(source: ClientSource): string[] {
  if (source.kind === 'built-in') return [];
  return source.kind === 'file' ? [source.path] : parseArgs(source.command).filter(isFile);
}

/** The arguments that name this client again. */
export function argumentsOf(source: ClientSource): string[] {
  if (source.kind === 'file') return ['--client', source.path];
  if (source.kind === 'worker') return ['--worker', source.command];
  if (source.kind === 'command') {
    const lists = source.lists.join(',');
    return ['--command', source.command, ...(lists === 'tools' ? [] : ['--lists', lists])];
  }
  const { wire, era, listChanged } = source.options;
  return [
    ['--client', source.name],
    wire ? ['--wire', wire] : [],
    era ? ['--era', era] : [],
    listChanged ? ['--list-changed'] : [],
  ].flat();
}
