import { existsSync } from 'node:fs';
import parseArgs from 'string-argv';
import { LISTS, LIST_KINDS, UsageError, parseScenario, type ListKind, type Scenario } from '#model';
import { argumentInputs, environmentInputs, headerInputs, urlInputs } from '#secrets';
import { httpLink, parseHeaders } from './http.js';
import { recordList, type Lists } from './lists.js';
import { refuseSecrets } from './secrets.js';
import { Session } from './session.js';
import { stdioLink } from './stdio.js';

export interface RecordingOptions {
  /** Each is `Name: value`. */
  header?: string[];
  /** The sources that definitions may repeat. */
  allow?: string[];
  era?: 'legacy' | 'modern';
  /** In milliseconds, for the whole recording. */
  timeout: number;
}

export interface Recording {
  scenario: Scenario;
  /** The lists that the server declares and does not serve. */
  missing: ListKind[];
}

/** No error repeats the URL or the command: either may hold a credential. */
function targetOf(words: string[], options: RecordingOptions): URL | string[] {
  const [first = ''] = words;
  if (!/^[a-z][a-z\d+.-]+:\/\//i.test(first)) {
    if (options.header) throw new UsageError('--header goes with a URL, not with a command');
    const argv = words.length > 1 || existsSync(first) ? words : parseArgs(first);
    if (!argv[0]) throw new UsageError('the command is empty');
    return argv;
  }
  const url = URL.parse(first);
  if (!url || !/^https?:$/.test(url.protocol)) throw new UsageError('expected an http(s) URL');
  if (words.length > 1) throw new UsageError('a URL takes no further arguments');
  if (url.username || url.password) {
    throw new UsageError('give credentials with --header "Authorization: …", not in the URL');
  }
  return url;
}

/** Records the server at a URL, or the one that a command starts. */
export async function record(
  words: string[],
  options: RecordingOptions,
  signal: AbortSignal,
): Promise<Recording> {
  const target = targetOf(words, options);
  const headers = parseHeaders(options.header ?? []);
  const isUrl = target instanceof URL;
  const session = new Session();
  signal.addEventListener('abort', () => session.failed('interrupted'));
  const link = await (isUrl ? httpLink(target, headers, session) : stdioLink(target, session));
  const late = `no end after ${options.timeout} ms; --timeout allows more`;
  const timer = setTimeout(() => session.failed(late), options.timeout);
  const lists: Lists = {};
  const missing: ListKind[] = [];
  try {
    const capabilities = await session.open(link, options.era);
    for (const kind of LIST_KINDS.filter((list) => capabilities[LISTS[list].capability])) {
      const listing = await recordList(session, kind);
      if (listing) lists[kind] = listing;
      else missing.push(kind);
    }
  } finally {
    clearTimeout(timer);
    await link.close();
  }
  if (Object.keys(lists).length === 0) {
    throw new UsageError('the server offers no tools, prompts or resources');
  }
  const given = isUrl ? [...urlInputs(target), ...headerInputs(headers)] : argumentInputs(target);
  // Also for a URL: a server on this machine was likely started with the same environment.
  refuseSecrets(lists, [...given, ...environmentInputs()], options.allow ?? []);
  const description = `Recorded from a real server that spoke ${session.revision}.`;
  return { scenario: parseScenario({ description, ...lists }, 'the catalog'), missing };
}
