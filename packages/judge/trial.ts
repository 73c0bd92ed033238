import type { AnswerEvent, CallEvent, Item, Probe, Subject } from '#model';
import { isFinished, pagesOf, type ListLog } from './list-log.js';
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
  /** By server: the tools whose last result was bad. */
  tools: Set<string>[];
}

/** Turns the probes that follow one `list` answer into trials. */
export class Trials {
  readonly groups: Trial[][] = [];
  /** By server, then by tool: the groups that still take trials. */
  private readonly open: { phase: number; groups: Map<string, Trial[]> }[] = [];
  private readonly freshVersions = new Map<Share, number | undefined>();

  constructor(
    private readonly record: CaseRecord,
    readonly view: View,
    private readonly badResults: BadResults,
  ) {
    for (const share of view.shares) {
      if (share.log.versions.length > 1)
        this.freshVersions.set(share, this.versionWalkedFor(share));
    }
  }

  /** Adds the probe, unless it is void. */
  add(probe: Probe, askedAt: number, answer: AnswerEvent, at: number): void {
    const { record, view, badResults } = this;
    const { server, tool } = probe;
    const share = view.shares.find(({ log }) => log.server === server);
    if (!share || record.isDisconnected(server)) return;
    const first = record.calls.findLastIndex((call) => call.at < askedAt) + 1;
    if (this.isVoid(tool, record.calls[first]?.at ?? at)) return;
    const isListed = probe.kind !== 'unlisted';
    const items = isListed ? this.definitionsInPlay(share, tool) : [];
    if (!items) return;

    const calls = record.calls.slice(first).map((call) => call.event);
    const badTools = (badResults.tools[server] ??= new Set());
    this.groupOf(share.log, tool).push({
      probe,
      at,
      calls,
      delivered:
        calls.length > 0 &&
        calls.every((call) => call.server === server && call.name === tool && !call.lacks),
      accepted: answer.error === undefined,
      error: answer.error,
      resultFits: agreed(probe.resultFits, items),
      argumentsFit: agreed(probe.argumentsFit, items),
      followsBadResults: badResults.inARow >= 3 || badTools.has(tool),
      setting: isListed ? new Setting(record, share, items, view.at, at) : undefined,
    });
    if (calls.length === 0) return;
    const wasBad = answer.error !== undefined || probe.result.isError === true;
    badResults.inARow = wasBad ? badResults.inARow + 1 : 0;
    if (wasBad) badTools.add(tool);
    else badTools.delete(tool);
  }

  private isVoid(tool: string, callAt: number): boolean {
    const { view } = this;
    if (!view.shares.some(({ log }) => wasDisturbed(log, view, callAt))) return false;
    // No page can make a name callable that no version has.
    return view.shares.some(({ log }) =>
      log.versions.some((version) => version.byIdentity.has(tool)),
    );
  }

  /** A notification or a single page may cost a tool its validator, so it starts new groups. */
  private groupOf(log: ListLog, tool: string): Trial[] {
    const phase = log.notifications.length + log.singleFetches;
    let open = this.open[log.server];
    if (open?.phase !== phase) this.open[log.server] = open = { phase, groups: new Map() };
    let group = open.groups.get(tool);
    if (!group) {
      open.groups.set(tool, (group = []));
      this.groups.push(group);
    }
    return group;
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
    // A walk that ended as the answer was on its way may be in use already.
    const { standing } = share;
    const oldest = (standing.is === 'whole' ? standing.versions[0]?.number : share.version) ?? -1;
    const walked = [...log.finishedVersions];
    const latest = Math.max(...walked);
    const newer = new Set([
      ...log.notifications.filter(({ at }) => at > this.view.at).map(({ version }) => version),
      ...walked.filter(
        (version) => version > (share.version ?? -1) || (version === latest && version > oldest),
      ),
    ]);
    const later = [...newer].map((version) => log.version(version).byIdentity.get(tool));
    if (later.includes(undefined)) return undefined;
    return [...items, ...(later.flat() as Item[])];
  }
}
