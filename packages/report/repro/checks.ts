import { headerParameters, listingsOf, needsTask, type Item, type RuleId } from '#model';
import { CALL_CHECKS } from './call-checks.js';
import { faultIf, type Check } from './check.js';
import { literal } from './code.js';
import { excusesRefusal, itemsIn, versionsIn, type Plot, type Version } from './plot.js';

const namesOf = (plot: Plot, keep = (_version: Version): boolean => true): string =>
  `[${versionsIn(plot, plot.list)
    .filter(keep)
    .map(({ name }) => name)
    .join(', ')}]`;

const hasEnd = ({ endless, cyclic }: Version): boolean => !endless && !cyclic;

/** Code that holds if `entries` is exactly one version of the list. */
const isWhole = (plot: Plot): string =>
  `${namesOf(plot, hasEnd)}.some((pages) => isVersion(entries, '${plot.list}', pages))`;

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
  const unending = !versions.every(hasEnd);
  const mustThrow = plot.cause === 'endless' || plot.cause === 'cycle-unreported';
  const walked = changes.length > 0 ? 'walked' : `catalog.${list}`;
  const lacks = mustThrow
    ? faultIf(
        `${namesOf(plot, (version) => !hasEnd(version))}.includes(${walked})`,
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
  if (excusesRefusal(plot)) {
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
  // A client that caches page by page may rightly hold fresh and old pages together.
  const isOld = cause === 'ttl-expired' ? `${isWhole(plot)} && ` : '';
  const excuses = `${isOld}!failing && ${mustKnow ? '' : `told.has(${current}) && `}`;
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
  ...CALL_CHECKS,
  'relist-storm': storm,
  'client-hung': hung,
  'client-crashed': crashed,
};

export function checkOf(plot: Plot): Check {
  return CHECKS[plot.finding.rule](plot);
}
