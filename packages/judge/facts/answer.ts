import type { AnswerEvent, AskEvent, ListKind, SeenEntry } from '#model';
import type { About } from '../outcome.js';
import type { Terms } from './definitions.js';
import type { ListLog } from './list-log.js';
import { matchEntries } from './matching.js';
import { ServerEntries } from './server-entries.js';

export type Ask = AskEvent & { at: number };

/** The client's answer to one ask, with its entries traced to the servers. */
export interface Answer extends About {
  op: Ask['op'];
  list: ListKind;
  askedAt: number;
  duringWalk: boolean;
  /** It threw, or said that the list is incomplete. */
  refused: boolean;
  error: string | undefined;
  /** It had been silent this long when it threw, so it gave up waiting for something. */
  silentMs: number | undefined;
  /** One for each server with this list; none if there are no entries to go by. */
  perServer: ServerEntries[];
  /** The entries that stand for nothing that was served. */
  unmatched: SeenEntry[];
}

export function answerOf(
  facts: Terms & { logsOf(list: ListKind): ListLog[] },
  { op, list, duringWalk, at: askedAt }: Ask,
  { entries, error, incomplete, silentMs }: AnswerEvent,
  at: number,
): Answer {
  const logs = entries ? facts.logsOf(list) : [];
  const { matches, unmatched } = matchEntries(entries ?? [], logs);
  const perServer = logs.map((log) => {
    const own = logs.length === 1 ? matches : matches.filter((match) => match.log === log);
    return new ServerEntries(log, own, facts);
  });
  const refused = error !== undefined || incomplete === true;
  return {
    at,
    subject: { list },
    op,
    list,
    askedAt,
    duringWalk: !!duringWalk,
    refused,
    error,
    silentMs,
    perServer,
    unmatched,
  };
}

/** Whether it is a list that the client gave as complete. */
export const isListed = ({ op, refused }: Answer): boolean => op === 'list' && !refused;
