import {
  headerParameters,
  listingsOf,
  needsTask,
  type Item,
  type RuleId,
  type Subject,
} from '#model';
import { literal, type Code } from './code.js';
import { hasTwins, itemsIn, versionsIn, type Plot } from './plot.js';

/**
 * How a file tells that the fault is there, as code for fixed places in it. A check must pass for
 * every legal fix, so where it cannot tell a fault from a legal outcome, it refuses the scenario.
 */
export interface Check {
  state?: Code;
  /** In the server, with `list` and `cursor`; then with `at`; then with `number` and `pages`. */
  onRequest?: Code;
  onCursor?: Code;
  onPage?: Code;
  /** When `connect`, `list` or `refresh` throws, with `error`. */
  onRefusal?: string;
  /** When `list` resolves, with `entries`. */
  onList?: Code;
  /** After the last `list`, once the client has had time to take in a change, with `entries`. */
  settled?: Code;
  /** After each step. */
  afterStep?: Code;
  /** After the call that the finding is about, with `outcome`, `calls` and `entry`. */
  afterCall?: Code;
  atEnd?: Code;
}

const faultIf = (condition: string, message: string): string =>
  `if (${condition}) fault(\`${message}\`);`;

const namesOf = (
  plot: Plot,
  keep = (_version: { endless: boolean; cyclic: boolean }): boolean => true,
): string =>
  `[${versionsIn(plot, plot.list)
    .filter(keep)
    .map(({ name }) => name)
    .join(', ')}]`;

const isFinite = ({ endless, cyclic }: { endless: boolean; cyclic: boolean }): boolean =>
  !endless && !cyclic;

/** Code that holds if `entries` is exactly one version of the list. */
const isWhole = (plot: Plot): string =>
  `${namesOf(plot, isFinite)}.some((pages) => isVersion(entries, '${plot.list}', pages))`;

/** A walk across such a change may rightly have gaps and repeats. */
function refuseMixedWalks(plot: Plot): void {
  if (plot.midWalk.length > 0 && plot.oldCursors === 'live') {
    plot.refuse('the list changes during a walk, and only the judge can tell which mix is legal');
  }
}

/** The items that a right client may leave out. */
function optionalItems(plot: Plot): Item[] {
  const items = versionsIn(plot, plot.list).flatMap(itemsIn);
  const optional = items.filter(
    ({ madeUp, definition }) =>
      !madeUp &&
      (plot.cause === 'bad-schema' || needsTask(definition) || !headerParameters(definition)),
  );
  if (plot.cause === 'bad-schema' && optional.length > 1) {
    plot.refuse('only the judge can tell which of its schemas are sound');
  }
  return optional;
}

function incomplete(plot: Plot): Check {
  refuseMixedWalks(plot);
  const { list, changes, faults } = plot;
  const versions = versionsIn(plot, list);
  const optional = optionalItems(plot).map((item) => item.identity);
  const excused =
    optional.length > 0 ? `.filter((name) => !${literal(optional)}.includes(name))` : '';
  const unending = !versions.every(isFinite);
  const mustThrow = plot.cause === 'endless' || plot.cause === 'cycle-unreported';
  const walked = changes.length > 0 ? 'walked' : `catalog.${list}`;
  const lacks = mustThrow
    ? faultIf(
        `${namesOf(plot, (version) => !isFinite(version))}.includes(${walked})`,
        'list() resolved although the list has no end.',
      )
    : [
        `const missing = missingFrom(entries, '${list}', ${walked})${excused};`,
        faultIf(
          'missing.length > 0',
          'list() resolved without ${JSON.stringify(missing.slice(0, 5))}.',
        ),
      ];
  if (changes.length === 0) return { onList: lacks };
  const mayKeepOld = faults.length > 0 || unending || plot.midWalk.length > 0;
  return {
    state: `let walked = catalog.${list}; // The version of the latest walk.`,
    onPage: `if (list === '${list}' && number === 1) walked = pages;`,
    onList: [`if (${isWhole(plot)}) return entries; // Keeping a whole list is fine.`, lacks],
    settled: !mayKeepOld && lacks,
  };
}

function refused(plot: Plot): Check {
  refuseMixedWalks(plot);
  const isIllegal = [...plot.versions.values()].some(
    (version) =>
      !isFinite(version) ||
      hasTwins(version) ||
      version.pages.some(({ next }) => next !== undefined && typeof next !== 'string'),
  );
  if (isIllegal || plot.faults.length > 0 || plot.oldCursors === 'expire') {
    plot.refuse('some refusals in its scenario are legal, and only the judge can tell which');
  }
  return { onRefusal: 'fault(`a legal catalog was refused: ${error.message}`);' };
}

function duplicated(plot: Plot): Check {
  refuseMixedWalks(plot);
  return {
    onList: faultIf(
      'new Set(entries.map(nameOf)).size < entries.length',
      'an item is listed twice.',
    ),
  };
}

function mixed(plot: Plot): Check {
  if (
    plot.cause === 'unordered-notification' ||
    (plot.wire === 'http' && plot.cause === 'ignored-notification')
  ) {
    plot.refuse('it rests on a race between two HTTP streams');
  }
  if (plot.midWalk.some(({ announce }) => announce === false)) refuseMixedWalks(plot);
  const wasTold = plot.cause === 'ignored-notification' ? 'told.size > 0 && ' : '';
  return { onList: faultIf(`${wasTold}!${isWhole(plot)}`, 'the list is no single version.') };
}

function stale(plot: Plot): Check {
  const { list, cause } = plot;
  const current = `catalog.${list}`;
  const mustKnow =
    cause === 'refresh-cached' ||
    cause === 'ttl-expired' ||
    plot.changes.every(({ announce }) => announce === false);
  if (mustKnow && plot.midWalk.length > 0) refuseMixedWalks(plot);
  const excuses = `!failing && ${mustKnow ? '' : `told.has(${current}) && `}`;
  return {
    settled: faultIf(
      `${excuses}!isVersion(entries, '${list}', ${current})`,
      'the list is out of date.',
    ),
  };
}

function unbounded({ finding }: Plot): Check {
  const pages = listingsOf(finding.scenario).flatMap(({ listing }) => listing.pages);
  const { budget = 2500 + 10 * pages.length } = finding.scenario;
  return {
    state: 'const spent = {}; // Requests by step and list.',
    onRequest: [
      'spent[step + list] = (spent[step + list] ?? 0) + 1;',
      faultIf(`spent[step + list] > ${budget}`, `more than ${budget} list requests in one step.`),
    ],
  };
}

function exposed(plot: Plot): Check {
  refuseMixedWalks(plot);
  return {
    state: [
      'let hadList = false;',
      'function checkPeek() {',
      `  const entries = client?.peek('${plot.list}') ?? [];`,
      '  if (entries.length === 0 && !hadList) return;',
      '  hadList = true;',
      `  ${faultIf(`!${isWhole(plot)}`, 'peek() shows something that is no finished walk.')}`,
      '}',
    ],
    onRequest: 'queueMicrotask(checkPeek);',
    afterStep: 'checkPeek();',
  };
}

function altered(plot: Plot): Check {
  return {
    onList: [
      `const served = ${namesOf(plot)}.flatMap((pages) => itemsOf('${plot.list}', pages));`,
      'for (const entry of entries) {',
      '  const items = served.filter((item) => isEntryOf(entry, item));',
      "  for (const field of ['inputSchema', 'outputSchema'].filter((name) => entry[name])) {",
      '    const kept = items.some((item) => isDeepStrictEqual(item[field], JSON.parse(JSON.stringify(entry[field]))));',
      `    ${faultIf('items.length > 0 && !kept', 'the ${field} of ${JSON.stringify(entry.name)} is not the one served.')}`,
      '  }',
      '}',
    ],
  };
}

function callOf(plot: Plot): NonNullable<Subject['call']> & { items: Item[] } {
  const { call } = plot.finding.subject;
  if (!call) return plot.refuse('the report does not say which call shows it');
  const versions = versionsIn(plot, 'tools').map((version) =>
    itemsIn(version).filter((item) => item.identity === call.tool),
  );
  if (versions.some((items) => items.length > 1)) {
    plot.refuse('two tools share a name, and a client may keep either');
  }
  return { ...call, items: versions.flat() };
}

/** A check on one call to a listed tool. */
function onCall(condition: string, message: string): (plot: Plot) => Check {
  return (plot) => {
    callOf(plot);
    return { afterCall: faultIf(`entry && ${condition}`, message) };
  };
}

/** Code that holds if the client has the version of the tool that the verdict on the result is for. */
function hasJudgedVersion(plot: Plot): string {
  const { items } = callOf(plot);
  if (new Set(items.map((item) => item.key)).size <= 1) return 'entry';
  const keepsOld = plot.cause === 'after-failed-refresh';
  const before = plot.steps.slice(
    0,
    plot.steps.findLastIndex((step) => step.do === 'call'),
  );
  if (before.findLast((step) => step.do === 'list' || step.do === 'change')?.do === 'change') {
    // Between a change and the next list, only a result on which both versions agree is judged.
    return keepsOld ? 'entry && failing' : 'entry';
  }
  const marker = items.at(keepsOld ? -2 : -1)?.marker;
  if (marker === undefined) plot.refuse('the versions of its tool carry no marker');
  return `entry?.description?.includes(${literal(marker)})`;
}

function onResult(condition: string, message: string): (plot: Plot) => Check {
  return (plot) => {
    const isPlain = plot.faults.length + plot.changes.length === 0 && callOf(plot).items[0]?.madeUp;
    return {
      afterCall: [
        isPlain && "if (calls.length === 0) stop(2, 'The call never reached the server.');",
        faultIf(`${hasJudgedVersion(plot)} && ${condition}`, message),
      ],
    };
  };
}

function metadataLost(plot: Plot): Check {
  if (plot.cause === 'task') {
    return onCall('calls.some((call) => !call.task)', 'a task-only tool was called plainly.')(plot);
  }
  const { items, arguments: args } = callOf(plot);
  const headers = (headerParameters(items.at(-1)?.definition ?? {}) ?? [])
    .filter(({ path }) => path.reduce<unknown>((at, key) => Object(at)[key], args) !== undefined)
    .map(({ header }) => `mcp-param-${header.toLowerCase()}`);
  if (plot.wire !== 'http' || headers.length === 0) plot.refuse('it shows no header to look for');
  // The SDK may list again and repeat the call, but the first one has already gone out bare.
  const lacksHeader = `calls.some((call) => ${literal(headers)}.some((name) => !(name in call.headers)))`;
  return onCall(lacksHeader, 'the call lacks an Mcp-Param header.')(plot);
}

function storm(plot: Plot): Check {
  const burst = Math.max(...plot.changes.map(({ announce = true }) => Number(announce)));
  const asked = plot.steps.filter((step) => step.do === 'list' || step.do === 'refresh').length;
  return {
    state: 'let walks = 0; // Since the first notification.',
    onRequest: `if (list === '${plot.list}' && cursor === undefined && told.size > 0 && !polling) walks++;`,
    atEnd: [
      'await sleep(1000);',
      faultIf(`walks >= ${burst / 2 + asked}`, `${burst} notifications caused \${walks} walks.`),
    ],
  };
}

function hung(plot: Plot): Check {
  if (plot.cause === 'spinning')
    plot.refuse('a client that blocks the event loop would stop the file too');
  if (plot.faults.some(({ type }) => type === 'silence')) {
    plot.refuse('a page never comes, so some waiting is legal');
  }
  const waits = plot.steps.reduce((sum, step) => sum + ((step.do === 'wait' && step.ms) || 0), 0);
  return {
    state: `setTimeout(() => fault('the client gives no answer.'), ${10_000 + waits});`,
    atEnd: 'await attempt(() => client?.close());',
  };
}

function crashed(plot: Plot): Check {
  if (plot.cause === 'exit') plot.refuse('a client that exits would end the file too');
  return {
    state:
      "process.on('uncaughtException', (error) => fault(`uncaught: ${error?.stack ?? error}`));",
    atEnd: ['await sleep(1000);', 'await attempt(() => client?.close());', 'await sleep(100);'],
  };
}

const CHECKS: Record<RuleId, (plot: Plot) => Check> = {
  'catalog-incomplete': incomplete,
  'catalog-refused': refused,
  'catalog-duplicated': duplicated,
  'catalog-phantom': (plot) => plot.refuse('the entry may come from an earlier connection'),
  'catalog-mixed': mixed,
  'catalog-stale': stale,
  'cursor-altered': () => ({
    onCursor: faultIf('!at', 'the cursor ${JSON.stringify(cursor)} was never issued.'),
  }),
  'walk-unbounded': unbounded,
  'partial-exposed': exposed,
  'definition-altered': altered,
  'invalid-output-accepted': onResult(
    'calls.length > 0 && outcome.ok',
    'a result that breaks the outputSchema was accepted.',
  ),
  'valid-output-rejected': onResult(
    'calls.length > 0 && !outcome.ok',
    'a valid result was rejected: ${outcome.error.message}',
  ),
  'tool-uncallable': onCall('calls.length === 0', 'the call never reached the server.'),
  'call-misrouted': onCall(
    'calls.some((call) => call.name !== subject)',
    'the call reached another tool.',
  ),
  'tool-metadata-lost': metadataLost,
  'invalid-input-sent': onCall('calls.length > 0', 'invalid arguments reached the server.'),
  'unlisted-tool-callable': (plot) => {
    callOf(plot);
    const message = 'a tool outside the list was called and its result accepted.';
    return { afterCall: faultIf('!entry && calls.length > 0 && outcome.ok', message) };
  },
  'relist-storm': storm,
  'client-hung': hung,
  'client-crashed': crashed,
};

export function checkOf(plot: Plot): Check {
  return CHECKS[plot.finding.rule](plot);
}
