import { LIST_KINDS, UsageError, type Json, type JsonObject, type ListKind } from '#model';
import { hide, scan, suspectsAmong, type Input, type Span } from '#secrets';
import type { Lists } from './lists.js';

/** The source of a credential that the user did not give, such as one from the server's `.env`. */
const SERVER = 'server';
const MAX_PLACES = 3;

interface Detector {
  source: string;
  find: (text: string) => Span[];
}

interface Definition {
  place: string;
  item: JsonObject;
  text: string;
}

/** Every key and value, one a line. Without recursion, because the depth is not checked yet. */
function textOf(value: Json): string {
  const pending: unknown[] = [value];
  const lines: unknown[] = [];
  for (const part of pending) {
    if (typeof part !== 'object' || part === null) lines.push(part);
    else if (Array.isArray(part)) for (const member of part) pending.push(member);
    else for (const entry of Object.entries(part)) pending.push(...entry);
  }
  return lines.join('\n');
}

function definitionsOf(lists: Lists, list: ListKind): Definition[] {
  return (lists[list]?.pages ?? []).flatMap(({ items }, page) =>
    (items as JsonObject[]).map((item, index) => ({
      place: `${list}, page ${page + 1}, item ${index + 1}`,
      item,
      text: textOf(item),
    })),
  );
}

const nameOf = ({ item }: Definition): string => (typeof item.name === 'string' ? item.name : '');

function detectorsFor(inputs: Input[], lists: Lists): Detector[] {
  // `--service kubernetes` is no secret to a server with a tool `kubernetes_get`.
  const toolNames = definitionsOf(lists, 'tools').map(nameOf).join('\n');
  const given = suspectsAmong(inputs).filter(
    ({ reason, find }) => reason !== 'word' || find(toolNames).length === 0,
  );
  return [...given, { source: SERVER, find: scan }];
}

function describeSource(source: string): string {
  const [, kind = source, name] = /^(\w+):(.*)/s.exec(source) ?? [];
  if (kind === SERVER) return 'What looks like a credential of the server itself';
  const origins: Record<string, string> = {
    env: `the environment variable ${name}`,
    arg: `argument ${name} of the command`,
    header: `the header ${name}`,
    url: `the ${name} of the URL`,
  };
  return `Text from ${origins[kind]}`;
}

/** Throws if a definition repeats what may be a secret, unless its source is among the `allowed`. */
export function refuseSecrets(lists: Lists, inputs: Input[], allowed: string[]): void {
  const definitions = LIST_KINDS.flatMap((list) => definitionsOf(lists, list));
  const everything = definitions.map(({ text }) => text).join('\n');
  const alarms = detectorsFor(inputs, lists).filter(
    ({ source, find }) => !allowed.includes(source) && find(everything).length > 0,
  );
  if (alarms.length === 0) return;

  function describe(definition: Definition): string {
    const name = nameOf(definition);
    const secrets = alarms.flatMap(({ find }) => find(name));
    return `${definition.place}: ${JSON.stringify(hide(name, secrets, '…').slice(0, 80))}`;
  }

  const sources = [...new Set(alarms.map(({ source }) => source))];
  const lines = sources.flatMap((source) => {
    const own = alarms.filter((alarm) => alarm.source === source);
    const found = definitions.filter(({ text }) => own.some(({ find }) => find(text).length > 0));
    const places = found.slice(0, MAX_PLACES).map(describe);
    if (found.length > MAX_PLACES) places.push(`and ${found.length - MAX_PLACES} more`);
    return [`  ${describeSource(source)} is in:`, ...places.map((place) => `    ${place}`)];
  });
  throw new UsageError(
    [
      'nothing was written, because the definitions may hold a secret.',
      ...lines,
      'If it is a secret, record with a stand-in value, or keep the server from repeating it.',
      `If it may be published, add ${sources.map((source) => `--allow ${source}`).join(' ')}`,
    ].join('\n'),
  );
}
