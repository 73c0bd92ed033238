import {
  deepFreeze,
  digest,
  isObject,
  jsonCopy,
  messageOf,
  type JsonObject,
  type ListKind,
} from '#model';
import type { Budget } from './budget.js';
import { headerParameters } from './headers.js';
import type { Walk } from './walk.js';

/** A tool, prompt, resource or template as the server sent it. It is frozen. */
export type Definition = Readonly<JsonObject> & {
  readonly name: string;
  readonly description?: string;
  readonly uri?: string;
  readonly uriTemplate?: string;
};

/** SHA-256 of the JSON text with sorted keys. */
export interface Digests {
  definition: string;
  inputSchema?: string;
  outputSchema?: string;
}

export interface CatalogEntry {
  definition: Definition;
  digests: Digests;
}

/** One complete version of one list. Nothing changes it after it is built. */
export interface Catalog extends Omit<Walk, 'items'> {
  /** By name, URI or template, in the order served. */
  entries: Map<string, CatalogEntry>;
  /** What was served and cannot be used, with the reason. */
  excluded: Map<string, string>;
  /** The tools that earlier versions had and this one lacks, as they last were. */
  departed: Map<string, Digests>;
}

const SCHEMAS = ['inputSchema', 'outputSchema'] as const;
const ITEMS_BETWEEN_BREATHS = 250;
const DEPARTED_KEPT = 20_000;

function entryOf(item: JsonObject): CatalogEntry {
  // A copy, because in memory the item may be the server's own object.
  const definition = deepFreeze(jsonCopy(item) as Definition);
  const digests: Digests = { definition: digest(definition) };
  for (const field of SCHEMAS) {
    const schema = definition[field] ?? undefined;
    if (schema !== undefined) digests[field] = digest(schema);
  }
  return { definition, digests: Object.freeze(digests) };
}

function assertUsableTool({ inputSchema }: Definition, mirrorsHeaders: boolean): void {
  if (!isObject(inputSchema) || inputSchema.type !== 'object') {
    throw new Error('its inputSchema is not of type "object"');
  }
  try {
    if (mirrorsHeaders) headerParameters(inputSchema);
  } catch (cause) {
    throw new Error(`an x-mcp-header is invalid: ${messageOf(cause)}`, { cause });
  }
}

function departedFrom(previous: Catalog, { entries }: Catalog): Map<string, Digests> {
  const known = new Map(previous.departed);
  for (const [identity, { digests }] of previous.entries) known.set(identity, digests);
  return new Map([...known].filter(([identity]) => !entries.has(identity)).slice(-DEPARTED_KEPT));
}

export interface CatalogContext {
  kind: ListKind;
  previous: Catalog | undefined;
  mirrorsHeaders: boolean;
}

/** Freezes what a walk has gathered. An item that cannot be used costs only itself. */
export async function buildCatalog(
  { items, ...facts }: Walk,
  { kind, previous, mirrorsHeaders }: CatalogContext,
  budget: Budget,
): Promise<Catalog> {
  const catalog: Catalog = {
    ...facts,
    entries: new Map(),
    excluded: new Map(),
    departed: new Map(),
  };
  let done = 0;
  for (const [identity, item] of items) {
    if (++done % ITEMS_BETWEEN_BREATHS === 0) await budget.breathe();
    else budget.timeLeft();
    try {
      const entry = entryOf(item);
      const known = previous?.entries.get(identity);
      const unchanged = known?.digests.definition === entry.digests.definition;
      if (kind === 'tools') assertUsableTool(entry.definition, mirrorsHeaders);
      catalog.entries.set(identity, unchanged ? known : entry);
    } catch (error) {
      catalog.excluded.set(identity, messageOf(error));
    }
  }
  if (kind === 'tools' && previous) catalog.departed = departedFrom(previous, catalog);
  return catalog;
}
