import type { AnswerEvent, CallEvent, Item, Probe, Subject } from '#model';
import { isFinished, isLast, pagesOf, type ListLog } from './list-log.js';
import type { CaseRecord } from './record.js';
import { Setting } from './setting.js';
import type { Share } from './standing.js';
import type { View } from './view.js';

/** A probe that counts: what was at stake, and what the client did. */
export interface Trial {
  probe: Probe;
  at: number;
  /** The calls that reached any server meanwhile. */
  calls: CallEvent[];
  /** Whether they all reached the entry's tool, and got the armed result. */
  delivered: boolean;
  accepted: boolean;
  error: string | undefined;
  /** Under every definition that the client may rightly hold; `undefined` where they differ. */
  resultFits: boolean | undefined;
  argumentsFit: boolean | undefined;
  /** The results just before it, or this tool's last, were bad: a circuit breaker may be open. */
  followsBadResults: boolean;
  /** Absent for a name that is not listed. */
  setting: Setting | undefined;
}

export function subjectOf({ probe }: Trial): Subject {
  return {
    list: 'tools',
    call: { tool: probe.tool, arguments: probe.arguments, result: probe.result },
  };
}

/**
 * Whether pages since the `list` answer may have changed what the client holds. A whole walk of
 * the listed version that ended before the call has not: some clients list before every call.
 */
function wasDisturbed(log: ListLog, view: View, callAt: number): boolean {
  if ((log.fetches.at(-1)?.endedAt ?? Infinity) < view.at) return false;
  const later = log.fetches.filter(({ at, endedAt }) => (endedAt ?? at) > view.at);
  if (later.length === 0) return false;
  const listed = view.shares.find((share) => share.log === log)?.version;
  if (later.some(({ page, endedAt }) => page?.version !== listed || (endedAt ?? Infinity) > callAt))
    return true;
  return later.some((fetch) => !fetch.single) && !isFinished(log.lastWalk);
}

function agreed(fits: Record<string, boolean>, items: Item[]): boolean | undefined {
  const first = fits[items[0]?.key ?? ''];
  return items.every((item) => fits[item.key] === first) ? first : undefined;
}

/** The bad results that a client has had lately, across all its lists. */
export interface BadResults {
  inARow: number;
  tools: Set<string>;
}

/** Turns the probes that follow one `list` answer into trials. */
export class Trials {
  /** By phase, server and tool. */
  readonly groups = new Map<string, Trial[]>();
  private readonly freshVersions = new Map<Share, number | undefined>();

  constructor(
    private readonly record: CaseRecord,
    readonly view: View,
    private readonly badResults: BadResults,
  ) {
    for (const share of view.shares) this.freshVersions.set(share, this.versionWalkedFor(share));
  }

  /** Adds the probe, unless it is void. */
  add(probe: Probe, askedAt: number, answer: AnswerEvent, at: number): void {
    const { record, view } = this;
    const share = view.shares.find(({ log }) => log.server === probe.server);
    if (!share || record.isDisconnected(probe.server)) return;
    const first = record.calls.findLastIndex((call) => call.at < askedAt) + 1;
    const arrivals = record.calls.slice(first);
    const callAt = arrivals[0]?.at ?? at;
    // No page can make a name callable that no version has.
    const mayBeServed = view.shares.some(({ log }) =>
      log.versions.some((version) => version.byIdentity.has(probe.tool)),
    );
    if (mayBeServed && view.shares.some(({ log }) => wasDisturbed(log, view, callAt))) return;

    const isListed = probe.kind !== 'unlisted';
    const items = isListed ? this.definitionsInPlay(share, probe.tool) : [];
    if (!items) return;
    const calls = arrivals.map((call) => call.event);
    const isOurs = ({ server, name, lacks }: CallEvent): boolean =>
      server === probe.server && name === probe.tool && !lacks;
    const key = `${probe.server} ${probe.tool}`;
    // A notification or a single page may cost a tool its validator, so twins count on one side only.
    const phase = `${share.log.notifications.length} ${share.log.singleFetches} ${key}`;
    const group = this.groups.get(phase) ?? [];
    this.groups.set(phase, group);
    group.push({
      probe,
      at,
      calls,
      delivered: calls.length > 0 && calls.every(isOurs),
      accepted: answer.error === undefined,
      error: answer.error,
      resultFits: agreed(probe.resultFits, items),
      argumentsFit: agreed(probe.argumentsFit, items),
      followsBadResults: this.badResults.inARow >= 3 || this.badResults.tools.has(key),
      setting: isListed ? new Setting(record, share, items, view.at, at) : undefined,
    });
    if (calls.length === 0) return;
    const wasBad = answer.error !== undefined || probe.result.isError === true;
    this.badResults.inARow = wasBad ? this.badResults.inARow + 1 : 0;
    if (wasBad) this.badResults.tools.add(key);
    else this.badResults.tools.delete(key);
  }

  /** The version of a walk that this very `list` made from start to end, if it made one. */
  private versionWalkedFor({ log }: Share): number | undefined {
    const walk = log.lastWalk;
    if (!isFinished(walk) || (walk[0]?.at ?? 0) < this.view.askedAt) return undefined;
    const versions = new Set(pagesOf(walk).map((page) => page.version));
    return versions.size === 1 ? [...versions][0] : undefined;
  }

  /** The definitions of a tool that the client may rightly hold now; none if it may think it gone. */
  private definitionsInPlay(share: Share, tool: string): Item[] | undefined {
    const { log } = share;
    let items = share.listed.get(tool);
    if (!items || share.repeated.includes(tool)) return undefined;
    if (log.versions.length === 1) return items;

    // An entry that is a bare name fits every version; a walk made for this answer tells which.
    const fresh = this.freshVersions.get(share);
    if (fresh !== undefined && share.version === fresh) {
      const walked = items.filter((item) => log.version(fresh).has(item));
      if (walked.length > 0) items = walked;
    }
    const held = share.version ?? -1;
    const newer = new Set([
      ...log.notifications.filter(({ at }) => at > this.view.at).map(({ version }) => version),
      ...log.sent
        .flat()
        .flatMap(({ page }) => (isLast(page) && page.version > held ? page.version : [])),
    ]);
    const later = [...newer].map((version) => log.version(version).byIdentity.get(tool));
    if (later.includes(undefined)) return undefined;
    return [...items, ...(later.flat() as Item[])];
  }
}
