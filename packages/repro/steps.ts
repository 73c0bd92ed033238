import { LISTS, RULES, type ListKind, type Step } from '#model';
import type { Assertion } from './assertions.js';
import { literal, type Code } from './code.js';
import { callsOf, refuse, type Recording } from './recording.js';
import { serverName } from './server.js';

/** Long enough for what is under way on any wire, too short for the SDK's debounce of 300 ms. */
const PAUSE = 'await sleep(100);';
const QUIET_MS = 500;

const listOf = (step: Step): ListKind => ('list' in step && step.list) || 'tools';

const faultIf = (condition: string | undefined, error?: string): Code =>
  condition && `if (${condition}) fault(${error ?? ''});`;

/** What the application does with the client, and the assertion. An SDK renames no tool. */
export function stepsCode(recording: Recording, assertion: Assertion, renames: boolean): Code {
  const { finding, steps, servers } = recording;
  const { server: callServer, hasOthers } = callsOf(finding);
  const { list: subject, call } = finding.subject;
  const replies = servers.flatMap((server) => server.replies);
  const changes = replies.some(({ effects }) => effects?.some(([name]) => name === 'change'));
  const isSilent = replies.some(
    ({ result, error, effects, method }) => !result && !error && !effects && method !== 'advance',
  );
  const watches = servers.flatMap(({ script }) => script.faults ?? []).map((one) => one.watchMs);
  const watchMs = Math.max(1000, ...watches.map((ms) => ms ?? 0));
  const isLast = (index: number, test: (step: Step) => boolean): boolean =>
    !steps.slice(index + 1).some(test);
  const tool = literal(call?.tool);
  const name = renames ? 'name' : tool;
  const entry = renames
    ? `entryFor(listed, ${tool}, ${callServer})`
    : `listed.value?.find(({ name }) => name === ${tool})`;
  let isHeld = false;
  let hasListed = false;

  /** A client may wait for ever on a silent server. */
  const awaited = (work: string): string =>
    `await ${isSilent ? `Promise.race([${work}, sleep(${watchMs}).then(() => pass())])` : work};`;
  /** The steps go on while an operation is behind a held page. */
  const run = (work: string): Code => (isHeld ? [`pending.push(${work});`, PAUSE] : awaited(work));

  function load(operation: 'list' | 'refresh', list: string): string {
    const condition =
      assertion.loaded ?? (operation === 'list' && list === subject && assertion.listed);
    return `attempt(() => client.${operation}('${list}'))${condition ? '.then(check)' : ''}`;
  }

  function listStep(list: string, index: number): Code {
    if (list !== subject || isHeld) return run(load('list', list));
    const isFinal = isLast(index, (step) => step.do === 'list' && listOf(step) === list);
    const work = changes
      ? `settle(() => ${load('list', list)}${isFinal && assertion.mustKnow ? ', true' : ''})`
      : load('list', list);
    hasListed = true;
    return [
      `listed = ${awaited(work)}`,
      call && renames && `name = ${entry}?.name ?? name;`,
      changes && isFinal && faultIf(assertion.settled, 'listed.error'),
    ];
  }

  function callStep(step: Step & { do: 'call' }, index: number): Code {
    const first = !hasListed && subject === 'tools' && listStep('tools', index);
    if (!call) return first;
    const isFinal = isLast(index, (later) => later.do === 'call');
    const others = hasOthers &&
      step.tool === undefined && [
        `for (const other of entriesOf(listed)${step.reverse ? '.toReversed()' : ''}) {`,
        `  if (other.name === ${name}) ${isFinal ? 'break' : 'continue'};`,
        '  await attempt(() => client.call(other.name, {}));',
        '}',
      ];
    if (!isFinal) return [first, others, 'await call();'];
    return [
      first,
      others,
      `const entry = ${entry};`,
      'const called = await call();',
      assertion.needsCall &&
        "if (entry && callsIn(called).length === 0) stop(2, 'The call never reached the server.', called.error);",
      faultIf(assertion.called, 'called.error'),
    ];
  }

  function stepCode(step: Step, index: number): Code {
    const list = listOf(step);
    const { method } = LISTS[list];
    switch (step.do) {
      case 'list':
        return listStep(list, index);
      case 'refresh':
        return run(load('refresh', list));
      case 'page': {
        const cursor = step.page > 1 ? `, cursorTo('${method}', ${step.page})` : '';
        return run(`attempt(() => client.page('${list}'${cursor}))`);
      }
      case 'call':
        return callStep(step, index);
      case 'hold':
        isHeld = true;
        return `hold('${method}', ${step.page});`;
      case 'release':
        isHeld = false;
        return ['release();', run('Promise.all([...pending, sleep(100)])')];
      case 'wait':
        return `await sleep(${step.ms ?? QUIET_MS});`;
      case 'change':
        return PAUSE;
      case 'peek':
        return false;
      default:
        return refuse(finding, `a file cannot take the step ${literal(step)}`);
    }
  }

  const { listed, loaded, always, atEnd, watch } = assertion;
  const script = steps.map((step, index) => [
    servers.map(
      ({ advances }, number) => advances.includes(index + 1) && `advance(${serverName(number)});`,
    ),
    stepCode(step, index),
    always && 'check();',
  ]);
  const neighbours = servers.slice(1).map((_, index) => `${serverName(index + 1)}Endpoint`);
  const others = renames ? `, [${neighbours.join(', ')}]` : '';
  const condition = loaded ?? listed;
  const meaning = `FAULT: ${RULES[finding.rule].meaning}`;
  return [
    '// The steps, and the assertion.',
    `const fault = (error = '') => stop(1, ${literal(meaning)}, error);`,
    "process.on('uncaughtException', (error) => stop(2, error?.stack));",
    `let client, listed${call && renames ? `, name = ${tool}` : ''};`,
    call && `const call = () => attempt(() => client.call(${name}, ${literal(call.arguments)}));`,
    steps.some((step) => step.do === 'hold' || step.do === 'release') && 'const pending = [];',
    condition && `const check = (outcome) => (${condition} ? fault(outcome.error) : outcome);`,
    always && [`const check = () => ${always} && fault();`, 'onRequest(check);'],
    watch,
    assertion.meetsAnother && [
      `await attempt(async () => (await connect(earlierEndpoint, [])).list('${subject}'));`,
      'log.length = 0;',
    ],
    `const connected = ${awaited(`attempt(() => connect(serverEndpoint${others}))`)}`,
    loaded &&
      "if (log.some(({ method }) => method.endsWith('/list'))) check({ ...connected, value: [] });",
    'client = connected.value ?? pass(connected.error);',
    changes && 'await sleep(200); // The client may be opening its channel for notifications.',
    script,
    isHeld && stepCode({ do: 'release' }, steps.length),
    (atEnd ?? watch) && 'await sleep(1000);',
    faultIf(atEnd),
    watch && ['await attempt(() => client.close());', PAUSE],
    (atEnd ?? watch) ? "stop(0, 'The fault did not show.');" : 'pass();',
  ];
}
