import { isObject, jsonEqual, needsTask, type Item, type Json, type JsonObject } from '#model';
import {
  hasOddName,
  isFlawed,
  schemaIds,
  declaresDialect,
  hasOptionalDialect,
} from './definitions.js';
import type { Facts } from './facts.js';
import type { ServerEntries } from './server-entries.js';
import type { Version } from './version.js';
import { isLast, pagesOf, type ListRequest, type Walk } from './walk.js';

/** What surrounds a tool of one version, worked out once for all its tools. */
interface Surroundings {
  pageOf: Map<string, number>;
  hasOddName: boolean;
  hasFlawed: boolean;
}

const surroundingsOf = new WeakMap<Version, Surroundings>();
const walkedPages = new WeakMap<ServerEntries, { pageOf: Map<string, number>; last: number }>();
const schemaOwners = new WeakMap<ServerEntries, Map<string, Set<string>>>();

const schemasOf = ({ inputSchema = null, outputSchema = null }: JsonObject): Json => [
  inputSchema,
  outputSchema,
];

function indexPages(pages: { items: Item[] }[]): Map<string, number> {
  return new Map(
    pages.flatMap(({ items }, index) => items.map(({ key }) => [key, index] as const)),
  );
}

/**
 * The circumstances of one probe, from which rules name excuses and causes. They are worked out
 * on demand, from the events before the probe's answer.
 */
export class ProbeContext {
  readonly item: Item;

  constructor(
    private readonly facts: Facts,
    private readonly entries: ServerEntries,
    /** The definitions that the client may rightly hold, the listed one first. */
    readonly items: Item[],
    private readonly listedAt: number,
    private readonly at: number,
  ) {
    this.item = items[0] as Item;
  }

  get isFlawed(): boolean {
    return this.items.some((item) => isFlawed(item, 'tools', this.facts));
  }

  get outputCannotCompile(): boolean {
    return this.items.every((item) => this.facts.uncompilable.get(item.key)?.has('outputSchema'));
  }

  get needsTask(): boolean {
    return this.items.some((item) => needsTask(item.definition));
  }

  get hasOptionalDialect(): boolean {
    return this.items.some((item) => hasOptionalDialect(item, this.facts));
  }

  get declaresDialect(): boolean {
    return declaresDialect(this.item);
  }

  get hasSchema(): boolean {
    return this.item.definition.outputSchema !== undefined;
  }

  get hasNonObjectSchema(): boolean {
    const { outputSchema } = this.item.definition;
    return isObject(outputSchema) && outputSchema.type !== 'object';
  }

  get hasReference(): boolean {
    return JSON.stringify(this.item.definition.outputSchema ?? null).includes('"$ref":');
  }

  /** The client has heard of a newer version than it listed, or the tool has left the server. */
  get mayBeGone(): boolean {
    const { log, version = -1 } = this.entries;
    return (
      !this.current?.byIdentity.has(this.item.identity) ||
      log.notifications.some(
        (told) => told.at < this.at && (told.version > version || told.at > this.listedAt),
      )
    );
  }

  /** The server still has the very definition that is listed. */
  get isCurrent(): boolean {
    return this.current?.has(this.item) === true;
  }

  get onEarlierPage(): boolean {
    const { index, last } = this.place;
    return index < last;
  }

  get onLaterPage(): boolean {
    return this.place.index > 0;
  }

  get hasCompany(): boolean {
    return this.version.items.length > 1 || this.facts.logsOf('tools').length > 1;
  }

  get amongMany(): boolean {
    return !this.version.isSmall;
  }

  get amongOddNames(): boolean {
    return this.surroundings.hasOddName;
  }

  get besideFlawed(): boolean {
    return this.surroundings.hasFlawed;
  }

  get hasNamesake(): boolean {
    const { identity } = this.item;
    return (
      (this.version.byIdentity.get(identity)?.length ?? 0) > 1 ||
      this.facts.neighboursOf(this.entries.log).some((log) => log.servedByIdentity.has(identity))
    );
  }

  get sharesSchemaId(): boolean {
    return schemaIds(this.item).some((id) => (this.owners.get(id)?.size ?? 0) > 1);
  }

  /** An earlier version of the tool had other schemas. */
  get wasEdited(): boolean {
    const { identity, definition } = this.item;
    return this.entries.log.versions.some(
      (version) =>
        version.at < this.at &&
        version.byIdentity
          .get(identity)
          ?.some(
            (old) =>
              !jsonEqual(schemasOf(old.definition), schemasOf(definition)) &&
              !this.version.has(old),
          ),
    );
  }

  /** A notification came that no walk has begun after. */
  get afterNotification(): boolean {
    const told = this.entries.log.notifications.findLast(({ at }) => at < this.at);
    return told !== undefined && (this.walkBefore(this.at)?.startedAt ?? -1) < told.at;
  }

  get afterSinglePage(): boolean {
    return this.lastRequest?.single === true;
  }

  /** The last reload broke off, or the client kept the list that it had. */
  get afterFailedRefresh(): boolean {
    const { single, page } = this.lastRequest ?? {};
    const wasTaken = page && isLast(page) && page.version <= (this.entries.version ?? Infinity);
    return this.afterRefresh && single === false && !wasTaken;
  }

  get afterRefresh(): boolean {
    return this.walkBefore(this.at)?.requests[0] !== this.entries.log.requests[0];
  }

  private walkBefore(at: number): Walk | undefined {
    return this.entries.log.walks.findLast((walk) => walk.startedAt < at);
  }

  private get current(): Version | undefined {
    return this.entries.log.currentAt(this.at);
  }

  private get lastRequest(): ListRequest | undefined {
    return this.entries.log.requests.findLast(({ at }) => at < this.at);
  }

  private get version(): Version {
    const { log, match } = this.entries;
    const listed = match.is === 'exact' ? match.versions : log.versions;
    const sent = listed.filter(({ number }) =>
      log.sent[0]?.some(({ page, firstAt }) => page.version === number && firstAt < this.at),
    );
    const holds = (version: Version): boolean => version.has(this.item);
    return sent.findLast(holds) ?? listed.findLast(holds) ?? log.current;
  }

  /** The tool's page and the last one: as they were walked, or else as the version has them. */
  private get place(): { index: number; last: number } {
    const { entries, item } = this;
    let walk = walkedPages.get(entries);
    if (!walk) {
      const { requests = [] } = this.walkBefore(this.listedAt) ?? {};
      const pages = pagesOf(requests.filter(({ at }) => at < this.listedAt));
      walkedPages.set(entries, (walk = { pageOf: indexPages(pages), last: pages.length - 1 }));
    }
    const index = walk.pageOf.get(item.key);
    if (index !== undefined) return { index, last: walk.last };
    return {
      index: this.surroundings.pageOf.get(item.key) ?? 0,
      last: this.version.pages.length - 1,
    };
  }

  private get surroundings(): Surroundings {
    const { version } = this;
    const known = surroundingsOf.get(version) ?? {
      pageOf: indexPages(version.pages),
      hasOddName: version.items.some(hasOddName),
      hasFlawed: version.items.some((item) => isFlawed(item, 'tools', this.facts)),
    };
    surroundingsOf.set(version, known);
    return known;
  }

  /** By `$id`: the keys of the served definitions that use it. */
  private get owners(): Map<string, Set<string>> {
    let owners = schemaOwners.get(this.entries);
    if (owners) return owners;
    schemaOwners.set(this.entries, (owners = new Map()));
    for (const item of this.entries.log.versions.flatMap((version) => version.items)) {
      for (const id of schemaIds(item)) owners.set(id, (owners.get(id) ?? new Set()).add(item.key));
    }
    return owners;
  }
}
