import { existsSync } from 'node:fs';
import parseArgs from 'string-argv';
import { LISTS, LIST_KINDS, UsageError, parseScenario, type ListKind } from '#model';
import { MAX_FILE_BYTES, renderScenario, safeText, writeTextFile } from '#report';
import { argumentInputs, environmentInputs, headerInputs, urlInputs, type Input } from '#secrets';
import { watchInterrupt } from './interrupt.js';
import { STDOUT, checkOutputs, checkReplacing } from './outputs.js';
import { httpLink, parseHeaders } from './record-http.js';
import type { Link } from './record-link.js';
import { recordLists, type Lists } from './record-lists.js';
import { refuseSecrets } from './record-secrets.js';
import { Session } from './record-session.js';
import { stdioLink } from './record-stdio.js';
import type { RecordOptions } from './record.js';

/** No error repeats the URL or the command: either may hold a credential. */
function targetOf(words: string[], options: RecordOptions): URL | string[] {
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

/** All that the server gets from the user. */
function inputsOf(target: URL | string[], headers: Headers): Input[] {
  if (Array.isArray(target)) return [...argumentInputs(target), ...environmentInputs()];
  // A server on this machine was likely started with the same environment.
  return [...urlInputs(target), ...headerInputs(headers), ...environmentInputs()];
}

function checkOut({ out, force }: RecordOptions): void {
  checkOutputs([{ option: '--out', path: out }], []);
  checkReplacing(out, force);
}

function save(text: string, options: RecordOptions): void {
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) {
    throw new UsageError(`the recording would pass the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  }
  checkOut(options); // again, because the file may have appeared meanwhile
  if (options.out === STDOUT) process.stdout.write(text);
  else writeTextFile(options.out, text);
}

function summaryOf(lists: Lists, missing: ListKind[]): string[] {
  return LIST_KINDS.flatMap((list) => {
    if (missing.includes(list)) return `${list}: left out, the server has no ${LISTS[list].method}`;
    const pages = lists[list]?.pages;
    if (!pages) return [];
    const count = pages.reduce((sum, page) => sum + page.items.length, 0);
    return `${list}: ${count} on ${pages.length} ${pages.length === 1 ? 'page' : 'pages'}`;
  });
}

/** Records a server, and returns the exit code. */
export async function runRecord(words: string[], options: RecordOptions): Promise<number> {
  const target = targetOf(words, options);
  const headers = parseHeaders(options.header ?? []);
  checkOut(options);
  const session = new Session();
  const interrupt = watchInterrupt();
  interrupt.signal.addEventListener('abort', () => session.failed('interrupted'));
  const late = `no end after ${options.timeout} ms; --timeout allows more`;
  const timer = setTimeout(() => session.failed(late), options.timeout);
  let link: Link | undefined;
  try {
    link =
      target instanceof URL ? await httpLink(target, headers, session) : stdioLink(target, session);
    const { revision, capabilities } = await session.open(link, options.era);
    const { lists, missing } = await recordLists(session, capabilities);
    const description = `Recorded from a real server that spoke ${revision}.`;
    refuseSecrets(lists, inputsOf(target, headers), options.allow ?? []);
    save(renderScenario(parseScenario({ description, ...lists }, 'the catalog')), options);
    const lines = summaryOf(lists, missing);
    const where = options.out === STDOUT ? '' : ` in ${safeText(options.out)}`;
    process.stderr.write(`${[`Recorded${where}:`, ...lines].join('\n  ')}\n`);
    return 0;
  } catch (error) {
    if (interrupt.signal.aborted) return interrupt.exitCode();
    throw error;
  } finally {
    clearTimeout(timer);
    await link?.close();
  }
}
