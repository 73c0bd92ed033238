import type { AnswerEvent, CallEvent, Item, Probe } from '#model';
import type { About } from '../outcome.js';
import type { Answer } from './answer.js';
import type { Facts } from './facts.js';
import { ProbeContext } from './probe-context.js';
import type { ServerEntries } from './server-entries.js';

/** A probe that counts: what was at stake, and what the client did. */
export interface ProbeOutcome extends About {
  probe: Probe;
  /** The calls that reached any server meanwhile. */
  calls: CallEvent[];
  /** Whether they all reached the entry's tool, and got the armed result. */
  delivered: boolean;
  outcome: 'accepted' | 'rejected' | 'unknown';
  error: string | undefined;
  /** Under every definition that the client may rightly hold; `undefined` where they differ. */
  resultFits: boolean | undefined;
  argumentsFit: boolean | undefined;
  /** The results just before it, or this tool's last, were bad: a circuit breaker may be open. */
  followsBadResults: boolean;
  /** Absent for a name that is not listed. */
  context: ProbeContext | undefined;
}

/**
 * Whether pages since the `list` answer may have changed what the client holds. A whole walk of
 * the listed version that ended before the call has not: some clients list before every call.
 */
function wasDisturbed({ log, version }: ServerEntries, listedAt: number, callAt: number): boolean {
  if ((log.requests.at(-1)?.endedAt ?? Infinity) < listedAt) return false;
  const later = log.requests.filter(({ at, endedAt }) => (endedAt ?? at) > listedAt);
  if (
    later.some(({ page, endedAt }) => page?.version !== version || (endedAt ?? Infinity) > callAt)
  )
    return true;
  return later.some((request) => !request.single) && log.lastWalk.end !== 'finished';
}

function agreed(fits: Record<string, boolean>, items: Item[]): boolean | undefined {
  const first = fits[items[0]?.key ?? ''];
  return items.every((item) => fits[item.key] === first) ? first : undefined;
}

/** The definitions of a tool that the client may rightly hold now; none if it may think it gone. */
function definitionsInPlay(
  entries: ServerEntries,
  tool: string,
  listedAt: number,
  walked: number | undefined,
): Item[] | undefined {
  const { log, match, version: listed = -1 } = entries;
  let items = entries.listed.get(tool);
  if (!items || entries.repeated.includes(tool)) return undefined;
  if (log.versions.length === 1) return items;

  // An entry that is a bare name fits every version; a walk made for this answer tells which.
  const ofWalk = walked === listed ? items.filter((item) => log.version(walked).has(item)) : [];
  if (ofWalk.length > 0) items = ofWalk;
  // A walk that ended as the answer was on its way may be in use already.
  const oldest = match.is === 'exact' ? (match.versions[0]?.number ?? -1) : listed;
  const finished = [...log.finishedVersions];
  const latest = Math.max(...finished);
  const newer = new Set([
    ...log.notifications.filter(({ at }) => at > listedAt).map(({ version }) => version),
    ...finished.filter((version) => version > listed || (version === latest && version > oldest)),
  ]);
  const later = [...newer].map((version) => log.version(version).byIdentity.get(tool));
  return later.includes(undefined) ? undefined : [...items, ...(later.flat() as Item[])];
}

/** The probes of one server's tools since the last `list` answer. */
interface Round {
  entries: ServerEntries;
  /** The version of a walk that this very `list` made from start to end, if it made one. */
  walked: number | undefined;
  /** A notification or a single page may cost a tool its validator, so it starts new groups. */
  phase: number;
  groups: Map<string, ProbeOutcome[]>;
}

/** The probes of a case, grouped by tool and by the list that they followed. */
export class Calls {
  readonly groups: ProbeOutcome[][] = [];
  private rounds: Round[] = [];
  private listedAt = -1;
  private badInARow = 0;
  /** By server: the tools whose last result was bad. */
  private readonly badTools: Set<string>[] = [];

  constructor(private readonly facts: Facts) {}

  /** The probes from here on are of the tools in this answer. */
  follow({ perServer, askedAt, at }: Answer): void {
    this.listedAt = at;
    this.rounds = perServer.map((entries) => {
      const walk = entries.log.lastWalk;
      const isOwn =
        entries.log.versions.length > 1 && walk.end === 'finished' && walk.startedAt >= askedAt;
      const [only, other] = isOwn ? walk.versions : [];
      return { entries, walked: other ? undefined : only?.number, phase: -1, groups: new Map() };
    });
  }

  /** Adds a probe, or gives the reason why it is void. */
  add(probe: Probe, askedAt: number, answer: AnswerEvent, at: number): string | undefined {
    const { facts, listedAt } = this;
    const { server, tool, result } = probe;
    const round = this.rounds.find(({ entries }) => entries.log.server === server);
    if (!round || facts.disconnected.has(server))
      return 'a call came after the connection had ended';
    const first = facts.calls.findLastIndex((call) => call.at < askedAt) + 1;
    if (this.isDisturbed(tool, facts.calls[first]?.at ?? at))
      return 'the client was reloading its tools during a call';
    const isListed = probe.kind !== 'unlisted';
    const items = isListed ? definitionsInPlay(round.entries, tool, listedAt, round.walked) : [];
    if (!items) return 'a tool was listed twice, or may have been gone, when it was called';

    const calls = facts.calls.slice(first).map((call) => call.event);
    const isKnown = facts.observable.results && !answer.unknown;
    const outcome = !isKnown ? 'unknown' : answer.error === undefined ? 'accepted' : 'rejected';
    const resultFits = agreed(probe.resultFits, items);
    const badTools = (this.badTools[server] ??= new Set());
    this.groupOf(round, tool).push({
      at,
      subject: { list: 'tools', call: { tool, arguments: probe.arguments, result } },
      probe,
      calls,
      delivered:
        calls.length > 0 &&
        calls.every((call) => call.server === server && call.name === tool && !call.lacks),
      outcome,
      error: answer.error,
      resultFits,
      argumentsFit: agreed(probe.argumentsFit, items),
      followsBadResults: this.badInARow >= 3 || badTools.has(tool),
      context: isListed ? new ProbeContext(facts, round.entries, items, listedAt, at) : undefined,
    });
    if (calls.length === 0) return undefined;
    const wasBad = result.isError === true || (isKnown ? outcome === 'rejected' : !resultFits);
    this.badInARow = wasBad ? this.badInARow + 1 : 0;
    if (wasBad) badTools.add(tool);
    else badTools.delete(tool);
    return undefined;
  }

  private isDisturbed(tool: string, callAt: number): boolean {
    return (
      this.rounds.some(({ entries }) => wasDisturbed(entries, this.listedAt, callAt)) &&
      // No page can make a name callable that no version has.
      this.rounds.some(({ entries }) =>
        entries.log.versions.some((one) => one.byIdentity.has(tool)),
      )
    );
  }

  private groupOf(round: Round, tool: string): ProbeOutcome[] {
    const { notifications, singleRequests } = round.entries.log;
    const phase = notifications.length + singleRequests;
    if (round.phase !== phase) Object.assign(round, { phase, groups: new Map() });
    let group = round.groups.get(tool);
    if (!group) {
      round.groups.set(tool, (group = []));
      this.groups.push(group);
    }
    return group;
  }
}
