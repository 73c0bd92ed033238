import {
  ERROR_CODES,
  LAST_LEGACY,
  LISTS,
  META,
  needsTask,
  type Change,
  type Fault,
  type JsonObject,
  type ListKind,
} from '#model';
import type { Check } from './check.js';
import { indented, literal, type Code } from './code.js';
import { itemsIn, listsOf, versionsIn, type Plot } from './plot.js';

const NEVER = 'new Promise(() => {})';
const fail = (code: number, message: string): string => `throw ${literal({ code, message })};`;
const EXPIRED = fail(ERROR_CODES.invalidParams, 'Invalid cursor: it has expired');
const EXPIRING = ['expire-cursors', 'expire-session', 'reconnect'];

/** The call that publishes a change. */
export function changeCall(plot: Plot, change: Change): string {
  const { list = 'tools', announce = true } = change;
  return `change('${list}', ${plot.versions.get(change)?.name}, ${Number(announce)});`;
}

function changeFunction({ modern }: Plot): Code {
  return [
    'const listeners = [];',
    'function change(list, pages, notifications) {',
    '  catalog[list] = pages;',
    '  if (notifications === 0) return;',
    "  const capability = list.replace('resourceTemplates', 'resources');",
    "  const message = { jsonrpc: '2.0', method: `notifications/${capability}/list_changed` };",
    modern
      ? [
          '  for (const { link, _meta, filter } of listeners) {',
          '    if (!filter[`${capability}ListChanged`]) continue;',
          '    link.send(...Array(notifications).fill({ ...message, params: { _meta } }));',
        ]
      : [
          '  for (const link of listeners) {',
          '    link.send(...Array(notifications).fill(message));',
        ],
    '    told.add(pages);',
    '  }',
    '}',
  ];
}

function faultCode(fault: Fault, { wire }: Plot): string {
  const expire = 'for (const issued of cursors.values()) issued.expired = true;';
  const hangUp = `return link.close(), ${NEVER};`;
  const status = fault.status ?? 503;
  switch (fault.type) {
    case 'error':
      return fail(fault.code ?? ERROR_CODES.internal, 'The page failed');
    case 'http-status':
      if (wire === 'http') return `return link.refuse(${status}), ${NEVER};`;
      return fail(ERROR_CODES.internal, `The page failed with status ${status}`);
    case 'malformed':
      return `return ${literal(fault.result ?? { [fault.list ?? 'tools']: 'not-a-list' })};`;
    case 'silence':
      return `return ${NEVER};`;
    case 'expire-cursors':
      return `${expire}\n${EXPIRED}`;
    default:
      return EXPIRING.includes(fault.type) ? `${expire}\n${hangUp}` : hangUp;
  }
}

/** The statements by which page requests set off the scenario's changes and faults. */
function triggersOf(plot: Plot): { counters: Code; before: Code; after: Code } {
  const left: Record<string, number> = {};
  const condition = (point: Pick<Fault, 'list' | 'at' | 'times'>, name: string): string => {
    const { list = 'tools', at, times = 1 } = point;
    if (times !== 'always') left[name] = times;
    const parts = [
      listsOf(plot).length > 1 && `list === '${list}'`,
      `number === ${at.page}`,
      at.step !== undefined && `step >= ${at.step}`,
      times !== 'always' && `${plot.changes.length > 0 ? '!polling && ' : ''}left.${name}-- > 0`,
    ];
    return `if (${parts.filter(Boolean).join(' && ')})`;
  };
  const { changes: triggered = [] } = plot.finding.scenario;
  const changes = triggered.map(
    (change, at) =>
      `${at > 0 ? 'else ' : ''}${condition(change, `change${at + 1}`)} ${changeCall(plot, change)}`,
  );
  const faults = plot.faults.map((fault, at) => [
    `${condition(fault, `fault${at + 1}`)} {`,
    indented(faultCode(fault, plot)),
    '}',
  ]);
  const inFlight = triggered[0]?.at.inFlight === true;
  return {
    counters: Object.keys(left).length > 0 && `const left = ${literal(left)}; // Times to go.`,
    before: !inFlight && changes,
    after: [inFlight && changes, faults],
  };
}

function listFunction(plot: Plot, check: Check): Code {
  const { faults, oldCursors, steps } = plot;
  const versions = [...plot.versions.values()];
  const triggers = triggersOf(plot);
  const endless = versions.filter((version) => version.endless).map(({ name }) => name);
  const hasHold = steps.some((step) => step.do === 'hold');
  const expiry = [
    faults.some(({ type }) => EXPIRING.includes(type)) && 'at.expired',
    oldCursors === 'expire' && 'stale',
  ].filter(Boolean);
  const hasCycle = versions.some((version) => version.cyclic);
  const tracksFailures = plot.changes.length > 0;
  const body = [
    check.onRequest,
    'const at = cursor === undefined ? { number: 1 } : cursors.get(JSON.stringify([list, cursor]));',
    check.onCursor,
    `if (!at) ${fail(ERROR_CODES.invalidParams, 'Invalid cursor')}`,
    'const { number } = at;',
    tracksFailures && 'failing = true;',
    triggers.before,
    `const pages = ${oldCursors === 'snapshot' ? 'at.pages ?? ' : ''}catalog[list];`,
    oldCursors === 'expire' && 'const stale = at.pages && at.pages !== pages;',
    triggers.after,
    expiry.length > 0 && `if (${expiry.join(' || ')}) ${EXPIRED}`,
    tracksFailures && 'failing = false;',
    endless.length > 0 &&
      `if ([${endless.join(', ')}].includes(pages)) pages[number - 1] ??= endlessPage(list, number);`,
    `const page = pages[number - 1] ?? { [list]: []${plot.modern ? ", ttlMs: 0, cacheScope: 'private'" : ''} };`,
    hasHold &&
      'await holds.find((one) => one.list === list && one.number === number && !one.used++)?.released;',
    check.onPage,
    hasCycle && [
      `// The cursor of the last page leads back.`,
      `const isLast = number === pages.length${endless.length > 0 ? ` && ![${endless.join(', ')}].includes(pages)` : ''};`,
      'const next = isLast ? pages.slice(0, -1).findLastIndex((one) => one.nextCursor === page.nextCursor) + 2 : number + 1;',
    ],
    `if (page.nextCursor != null) cursors.set(JSON.stringify([list, page.nextCursor]), { number: ${hasCycle ? 'next' : 'number + 1'}${oldCursors === 'live' ? '' : ', pages'} });`,
    'return page;',
  ];
  return [
    'const cursors = new Map(); // Each cursor that was issued, and the page that it leads to.',
    triggers.counters,
    hasHold && 'const holds = [];',
    endless.length > 0 && [
      'const endlessPage = (list, n) => ({',
      "  [list]: [{ name: `endless_${n}`, uri: `repro://${n}`, uriTemplate: `repro://${n}/{id}`, inputSchema: { type: 'object' } }],",
      `  nextCursor: \`endless-\${n}\`,${plot.modern ? " ttlMs: 0, cacheScope: 'private'," : ''}`,
      '});',
    ],
    `async function listPage(list, cursor${faults.length > 0 ? ', link' : ''}) {`,
    indented(body),
    '}',
  ];
}

function capabilitiesOf(plot: Plot): object {
  const declared = listsOf(plot).map((list) => [LISTS[list].capability, { listChanged: true }]);
  const capabilities = plot.finding.scenario.capabilities ?? Object.fromEntries(declared);
  const tools = versionsIn(plot, 'tools').flatMap(itemsIn);
  const hasTasks = plot.revision === LAST_LEGACY && tools.some((one) => needsTask(one.definition));
  return { ...(hasTasks && { tasks: { requests: { tools: { call: {} } } } }), ...capabilities };
}

/** The result that the finding is about, with the text that a server adds to it. */
function resultOf({ finding }: Plot): JsonObject {
  const result = finding.subject.call?.result ?? {};
  const { structuredContent: value } = result;
  const content = value === undefined ? [] : [{ type: 'text', text: JSON.stringify(value) }];
  return { content, ...result };
}

function openingCode(plot: Plot): Code {
  const capabilities = capabilitiesOf(plot);
  const { serverInfo = { name: 'repro', version: '1.0.0' } } = plot.finding.scenario;
  if (!plot.modern) {
    const result = { protocolVersion: plot.revision, capabilities, serverInfo };
    return `if (method === 'initialize') return ${literal(result)};`;
  }
  const result = { supportedVersions: [plot.revision], capabilities, ttlMs: 0 };
  return [
    `if (method === 'server/discover') return ${literal({ ...result, cacheScope: 'private' })};`,
    "if (method === 'subscriptions/listen') {",
    `  const [_meta, filter] = [{ '${META.subscriptionId}': id }, params.notifications];`,
    plot.changes.length > 0 && '  listeners.push({ link, _meta, filter });',
    "  link.send({ jsonrpc: '2.0', method: 'notifications/subscriptions/acknowledged', params: { _meta, notifications: filter } });",
    `  return ${NEVER};`,
    '}',
  ];
}

/** The server, as far as this finding needs one. */
export function serverCode(plot: Plot, check: Check): Code {
  const { changes, faults, modern, wire } = plot;
  const listCase = (list: ListKind): string =>
    `if (method === '${LISTS[list].method}') return listPage('${list}', params.cursor${faults.length > 0 ? ', link' : ''});`;
  const answer = [
    openingCode(plot),
    "if (method.endsWith('/list')) requests++;",
    listsOf(plot).map(listCase),
    check.afterCall && [
      "if (method === 'tools/call') {",
      `  calls.push(${wire === 'http' ? '{ ...params, headers: link.headers }' : 'params'});`,
      `  return ${literal(resultOf(plot))};`,
      '}',
    ],
    fail(ERROR_CODES.methodNotFound, 'Method not found'),
  ];
  const listens = changes.length > 0 && !modern && wire !== 'http';
  return [
    '// The server.',
    'let requests = 0;',
    check.afterCall && 'const calls = [];',
    changes.length > 0 && [
      'let failing = false; // The latest list request failed.',
      'let polling = false;',
      'const told = new Set(); // The versions that the client was told of.',
      changeFunction(plot),
    ],
    listFunction(plot, check),
    `async function answer({ ${modern ? 'id, ' : ''}method, params = {} }, link) {`,
    indented(answer),
    '}',
    'async function receive(message, link) {',
    listens && "  if (message.method === 'notifications/initialized') listeners.push(link);",
    '  if (message.id === undefined) return;',
    `  const reply = await answer(message, link).then((result) => ({ result${modern ? ": { resultType: 'complete', ...result }" : ''} }), (error) => ({ error }));`,
    "  link.send({ jsonrpc: '2.0', id: message.id, ...reply });",
    '}',
  ];
}
