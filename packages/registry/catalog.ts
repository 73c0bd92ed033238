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
import { validatorOf } from './schema.js';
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
}

const SCHEMAS = ['inputSchema', 'outputSchema'] as const;
const ITEMS_BETWEEN_BREATHS = 250;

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

function blaming(what: string, check: () => unknown): void {
  try {
    check();
  } catch (cause) {
    throw new Error(`${what}: ${messageOf(cause)}`, { cause });
  }
}

function assertCompiles({ definition, digests }: CatalogEntry): void {
  const { inputSchema } = definition;
  if (!isObject(inputSchema) || inputSchema.type !== 'object') {
    throw new Error('its inputSchema is not of type "object"');
  }
  for (const field of SCHEMAS) {
    if (!digests[field]) continue;
    blaming(`its ${field} cannot compile`, () => validatorOf(definition[field] ?? null));
  }
}

export interface CatalogContext {
  kind: ListKind;
  /** Its tools are known to compile. */
  previous: Catalog | undefined;
  mirrorsHeaders: boolean;
}

/** Compiles what a walk has gathered. A tool that cannot be used costs only itself. */
export async function buildCatalog(
  { items, ...facts }: Walk,
  { kind, previous, mirrorsHeaders }: CatalogContext,
  budget: Budget,
): Promise<Catalog> {
  const catalog: Catalog = { ...facts, entries: new Map(), excluded: new Map() };
  let done = 0;
  for (const [identity, item] of items) {
    if (++done % ITEMS_BETWEEN_BREATHS === 0) await budget.breathe();
    else budget.timeLeft();
    try {
      const entry = entryOf(item);
      const known = previous?.entries.get(identity);
      const unchanged = known?.digests.definition === entry.digests.definition;
      if (kind === 'tools' && !unchanged) assertCompiles(entry);
      if (kind === 'tools' && mirrorsHeaders) {
        blaming('an x-mcp-header is invalid', () => headerParameters(entry.definition.inputSchema));
      }
      catalog.entries.set(identity, unchanged ? known : entry);
    } catch (error) {
      catalog.excluded.set(identity, messageOf(error));
    }
  }
  return catalog;
}
