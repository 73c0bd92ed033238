import { isObject, jsonEqual, needsTask, type Item } from '#model';

import { isFinished, pagesOf, type Fetch } from './list-log.js';
import type { CaseRecord } from './record.js';
import type { Share } from './standing.js';
import { declaresDialect, hasOddName, hasOptionalDialect, isFlawed, schemaIds } from './traits.js';
import type { Version } from './version.js';

/** What surrounds a tool of one version, worked out once for all its tools. */
interface Surroundings {
  pageOf: Map<string, number>;
  hasOddName: boolean;
  hasFlawed: boolean;
}

const surroundingsOf = new WeakMap<Version, Surroundings>();
const walkedPages = new WeakMap<Share, { pageOf: Map<string, number>; last: number }>();
const schemaOwners = new WeakMap<Share, Map<string, Set<string>>>();

function indexPages(pages: { items: Item[] }[]): Map<string, number> {
  return new Map(
    pages.flatMap(({ items }, index) => items.map(({ key }) => [key, index] as const)),
  );
}

/**
 * The circumstances of one probe, from which rules name excuses and causes. They are worked out
 * on demand, from the events before the probe's answer.
 */
export class Setting {
  readonly item: Item;

  constructor(
    private readonly record: CaseRecord,
    private readonly share: Share,
    /** The definitions that the client may rightly hold, the listed one first. */
    readonly items: Item[],
    private readonly listedAt: number,
    private readonly at: number,
  ) {
    this.item = items[0] as Item;
  }

  get isFlawed(): boolean {
    return this.items.some((item) => isFlawed(item, 'tools', this.record));
  }

  get outputCannotCompile(): boolean {
    return this.items.every((item) => this.record.uncompilable.get(item.key)?.has('outputSchema'));
  }

  get needsTask(): boolean {
    return this.items.some((item) => needsTask(item.definition));
  }

  get hasOptionalDialect(): boolean {
    return this.items.some((item) => hasOptionalDialect(item, this.record));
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
    const { log, version = -1 } = this.share;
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
    return this.version.items.length > 1 || this.record.logsOf('tools').length > 1;
  }

  get amongMany(): boolean {
    return this.version.isLarge;
  }

  get amongOddNames(): boolean {
    return this.surroundings.hasOddName;
  }

  get besideFlawed(): boolean {
    return this.surroundings.hasFlawed;
  }

  get hasNamesake(): boolean {
    const { identity } = this.item;
    const elsewhere = this.record.logsOf('tools').filter((log) => log !== this.share.log);
    return (
      (this.version.byIdentity.get(identity)?.length ?? 0) > 1 ||
      elsewhere.some((log) => log.servedByIdentity.has(identity))
    );
  }

  get sharesSchemaId(): boolean {
    return schemaIds(this.item).some((id) => (this.owners.get(id)?.size ?? 0) > 1);
  }

  /** An earlier version of the tool had another `outputSchema`. */
  get wasEdited(): boolean {
    const { identity, definition } = this.item;
    return this.share.log.versions.some(
      (version) =>
        version.at < this.at &&
        version.byIdentity
          .get(identity)
          ?.some(
            (old) =>
              !jsonEqual(old.definition.outputSchema, definition.outputSchema) &&
              !this.version.has(old),
          ),
    );
  }

  /** A notification came that no walk has begun after. */
  get afterNotification(): boolean {
    const told = this.share.log.notifications.findLast(({ at }) => at < this.at);
    return told !== undefined && !this.share.log.walksAfter(told.at).some(({ at }) => at < this.at);
  }

  get afterSinglePage(): boolean {
    return this.lastFetch?.single === true;
  }

  get afterFailedRefresh(): boolean {
    const { lastFetch } = this;
    return (
      this.afterRefresh && lastFetch !== undefined && !lastFetch.single && !isFinished([lastFetch])
    );
  }

  get afterRefresh(): boolean {
    const { fetches } = this.share.log;
    const last = fetches.findLast(
      ({ at, cursor, single }) => at < this.at && cursor === undefined && !single,
    );
    return last !== fetches[0];
  }

  private get current(): Version | undefined {
    return this.share.log.versions.findLast(({ at, isView }) => at < this.at && !isView);
  }

  private get lastFetch(): Fetch | undefined {
    return this.share.log.fetches.findLast(({ at }) => at < this.at);
  }

  private get version(): Version {
    const { log, standing } = this.share;
    const listed = standing.is === 'whole' ? standing.versions : log.versions;
    const sent = listed.filter(({ number }) =>
      log.sent[0]?.some(({ page, firstAt }) => page.version === number && firstAt < this.at),
    );
    const holds = (version: Version): boolean => version.has(this.item);
    return sent.findLast(holds) ?? listed.findLast(holds) ?? log.current;
  }

  /** The tool's page and the last one: as they were walked, or else as the version has them. */
  private get place(): { index: number; last: number } {
    const { share, item } = this;
    let walk = walkedPages.get(share);
    if (!walk) {
      const pages = pagesOf(share.log.walkBefore(this.listedAt));
      walkedPages.set(share, (walk = { pageOf: indexPages(pages), last: pages.length - 1 }));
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
      hasFlawed: version.items.some((item) => isFlawed(item, 'tools', this.record)),
    };
    surroundingsOf.set(version, known);
    return known;
  }

  /** By `$id`: the keys of the served definitions that use it. */
  private get owners(): Map<string, Set<string>> {
    let owners = schemaOwners.get(this.share);
    if (owners) return owners;
    schemaOwners.set(this.share, (owners = new Map()));
    for (const item of this.share.log.versions.flatMap((version) => version.items)) {
      for (const id of schemaIds(item)) owners.set(id, (owners.get(id) ?? new Set()).add(item.key));
    }
    return owners;
  }
}
