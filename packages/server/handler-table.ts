import { isUint8Array } from 'node:util/types';
import {
  HANDLER_FIELDS,
  isObject,
  type HandlerField,
  type JsonObject,
  type ServerScript,
} from '#model';
import type { HandlerContext, Handlers } from './handler-types.js';

export type Handler = string | JsonObject | ((args: unknown, context: HandlerContext) => unknown);

/** Bytes stand for a resource's `blob`. */
export const withoutBytes = (reply: unknown): unknown =>
  isUint8Array(reply) ? { blob: Buffer.from(reply).toString('base64') } : reply;

/** The same as plain JSON, to be checked: an empty reply keeps the place of each function. */
export function withoutCode(given: Handlers): unknown {
  if (!isObject(given)) return given;
  const plain = (reply: unknown): unknown =>
    typeof reply === 'function' ? '' : withoutBytes(reply);
  const copy: Record<string, unknown> = { ...given };
  for (const field of HANDLER_FIELDS) {
    if (!isObject(copy[field])) continue;
    copy[field] = Object.fromEntries(
      Object.entries(copy[field]).map(([name, handler]) => [
        name,
        Array.isArray(handler) ? handler.map(plain) : plain(handler),
      ]),
    );
  }
  return copy;
}

/** A server's handlers, and how far each sequence has come. */
export class HandlerTable {
  hasFunctions = false;
  private readonly first: Map<string, Handler[]>;
  private current = new Map<string, Handler[]>();

  /** `code` is what `script` was made from, and has its functions. */
  constructor(script: ServerScript, code?: Handlers) {
    this.use(script, code);
    this.first = new Map(this.current);
  }

  use(script: ServerScript, code?: Handlers): void {
    for (const field of HANDLER_FIELDS) {
      for (const [name, handler] of Object.entries(script[field] ?? {})) {
        const given: unknown[] = [code?.[field]?.[name]].flat();
        const sequence = [handler]
          .flat()
          .map((reply, at) => (typeof given[at] === 'function' ? given[at] : reply));
        this.hasFunctions ||= sequence.some((reply) => typeof reply === 'function');
        this.current.set(`${field} ${name}`, sequence as Handler[]);
      }
    }
  }

  reset(): void {
    this.current = new Map(this.first);
  }

  has(field: HandlerField, name: string): boolean {
    return this.current.size > 0 && this.current.has(`${field} ${name}`);
  }

  /** The handler whose turn it is. */
  next(field: HandlerField, name: string): Handler | undefined {
    const key = `${field} ${name}`;
    const sequence = this.current.get(key);
    if (sequence && sequence.length > 1) this.current.set(key, sequence.slice(1));
    return sequence?.[0];
  }
}
