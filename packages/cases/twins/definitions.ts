// Twins with other names and definitions.
import {
  LISTS,
  isObject,
  isOddName,
  madeUpDefinition,
  type ItemScript,
  type Json,
  type JsonObject,
  type ListKind,
  type Scenario,
} from '#model';
import type { Edit } from '../shrink/edits.js';
import { allListings } from '../shrink/listings.js';
import { nameOf } from '../tools.js';

/** A definition this much longer than a plain one keeps its size, in case that is what matters. */
const NOTABLE_BYTES = 500;

function mapItems(draft: Scenario, map: (item: ItemScript, list: ListKind) => ItemScript): void {
  for (const { list, listing } of allListings(draft)) {
    for (const page of listing.pages) page.items = page.items.map((item) => map(item, list));
  }
}

function rename(draft: Scenario, item: ItemScript, name: string): ItemScript {
  const old = nameOf(item);
  for (const step of draft.steps ?? [])
    if (step.do === 'call' && step.tool === old) step.tool = name;
  const { handlers } = draft;
  if (handlers && Object.hasOwn(handlers, old)) handlers[name] = handlers[old] ?? {};
  return typeof item === 'string' ? name : { ...item, name };
}

function plainNames(draft: Scenario): void {
  const names = new Map<string, string>();
  mapItems(draft, (item) => {
    const old = nameOf(item);
    if (!isOddName(old)) return item;
    if (!names.has(old)) names.set(old, `renamed_${names.size + 1}`);
    return rename(draft, item, names.get(old) as string);
  });
}

/** Of two items with one name, either may be the one that a finding is about. */
const distinctNames =
  (keepsLast: boolean): Edit =>
  (draft) => {
    for (const { list, listing } of allListings(draft)) {
      const seen = new Set<string>();
      const places = listing.pages.flatMap(({ items }) =>
        items.map((item, index) => ({ items, item, index })),
      );
      for (const [number, { items, item, index }] of (keepsLast
        ? places.toReversed()
        : places
      ).entries()) {
        const identity = typeof item === 'string' ? item : String(item[LISTS[list].identity]);
        if (seen.has(identity)) items[index] = `no_namesake_${number}`;
        seen.add(identity);
      }
    }
  };

/** Rewrites each object in each schema, from the inside out. */
function inSchemas(rewrite: (node: JsonObject, root: JsonObject) => Json): () => Edit[] {
  const rewritten = (root: unknown): unknown =>
    isObject(root)
      ? JSON.parse(JSON.stringify(root), (_key, node: Json) =>
          isObject(node) ? rewrite(node, root) : node,
        )
      : root;
  const edit: Edit = (draft) =>
    mapItems(draft, (item) =>
      typeof item === 'string'
        ? item
        : {
            ...item,
            inputSchema: rewritten(item.inputSchema),
            outputSchema: rewritten(item.outputSchema),
          },
    );
  return () => [edit];
}

function withoutDialect({ $schema: _dialect, ...node }: JsonObject): Json {
  if (!Array.isArray(node.prefixItems ?? node.items)) return node;
  const { prefixItems: _prefix, items: _items, additionalItems: _more, ...rest } = node;
  return rest;
}

function writtenOut(node: JsonObject, root: JsonObject): Json {
  const { $ref, ...rest } = node;
  if (typeof $ref !== 'string' || !$ref.startsWith('#/')) return node;
  const target = $ref
    .split('/')
    .slice(1)
    .reduce<Json | undefined>((at, key) => (isObject(at) ? at[key] : undefined), root);
  return isObject(target) && !JSON.stringify(target).includes('"$ref"')
    ? { ...target, ...rest }
    : node;
}

/** For each definition that an item has: a twin in which it has that one in every version. */
function withoutEdits(scenario: Scenario): Edit[] {
  const editions = new Map<string, Map<string, ItemScript>>();
  for (const { list, listing } of allListings({ ...scenario, neighbours: undefined })) {
    for (const item of listing.pages.flatMap(({ items }) => items)) {
      const key = `${list} ${nameOf(item)}`;
      editions.set(
        key,
        (editions.get(key) ?? new Map<string, ItemScript>()).set(JSON.stringify(item), item),
      );
    }
  }
  const most = [...editions.values()].reduce((count, { size }) => Math.max(count, size), 0);
  return Array.from(
    { length: most > 1 ? most : 0 },
    (_, index) => (draft) =>
      mapItems(
        draft,
        (item, list) =>
          [...(editions.get(`${list} ${nameOf(item)}`)?.values() ?? [])][index] ?? item,
      ),
  );
}

function addToEachChange({ changes = [], steps = [] }: Scenario): void {
  const all = [...changes, ...steps.filter((step) => step.do === 'change')];
  for (const [index, { pages }] of all.entries()) pages[0]?.items.push(`added_${index + 1}`);
}

function plainDefinition(item: ItemScript, list: ListKind): ItemScript {
  if (typeof item === 'string') return item;
  const { identity } = LISTS[list];
  const description = typeof item.description === 'string' ? item.description : '';
  const plain = {
    ...madeUpDefinition(list, nameOf(item)),
    [identity]: item[identity],
    description,
  };
  const lost = JSON.stringify(item).length - JSON.stringify(plain).length;
  return lost < NOTABLE_BYTES ? plain : { ...plain, description: description + '.'.repeat(lost) };
}

export const WITHOUT_IN_DEFINITIONS = {
  namesakes: (): Edit[] => [distinctNames(false), distinctNames(true)],
  'odd-name': (): Edit[] => [plainNames],
  'shared-id': inSchemas(({ $id, ...node }) => (typeof $id === 'string' ? node : { $id, ...node })),
  dialect: inSchemas(withoutDialect),
  reference: inSchemas(writtenOut),
  edit: withoutEdits,
  'same-names': (): Edit[] => [addToEachChange],
  'other-definitions': (_scenario: Scenario, tool: string | undefined): Edit[] => [
    (draft) =>
      mapItems(draft, (item, list) => (nameOf(item) === tool ? item : plainDefinition(item, list))),
  ],
  definitions: (): Edit[] => [(draft) => mapItems(draft, plainDefinition)],
};
