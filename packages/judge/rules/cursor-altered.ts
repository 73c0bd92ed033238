import type { CauseOf, Json } from '#model';
import { pagesOf, type ListLog } from '../list-log.js';
import type { Rule } from '../rule.js';
import { quote } from '../verdict.js';

const issuedBy = (log: ListLog): (Json | undefined)[] =>
  log.sent.flat().map(({ page }) => page.next);

/** The text with percent escapes undone, and `+` read as a space. */
const decoded = (text: string): string =>
  new URLSearchParams(`c=${text.replaceAll('&', '%26')}`).get('c') ?? '';

function alteration(issued: string, sent: Json): CauseOf<'cursor-altered'> {
  if (typeof sent !== 'string') return 'parsed';
  const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
  if (issued.trim() === sent.trim()) return 'trimmed';
  if (fold(issued) === fold(sent)) return 'normalised';
  if (decoded(sent) === issued || decoded(decoded(issued)) === decoded(decoded(sent)))
    return 'recoded';
  if (
    /^\s*[-+\d{["]/.test(issued) &&
    (Number(issued) === Number(sent) || /^(\d+$|[{[])/.test(sent))
  )
    return 'parsed';
  return sent !== '' && issued.startsWith(sent) ? 'truncated' : 'other';
}

export const cursorAltered: Rule = {
  event(event, at, { record, notes }) {
    if (event.type === 'request' && event.cursor !== undefined)
      notes.exercised.add('cursor-altered');
    if (event.type !== 'failure' || event.reason !== 'unknown-cursor') return;
    const log = record.logsOf(event.list).find(({ server }) => server === event.server) as ListLog;
    if (log.fetches.find(({ failure }) => failure === 'unknown-cursor')?.endedAt !== at) return;
    const sent = log.fetches.findLast(({ endedAt }) => endedAt === at)?.cursor ?? null;
    const issued = pagesOf(log.fetches).at(-1)?.next;
    // What a client makes of a cursor that is no string is the server's fault.
    if (sent !== null && issued !== undefined && issued !== null && typeof issued !== 'string')
      return;

    const isForeign = record.logs.some((other) => other !== log && issuedBy(other).includes(sent));
    const altered = typeof issued === 'string' ? alteration(issued, sent) : 'other';
    const cause =
      sent === null ? 'null-cursor' : isForeign && altered === 'other' ? 'foreign' : altered;
    const last = issued === undefined ? '' : ` The last one that it issued is ${quote(issued)}.`;
    const message = `The client sent the cursor ${quote(sent)}, which this server never issued.${last}`;
    notes.see('cursor-altered', [cause], { message, at, subject: { list: event.list } });
  },
};
