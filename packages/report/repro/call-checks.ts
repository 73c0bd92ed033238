import { headerParameters, type Item, type Subject } from '#model';
import { faultIf, type Check } from './check.js';
import { literal } from './code.js';
import { excusesRefusal, itemsIn, versionsIn, type Plot } from './plot.js';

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
  if (!keepsOld && excusesRefusal(plot)) {
    plot.refuse(
      'a reload may fail, and the report does not say which version of the tool it judged',
    );
  }
  const marker = items.at(keepsOld ? -2 : -1)?.marker;
  if (marker === undefined) plot.refuse('the versions of its tool carry no marker');
  // A page served since that list may have brought another version.
  return `entry?.description?.includes(${literal(marker)}) && requests === listedAt`;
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

function invalidHeader(plot: Plot): Check {
  const items = versionsIn(plot, 'tools').flatMap(itemsIn);
  const unfit = items.filter((item) => !headerParameters(item.definition));
  const isListed = `entries.some((entry) => ${literal(unfit.map((item) => item.definition))}.some((item) => isEntryOf(entry, item)))`;
  return { onList: faultIf(isListed, 'a tool with an invalid x-mcp-header is listed.') };
}

function metadataLost(plot: Plot): Check {
  if (plot.cause === 'invalid-header') return invalidHeader(plot);
  if (plot.cause === 'task') {
    return onCall('calls.some((call) => !call.task)', 'a task-only tool was called plainly.')(plot);
  }
  const { items, arguments: args } = callOf(plot);
  const headers = (headerParameters(items.at(-1)?.definition ?? {}) ?? [])
    .filter(({ path }) => path.reduce<unknown>((at, key) => Object(at)[key], args) !== undefined)
    .map(({ header }) => `mcp-param-${header.toLowerCase()}`);
  if (plot.wire !== 'http' || headers.length === 0) plot.refuse('it shows no header to look for');
  const lacksHeader = `calls.some((call) => ${literal(headers)}.some((name) => !(name in call.headers)))`;
  return onCall(lacksHeader, 'the call lacks an Mcp-Param header.')(plot);
}

export const CALL_CHECKS = {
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
  'unlisted-tool-callable': (plot: Plot): Check => {
    callOf(plot);
    const message = 'a tool outside the list was called and its result accepted.';
    return { afterCall: faultIf('!entry && calls.length > 0 && outcome.ok', message) };
  },
};
