import type { History, HistoryEvent } from '#model';
import { headerInputs, hide, labelledSecrets, scan, suspectsAmong, type Suspect } from '#secrets';

const MARK = '<hidden>';
/** The fields in which a client sends what its user or model wrote. */
const CLIENT_TEXT = new Set(['arguments', 'inputResponses', 'result']);

/** The credentials in the client's headers, which it may repeat elsewhere. */
function credentialsIn(history: History): Suspect[] {
  const inputs = history
    .flatMap((event) => (event.type === 'received' ? headerInputs(new Headers(event.headers)) : []))
    .filter(({ role, source }) => role === 'credential' && source !== 'header:mcp-session-id');
  return suspectsAmong([...new Map(inputs.map((input) => [input.text, input])).values()]);
}

function eventText(event: HistoryEvent, credentials: Suspect[]): string {
  if (!['received', 'answered', 'call'].includes(event.type)) return JSON.stringify(event);
  const hideSecrets = (key: string, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    if (labelledSecrets(JSON.stringify({ [key]: value })).length > 0) return MARK;
    const repeated = credentials.flatMap(({ find }) => find(value));
    return hide(value, [...repeated, ...scan(value), ...labelledSecrets(value)], MARK);
  };
  return JSON.stringify(event, (key, value: unknown) =>
    CLIENT_TEXT.has(key) && value !== undefined
      ? (JSON.parse(JSON.stringify(value, hideSecrets)) as unknown)
      : value,
  );
}

/** One event a line. The events themselves keep their headers and `_meta` free of credentials. */
export function historyText(history: History): string {
  const credentials = credentialsIn(history);
  return `[${history.map((event) => `\n${eventText(event, credentials)}`).join(',')}\n]\n`;
}
