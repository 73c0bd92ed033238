import { jsonEqual, type Item, type PageEvent } from '#model';
import { mayOmit, type Terms } from './definitions.js';
import type { ListLog, SentPage } from './list-log.js';
import type { Match } from './matching.js';
import type { Version } from './version.js';
import { isLast } from './walk.js';

/** A way from a first page to a last one by the cursors that were sent, whose every item is listed. */
export interface PageChain {
  /** The oldest version that the list draws on. */
  oldest: number;
  /** Whether its pages are of more than one version. */
  crosses: boolean;
  /** When its last page was first sent. */
  endedAt: number;
}

export type VersionMatch =
  /** The entries are exactly these versions, oldest first. */
  | { is: 'exact'; versions: Version[] }
  /** They are no version, but hold all of a chain of pages. */
  | { is: 'walked'; chains: PageChain[] }
  | { is: 'partial' };

/** The entries of one answer that came from one server. */
export class ServerEntries {
  /** By identity: the definitions that the entries may stand for. */
  readonly listed = new Map<string, Item[]>();
  /** Identities that more than one entry stands for. */
  readonly repeated: string[] = [];
  readonly match: VersionMatch;
  /** The newest version that the entries are as fresh as. */
  readonly version: number | undefined;

  constructor(
    readonly log: ListLog,
    readonly matches: Match[],
    private readonly terms: Terms,
  ) {
    for (const { identity, items } of matches) {
      const earlier = this.listed.get(identity);
      if (earlier) this.repeated.push(identity);
      this.listed.set(identity, earlier ? [...new Set([...earlier, ...items])] : items);
    }
    this.match = this.assess();
    this.version = this.freshness();
  }

  /** Whether the entries can come from a walk that went on across a change. */
  get crossesVersions(): boolean {
    return this.match.is === 'walked' && this.match.chains.some((chain) => chain.crosses);
  }

  lacks(item: Item): boolean {
    if (this.listed.has(item.identity)) return false;
    // Of two definitions with one name, a client may have kept the one that it may leave out.
    const namesakes = this.log.versions.flatMap(
      (version) => (version.has(item) && version.byIdentity.get(item.identity)) || [],
    );
    return ![item, ...namesakes].some((one) => mayOmit(one, this.log.list, this.terms));
  }

  listsSameAs({ listed }: ServerEntries): boolean {
    return (
      listed.size === this.listed.size &&
      [...listed.keys()].every((identity) => this.listed.has(identity))
    );
  }

  /** Whether the server sent this identity twice, by changing in the middle of a walk. */
  wasRepeatedByChange(identity: string): boolean {
    const places = this.log.sent
      .flat()
      .filter(({ page }) => page.items.some((item) => item.identity === identity));
    return places.some(({ page: early }) =>
      places.some(({ page: late }) => early.index < late.index && early.version < late.version),
    );
  }

  private freshness(): number | undefined {
    const { match, log } = this;
    if (match.is === 'partial') return undefined;
    if (match.is === 'walked') return Math.max(...match.chains.map((chain) => chain.oldest));
    const newest = match.versions.at(-1)?.number ?? 0;
    if (newest >= log.current.number) return newest;
    // A later walk across a change can give, by chance, just what an old version had.
    return Math.max(newest, ...this.chains().map((chain) => (chain.crosses ? chain.oldest : 0)));
  }

  private assess(): VersionMatch {
    const versions = this.log.versions.filter((version) => this.equals(version));
    const mayHaveCrossed = this.log.versions.length > 1 && this.repeated.length > 0;
    if (versions.length > 0 && !mayHaveCrossed) return { is: 'exact', versions };
    const chains = this.chains();
    // A repeated name can hide a walk across versions behind the names of a single one.
    const crossing = chains.filter((chain) => chain.crosses);
    if (mayHaveCrossed && crossing.length > 0) return { is: 'walked', chains: crossing };
    if (versions.length > 0) return { is: 'exact', versions };
    return chains.length > 0 ? { is: 'walked', chains } : { is: 'partial' };
  }

  private equals(version: Version): boolean {
    if (version.endless || this.listed.size > version.byIdentity.size) return false;
    for (const [identity, items] of this.listed) {
      if (items.some((item) => version.has(item))) continue;
      // In place of a definition that it may leave out, a client may keep the one before.
      const theirs = version.byIdentity.get(identity);
      if (!theirs?.every((item) => mayOmit(item, this.log.list, this.terms))) return false;
    }
    return !version.items.some((item) => this.lacks(item));
  }

  /**
   * Follows cursors through the pages that were sent, whenever they were sent: retries, restarts
   * and page caches all come down to some such chain.
   */
  private chains(): PageChain[] {
    const { oldestHeld, newestNeeded } = this.versionSpan();
    const chains: PageChain[] = [];
    let reached: { page: PageEvent; oldest: number }[] = [];
    for (const [index, sent = []] of this.log.sent.entries()) {
      const previous = reached;
      const oldestBefore = ({ cursors, page }: SentPage): number[] => {
        if (index === 0) return [page.version];
        return previous
          .filter((before) => cursors.some((cursor) => jsonEqual(cursor, before.page.next)))
          .map((before) => Math.min(before.oldest, page.version));
      };
      reached = [];
      for (const candidate of sent) {
        const { page, firstAt } = candidate;
        if (page.items.some((item) => this.lacks(item))) continue;
        for (const oldest of new Set(oldestBefore(candidate))) {
          reached.push({ page, oldest });
          if (!isLast(page) || page.version < newestNeeded) continue;
          chains.push({
            oldest: Math.min(oldest, oldestHeld),
            crosses: oldest < page.version,
            endedAt: firstAt,
          });
        }
      }
    }
    return chains;
  }

  /** The last version that had the oldest entry, and the first that had the newest. */
  private versionSpan(): { oldestHeld: number; newestNeeded: number } {
    const { versions } = this.log;
    let oldestHeld = versions.length;
    let newestNeeded = 0;
    for (const items of this.listed.values()) {
      const holds = (version: Version): boolean => items.some((item) => version.has(item));
      if (!versions.some(holds)) continue;
      oldestHeld = Math.min(oldestHeld, versions.findLastIndex(holds));
      newestNeeded = Math.max(newestNeeded, versions.findIndex(holds));
    }
    return { oldestHeld, newestNeeded };
  }
}
