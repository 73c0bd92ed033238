import * as v from 'valibot';
import { LIST_KINDS, UsageError, isObject, messageOf, type Entry, type Json } from '#model';

const MAX_LINE_BYTES = 128 * 2 ** 20;
const NEWLINE = 0x0a;

/** Cuts a stream of bytes into lines. A character may be split between two chunks. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #bytes = 0;

  constructor(readonly maxBytes = MAX_LINE_BYTES) {}

  *push(chunk: Buffer): Generator<string> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      this.#parts.push(chunk.subarray(start, end));
      this.#bytes += end - start;
      if (this.#bytes > this.maxBytes) {
        throw new UsageError(`wrote a line of more than ${this.maxBytes} bytes`);
      }
      if (newline >= 0) yield this.flush();
      start = end + 1;
    }
  }

  /** The text since the last line break. */
  flush(): string {
    const line = Buffer.concat(this.#parts).toString();
    this.#parts = [];
    this.#bytes = 0;
    return line;
  }
}

export type Line =
  | { type: 'answer'; value: Json | undefined; error: string | undefined }
  /** `holdsAnswer`: it ends in what looks like the answer that is due. */
  | { type: 'log'; holdsAnswer: boolean };

const ANSWER_KEYS = new Set(['id', 'value', 'error']);
const LOG: Line = { type: 'log', holdsAnswer: false };

export function excerpt(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}...` : text);
}

/** Reads one line of a worker's output. `due` is the id of the request that awaits its answer. */
export function parseLine(line: string, due: number | undefined): Line {
  // Also takes off a byte-order mark and the CR of CRLF.
  const text = line.trim();
  let message: unknown;
  try {
    message = JSON.parse(text);
  } catch {
    const start = text.search(
      new RegExp(`\\{\\s*["']id["']\\s*:\\s*${due}\\s*(\\}|,\\s*["'](value|error)["'])`),
    );
    if (start === 0) throw new UsageError(`wrote an answer that is not JSON: ${excerpt(text)}`);
    return { type: 'log', holdsAnswer: start > 0 };
  }
  // A structured log, a trace of MCP and an echo of the request may all have an `id` too.
  if (!isObject(message) || !('id' in message) || 'jsonrpc' in message || 'op' in message)
    return LOG;
  const stray = Object.keys(message).find((key) => !ANSWER_KEYS.has(key));
  if (message.id !== due) {
    if (stray !== undefined) return LOG;
    const expected = due === undefined ? 'no request was open' : `the open request has id ${due}`;
    throw new UsageError(`wrote ${excerpt(text)}, but ${expected}`);
  }
  if (stray !== undefined) {
    throw new UsageError(`answered with the key ${excerpt(stray)}; use "value" or "error"`);
  }
  const error = message.error ?? undefined;
  return {
    type: 'answer',
    value: message.value,
    error: error === undefined ? undefined : messageOf(error),
  };
}

function parseValue<Schema extends v.GenericSchema>(
  schema: Schema,
  op: string,
  value: unknown,
): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, value, { abortEarly: true });
  if (success) return output;
  const place = ['value', v.getDotPath(issues[0])].filter(Boolean).join('.');
  throw new UsageError(
    `gave a bad answer to "${op}": ${excerpt(`${place}: ${issues[0].message}`)}`,
  );
}

const hello = v.strictObject({
  name: v.pipe(v.string(), v.nonEmpty()),
  lists: v.nullish(v.pipe(v.array(v.picklist(LIST_KINDS)), v.nonEmpty()), ['tools']),
  ops: v.nullish(v.array(v.picklist(['call', 'peek', 'refresh', 'page'])), []),
  neighbours: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(0)), 0),
});

export type Hello = v.InferOutput<typeof hello>;

export const parseHello = (value: unknown): Hello => parseValue(hello, 'hello', value);

// Many languages write an absent field as null.
function withoutNulls(entry: { name: string }): Entry {
  const present = Object.entries(entry).filter(([, field]) => field !== null);
  return { ...Object.fromEntries(present), name: entry.name };
}

const entries = v.pipe(
  v.array(v.looseObject({ name: v.string() })),
  v.transform((items) => items.map(withoutNulls)),
);
const flagged = v.object({ entries, incomplete: v.nullish(v.boolean()) });

export const parseEntries = (op: string, value: unknown): Entry[] => parseValue(entries, op, value);

export function parseList(value: unknown): Entry[] | { entries: Entry[]; incomplete: true } {
  if (!isObject(value)) return parseEntries('list', value);
  const list = parseValue(flagged, 'list', value);
  return list.incomplete ? { entries: list.entries, incomplete: true } : list.entries;
}
