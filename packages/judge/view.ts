import type { AnswerEvent, ListKind, SeenEntry } from '#model';
import { matchEntries } from './matching.js';
import type { Asked, CaseRecord } from './record.js';
import { Share } from './standing.js';

/** The client's answer to one ask, with its entries traced to the servers. */
export interface View {
  op: Asked['event']['op'];
  list: ListKind;
  askedAt: number;
  duringWalk: boolean;
  at: number;
  /** It threw, or said that the list is incomplete. */
  refused: boolean;
  error: string | undefined;
  /** One for each server with this list; none if there are no entries to go by. */
  shares: Share[];
  unmatched: SeenEntry[];
}

export function viewOf(record: CaseRecord, asked: Asked, answer: AnswerEvent, at: number): View {
  const { op, list } = asked.event;
  const logs = answer.entries ? record.logsOf(list) : [];
  const { matches, unmatched } = matchEntries(answer.entries ?? [], logs);
  const shareOf = (log: (typeof logs)[number]): Share =>
    new Share(
      log,
      logs.length === 1 ? matches : matches.filter((match) => match.log === log),
      record,
    );
  return {
    op,
    list,
    askedAt: asked.at,
    duringWalk: asked.event.duringWalk === true,
    at,
    refused: answer.error !== undefined || answer.incomplete === true,
    error: answer.error,
    shares: logs.map(shareOf),
    unmatched,
  };
}
