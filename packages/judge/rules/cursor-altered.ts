import type { CauseOf, Json } from '#model';
import type { ListLog } from '../facts/list-log.js';
import { pagesOf } from '../facts/walk.js';
import { allowed, passed, violated } from '../outcome.js';
import { quote } from '../text.js';
import type { Rule } from './rule.js';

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

export const cursorAltered: Rule<'cursor-altered'> = {
  *end(end, { logs }) {
    if (logs.some((log) => log.requests.some(({ cursor }) => cursor !== undefined)))
      yield passed(end);
  },
  *incident(failure, facts) {
    if (failure.type !== 'failure' || failure.reason !== 'unknown-cursor') return;
    const log = facts.log(failure);
    const first = log.requests.find((request) => request.failure === 'unknown-cursor');
    if (first?.endedAt !== failure.at) return;
    const about = { at: failure.at, subject: { list: log.list } };
    const sent = first.cursor ?? null;
    const issued = pagesOf(log.requests).at(-1)?.next;
    if (sent !== null && issued !== undefined && issued !== null && typeof issued !== 'string')
      return yield allowed(
        about,
        "what becomes of a cursor that is no string is the server's fault",
      );

    const isForeign = facts.logs.some((other) => other !== log && issuedBy(other).includes(sent));
    const altered = typeof issued === 'string' ? alteration(issued, sent) : 'other';
    const cause =
      sent === null ? 'null-cursor' : isForeign && altered === 'other' ? 'foreign' : altered;
    const last = issued === undefined ? '' : ` The last one that it issued is ${quote(issued)}.`;
    const message = `The client sent the cursor ${quote(sent)}, which this server never issued.${last}`;
    yield violated(about, [cause], message);
  },
};
