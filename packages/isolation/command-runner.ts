import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import parseArgs from 'string-argv';
import { controlCase } from '#cases';
import { lostCase, type CaseResult, type CaseRunner, type Patience } from '#driver';
import { UsageError, type History, type ListKind, type Scenario } from '#model';
import { OWN_TREE, describeExit, killTree } from '#process';
import { isFile } from '#report';
import { ServerState, WiredServer } from '#server';
import { wireVerdict } from './wire-verdict.js';

const POLL_MS = 50;
/** On top of the time-out, until the first message: a process may be slow to start. */
const START_MS = 10_000;
/** How long a client is watched while it has a right to wait. */
const WATCH_MS = 1000;

/** Whether the client has a right to wait, because a request of its own got no answer. */
function isOwedAnswer(history: History): boolean {
  return history.some(
    (event) =>
      event.type === 'over-budget' ||
      (event.type === 'failure' && ['silence', 'drop-stream'].includes(event.reason)),
  );
}

/** A client that is started once for each case, with the server's URL as its last argument. */
export function commandRunner(command: string, lists: ListKind[]): CaseRunner {
  const [file = '', ...args] = parseArgs(command);
  let pid: number | undefined;

  async function run(scenario: Scenario, { timeoutMs }: Patience): Promise<CaseResult> {
    // Not `fakeServer`: the command's whole life is one step, with one budget.
    const fake = new WiredServer(new ServerState(scenario, [], 0));
    const { history } = fake;
    const url = await fake.url();
    const subprocess = execa(file, [...args, url], {
      ...OWN_TREE,
      stdio: ['ignore', 'inherit', 'inherit'],
      reject: false,
    });
    pid = subprocess.pid;
    let seen = history.length;
    let leftMs = START_MS + timeoutMs;
    const watch = setInterval(() => {
      if (history.length === seen) leftMs -= POLL_MS;
      else leftMs = isOwedAnswer(history) ? WATCH_MS : timeoutMs;
      seen = history.length;
      if (leftMs < 0) killTree(pid);
    }, POLL_MS);
    const ended = await subprocess;
    clearInterval(watch);
    killTree(pid);
    await fake.close();
    if (pid === undefined)
      throw new UsageError(`${command}: cannot start it: ${ended.originalMessage}`);
    pid = undefined;
    if (leftMs < 0 && !isOwedAnswer(history)) {
      return lostCase('client-hung/other', 'The command neither sent a request nor exited.');
    }
    const refused = ended.exitCode !== 0;
    // A client that always fails would otherwise be excused in every case.
    if (refused && isDeepStrictEqual(scenario, controlCase())) {
      const how = describeExit(ended.exitCode ?? null, ended.signal ?? null);
      throw new UsageError(
        `${command} ${how} in the control case (one item in each list), so there is no verdict.\n` +
          'It gets the URL of a Streamable HTTP server as its last argument.',
      );
    }
    return wireVerdict(history, refused);
  }

  // A report must hold no path, and no argument that could be a credential.
  const name = [file, ...args.filter(isFile)].map((path) => basename(path)).join(' ');
  return {
    client: { name, lists, neighbours: 0, wireOnly: true },
    run,
    stop: async () => killTree(pid),
  };
}
