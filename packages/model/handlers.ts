import { isObject, type JsonObject } from './json.js';
import type { ListKind } from './protocol.js';
import type { ErrorReply, ScriptedHandler } from './scenario-schema.js';

/** The fields of a scenario that hold handlers, and the lists whose items they are named after. */
export const HANDLER_LISTS = {
  handlers: ['tools'],
  promptHandlers: ['prompts'],
  resourceHandlers: ['resources', 'resourceTemplates'],
  methods: [],
} satisfies Record<string, ListKind[]>;

export type HandlerField = keyof typeof HANDLER_LISTS;
export const HANDLER_FIELDS = Object.keys(HANDLER_LISTS) as HandlerField[];

/** A handler's reply that is a JSON-RPC error in place of a result. */
export function rpcError(code: number, message: string, data?: unknown): ErrorReply {
  return { $error: { code, message, ...(data !== undefined && { data }) } };
}

export function isErrorReply(reply: unknown): reply is ErrorReply {
  return isObject(reply) && '$error' in reply;
}

/** A string stands for a result with that text. */
export function toolResult(reply: string | JsonObject): JsonObject {
  return typeof reply === 'string' ? { content: [{ type: 'text', text: reply }] } : reply;
}

/** Every result that a tool's handler can give. */
export function scriptedResults(handler: ScriptedHandler | undefined): JsonObject[] {
  const replies = [handler ?? []].flat().filter((reply) => !isErrorReply(reply));
  return replies.map((reply) => toolResult(reply as string | JsonObject));
}

/** A template answers for every URI that starts with its fixed part. */
export function fitsTemplate(template: string, uri: string): boolean {
  return uri.startsWith(template.replace(/\{.*/s, ''));
}
