import { hash } from 'node:crypto';
import { BoundedCache } from './cache.js';
import { digest } from './digest.js';
import { deepFreeze, type Json, type JsonObject } from './json.js';
import { LISTS, type ListKind } from './protocol.js';
import type { ItemScript, Listing } from './scenario-schema.js';

const MARKER = /\[pw:[0-9a-f]{12}\]/;
const markerFrom = (hex: string): string => `[pw:${hex.slice(0, 12)}]`;

/** The marker in a description. It survives the prefixes and sanitisers that names do not. */
export function markerIn(description: unknown): string | undefined {
  return typeof description === 'string' ? MARKER.exec(description)?.[0] : undefined;
}

/** The definition with a marker of its own at the start of its description. */
export function marked(definition: Record<string, unknown>): JsonObject {
  const { description } = definition;
  const text = typeof description === 'string' ? description.replace(MARKER, '').trim() : '';
  const marker = markerFrom(digest({ ...definition, description: text }));
  return { ...(definition as JsonObject), description: `${marker} ${text}`.trim() };
}

/** A definition as one server serves it. */
export interface Item {
  /** Its name, URI or template. */
  identity: string;
  /** Equal for equal definitions on one server, and for no others. */
  key: string;
  marker: string | undefined;
  madeUp: boolean;
  definition: JsonObject;
}

/** The `outputSchema` of a made-up tool. The `tool` field sets it apart from its neighbours'. */
export function madeUpOutputSchema(name: string): JsonObject {
  return {
    type: 'object',
    properties: { value: { type: 'integer' }, tool: { type: 'string', enum: [name] } },
    required: ['value'],
    additionalProperties: false,
  };
}

/** A result that fits this made-up tool and no other. */
export function madeUpResult(name: string): JsonObject {
  return { value: 1, tool: name };
}

const INPUT_SCHEMA = { type: 'object', properties: { query: { type: 'string' } } };

/** The definition that a bare name stands for. `server` keeps equal names on two servers apart. */
export function madeUpDefinition(list: ListKind, name: string, server = 0): JsonObject {
  const description = `${markerFrom(hash('sha1', `${server} ${list} ${name}`))} Made up by pagewalk.`;
  if (list === 'tools') {
    return { name, description, inputSchema: INPUT_SCHEMA, outputSchema: madeUpOutputSchema(name) };
  }
  if (list === 'prompts') return { name, description };
  const isAddress = /^[a-z][a-z\d+.-]*:\//i.test(name);
  const path = Buffer.from(name).toString(); // encodeURIComponent throws on a lone surrogate
  const uri = isAddress ? name : `pagewalk://items/${encodeURIComponent(path)}`;
  if (list === 'resources') return { name, uri, description };
  return { name, uriTemplate: isAddress ? uri : `${uri}/{id}`, description };
}

function newItem(list: ListKind, script: ItemScript, server: number): Item {
  const madeUp = typeof script === 'string';
  const definition = madeUp ? madeUpDefinition(list, script, server) : (script as JsonObject);
  const identity = definition[LISTS[list].identity];
  const marker = markerIn(definition.description);
  return {
    identity: typeof identity === 'string' ? identity : '',
    key: madeUp && marker ? marker : `${server}:${hash('sha1', JSON.stringify(definition))}`,
    marker,
    madeUp,
    definition,
  };
}

/** Tests and generated cases use the same few names over and over. A large catalog does not. */
const SHARED_ITEMS = 2000;
const sharedItems = new BoundedCache<Item>(SHARED_ITEMS);

export function itemOf(list: ListKind, script: ItemScript, server = 0): Item {
  if (typeof script !== 'string') return newItem(list, script, server);
  const make = (): Item => deepFreeze(newItem(list, script, server));
  return sharedItems.get(`${server} ${list} ${script}`, make);
}

/** A page with its definitions and its cursor filled in. */
export interface LaidOutPage {
  items: Item[];
  next: Json | undefined;
  ttlMs: number;
  cacheScope: 'public' | 'private';
}

const CURSOR_PREFIXES = { tools: '', prompts: 'pr-', resources: 're-', resourceTemplates: 'rt-' };

/** Made-up cursors differ by server, list and version, so that one in the wrong place shows. */
export function madeUpCursor(
  list: ListKind,
  version: number,
  pageIndex: number,
  server: number,
): string {
  const owner = `${server === 0 ? '' : `s${server + 1}-`}${CURSOR_PREFIXES[list]}`;
  return `${owner}${version === 0 ? '' : `v${version + 1}-`}p${pageIndex + 1}`;
}

export function layOut(list: ListKind, listing: Listing, version = 0, server = 0): LaidOutPage[] {
  const scripts = listing.pages.length > 0 ? listing.pages : [{ items: [] }];
  const isLarge = scripts.reduce((sum, page) => sum + page.items.length, 0) > SHARED_ITEMS;
  const scripted = new Set(scripts.map((page) => page.next));
  const cacheScope = scripts.find((page) => page.cacheScope)?.cacheScope ?? 'private';
  return scripts.map((page, index) => {
    let next = page.next as Json | undefined;
    if (next === undefined && (listing.endless || index < scripts.length - 1)) {
      next = madeUpCursor(list, version, index + 1, server);
      while (scripted.has(next)) next += '_';
    }
    return {
      items: page.items.map((script) => (isLarge ? newItem : itemOf)(list, script, server)),
      next,
      ttlMs: page.ttlMs ?? 0,
      cacheScope: page.cacheScope ?? cacheScope,
    };
  });
}
