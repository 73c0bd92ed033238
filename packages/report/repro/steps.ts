import type { ListKind, Step } from '#model';
import type { Check } from './check.js';
import { indented, literal, type Code } from './code.js';
import { isHeldAt, type Plot } from './plot.js';
import { changeCall } from './server.js';

/** Long enough for a client that debounces notifications, as the SDK does for 300 ms. */
const SETTLE_MS = 2000;
const POLL_MS = 50;
const QUIET_MS = 500;
const HELD_MS = 100;
const WIRE_MS = 100;

/** Faults that depend on which other tools were called before. */
const ORDER_MATTERS = ['shared-id', 'many-tools', 'wrong-validator', 'odd-name', 'other'];

function listFunction(plot: Plot, check: Check): Code {
  const countsRequests = check.afterCall && plot.changes.length > 0;
  const hasOtherLists = [...plot.versions.values()].some(({ list }) => list !== plot.list);
  return [
    check.afterCall && 'let listed = [];',
    countsRequests && 'let listedAt;',
    'async function list(kind) {',
    indented(
      'const { ok, value: entries, error } = await attempt(() => client.list(kind));',
      check.onRefusal && ['if (!ok) {', indented(check.onRefusal), '}'],
      !check.onRefusal && 'if (!ok) return console.log(`list() threw: ${error.message}`);',
      hasOtherLists && `if (kind !== '${plot.list}') return entries;`,
      check.afterCall && 'listed = entries;',
      countsRequests && 'listedAt = requests;',
      check.onList,
      'return entries;',
    ),
    '}',
    plot.changes.length > 0 && [
      '// Lists, and asks again while the client may still be taking in a change.',
      'async function settle(kind) {',
      '  let entries = await list(kind);',
      '  polling = true;',
      `  for (let waited = 0; waited < ${SETTLE_MS}; waited += ${POLL_MS}) {`,
      '    if (!entries || failing || isVersion(entries, kind, catalog[kind])) break;',
      `    await sleep(${POLL_MS});`,
      '    entries = await list(kind);',
      '  }',
      '  polling = false;',
      '  return entries;',
      '}',
    ],
  ];
}

function callStep(plot: Plot, step: Step & { do: 'call' }, isLast: boolean, check: Check): Code {
  const { call } = plot.finding.subject;
  const others = step.tool === undefined && ORDER_MATTERS.includes(plot.cause);
  const order = step.reverse ? 'listed.toReversed()' : 'listed';
  const send = `await attempt(() => client.call(entry?.name ?? subject, ${literal(call?.arguments)}))`;
  const warmUp = others && [
    `for (const other of ${order}) {`,
    isLast && '  if (nameOf(other) === subject) break;',
    '  await attempt(() => client.call(other.name, {}));',
    '}',
  ];
  const find = 'entry = listed.find((one) => nameOf(one) === subject);';
  if (!isLast) return [warmUp, find, `${send};`];
  return [warmUp, find, 'calls.length = 0;', `const outcome = ${send};`, check.afterCall];
}

function stepCode(plot: Plot, step: Step, index: number, check: Check): Code {
  const { steps, faults, changes } = plot;
  const isLast = (test: (later: Step) => boolean): boolean => !steps.slice(index + 1).some(test);
  const kind: ListKind = ('list' in step && step.list) || 'tools';
  const silence = faults.find(({ type }) => type === 'silence');
  const isHeld = isHeldAt(steps, index);
  const run = (work: string): string => {
    if (isHeld) return `pending.push(${work}), await sleep(${HELD_MS});`;
    return silence
      ? `await Promise.race([${work}, sleep(${silence.watchMs ?? 1000})]);`
      : `await ${work};`;
  };
  switch (step.do) {
    case 'list': {
      if (changes.length === 0 || isHeld) return run(`list('${kind}')`);
      const isFinal =
        kind === plot.list &&
        isLast((later) => later.do === 'list' && (later.list ?? 'tools') === kind);
      if (!isFinal || !check.settled || silence) return run(`settle('${kind}')`);
      return [
        `const entries = await settle('${kind}');`,
        'if (entries) {',
        indented(check.settled),
        '}',
      ];
    }
    case 'refresh':
      if (!check.onRefusal) return run(`attempt(() => client.refresh('${kind}'))`);
      return run(`client.refresh('${kind}').catch((error) => { ${check.onRefusal} })`);
    case 'page': {
      if (step.page === 1) return run(`attempt(() => client.page('${kind}'))`);
      const cursor = `cursorTo('${kind}', ${step.page})`;
      return `if (${cursor} !== undefined) ${run(`attempt(() => client.page('${kind}', ${cursor}))`)}`;
    }
    case 'call': {
      const listsTools = (one: Step): boolean =>
        one.do === 'call' || (one.do === 'list' && (one.list ?? 'tools') === 'tools');
      const isFinal = isLast((later) => later.do === 'call');
      return [
        !steps.slice(0, index).some(listsTools) && stepCode(plot, { do: 'list' }, index, check),
        check.afterCall && callStep(plot, step, isFinal, check),
      ];
    }
    case 'change':
      return [changeCall(plot, step), `await sleep(${plot.wire === 'memory' ? 0 : WIRE_MS});`];
    case 'hold':
      return `hold('${kind}', ${step.page});`;
    case 'release':
      return 'await release();';
    case 'wait':
      return `await sleep(${step.ms ?? QUIET_MS});`;
    case 'peek':
      return false;
  }
}

const HOLDS = [
  'const pending = [];',
  'function hold(list, number) {',
  '  const held = { list, number, used: 0 };',
  '  held.released = new Promise((resolve) => (held.release = resolve));',
  '  holds.push(held);',
  '}',
  'async function release() {',
  '  for (const held of holds.splice(0)) held.release();',
  `  await Promise.all([...pending, sleep(${HELD_MS})]);`,
  '}',
];

/** What the application does with the client, and the check at the point where the fault showed. */
export function stepsCode(plot: Plot, check: Check): Code {
  const { steps, finding, faults } = plot;
  if (check.afterCall && !steps.some((step) => step.do === 'call')) {
    plot.refuse('no step of its scenario makes the call');
  }
  const triggers = [...faults, ...(finding.scenario.changes ?? [])];
  const countsSteps = finding.rule === 'walk-unbounded' || triggers.some(({ at }) => at.step);
  const hasHold = steps.some((step) => step.do === 'hold' || step.do === 'release');
  const opensChannel = plot.changes.length > 0 && (plot.modern || plot.wire !== 'memory');
  const script = steps.map((step, index) => [
    countsSteps && `step = ${index + 1};`,
    stepCode(plot, step, index, check),
    check.afterStep,
  ]);
  const mayRefuse = check.onRefusal
    ? ['if (!connected.ok) {', '  const { error } = connected;', indented(check.onRefusal), '}']
    : 'if (!connected.ok) stop(0, `connect() threw: ${connected.error.message}`);';
  return [
    '// The steps.',
    countsSteps && 'let step = 0;',
    'let client;',
    check.afterCall && [`const subject = ${literal(finding.subject.call?.tool)};`, 'let entry;'],
    check.state,
    listFunction(plot, check),
    hasHold && HOLDS,
    '',
    'const connected = await attempt(() => connect(server));',
    '// A client may refuse a list while it connects. Any earlier error is no verdict.',
    'if (!connected.ok && requests === 0) stop(2, connected.error.stack);',
    mayRefuse,
    'client = connected.value;',
    opensChannel &&
      `await sleep(${2 * WIRE_MS}); // The client may be opening its channel for notifications.`,
    script,
    hasHold && isHeldAt(steps, steps.length) && 'await release();',
    check.atEnd,
    steps.some((step) => step.do === 'list' || step.do === 'call') &&
      "if (requests === 0) stop(2, 'The client never asked for a list, so nothing was tested.');",
    "stop(0, 'The fault did not show.');",
  ];
}
