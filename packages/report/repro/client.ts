import { LISTS, MODERN, type Report, type Wire } from '#model';
import { indented, literal, type Code } from './code.js';
import { hasTwins, listsOf, type Plot } from './plot.js';

/** A built-in client, as its name in the report describes it. */
export interface Sdk {
  generation: 'v1' | 'v2';
  package: string;
  version: string | undefined;
  listChanged: boolean;
  modern: boolean;
}

export function sdkOf({ name, revision }: Report['client']): Sdk | undefined {
  const pattern = /^sdk(-v2)?(?: (\d[\w.+-]*))?(?: \((modern|listChanged|modern, listChanged)\))?$/;
  const [matched, v2, version, options = ''] = pattern.exec(name) ?? [];
  if (!matched) return undefined;
  return {
    generation: v2 ? 'v2' : 'v1',
    package: v2 ? '@modelcontextprotocol/client' : '@modelcontextprotocol/sdk',
    version,
    listChanged: options.includes('listChanged'),
    modern: options.includes('modern') || revision === MODERN,
  };
}

const TRANSPORTS: Record<Wire, string> = {
  memory: 'server.transport()',
  http: 'new StreamableHTTPClientTransport(new URL(await server.url()))',
  stdio: 'new StdioClientTransport(await server.stdio())',
};

export function sdkImports(sdk: Sdk, { wire }: Plot): Code {
  const from = (name: string, v1: string, v2 = ''): string =>
    `import { ${name} } from '${sdk.package}${sdk.generation === 'v1' ? `/client/${v1}.js` : v2}';`;
  return [
    from('Client', 'index'),
    wire === 'stdio' && from('StdioClientTransport', 'stdio', '/stdio'),
    wire === 'http' && from('StreamableHTTPClientTransport', 'streamableHttp'),
  ];
}

/** The loop that SDK v1 leaves to its user, with the guards that this scenario calls for. */
function walkCode(plot: Plot, sdk: Sdk): Code {
  const versions = [...plot.versions.values()];
  const restarts = plot.midWalk.length > 0;
  const unbounded = versions.some(({ endless, cyclic }) => endless || cyclic);
  return [
    restarts && [
      'let changes = 0;',
      'const { onmessage } = sdk.transport;',
      'sdk.transport.onmessage = (message, extra) => {',
      "  if (message.method?.endsWith('/list_changed')) changes++;",
      '  onmessage(message, extra);',
      '};',
    ],
    'async function walk(kind) {',
    '  const entries = [];',
    restarts && '  const changesBefore = changes;',
    unbounded && '  let pages = 0;',
    '  let cursor;',
    '  do {',
    unbounded && "    if (++pages > 2000) throw new Error('the list does not end');",
    '    const page = await fetchPage(kind, cursor);',
    restarts && '    if (changes !== changesBefore) return walk(kind);',
    '    entries.push(...page[kind]);',
    '    cursor = page.nextCursor;',
    '  } while (cursor !== undefined);',
    (restarts || versions.some(hasTwins)) &&
      "  if (new Set(entries.map((one) => one.uri ?? one.uriTemplate ?? one.name)).size < entries.length) throw new Error('an item is listed twice');",
    sdk.listChanged && "  if (kind !== 'resourceTemplates') kept.set(kind, entries);",
    '  return entries;',
    '}',
  ];
}

function sdkConnect(plot: Plot, sdk: Sdk, uses: Set<string>): Code {
  const isV1 = sdk.generation === 'v1';
  const lists = listsOf(plot);
  const methods = lists.map((list) => [list, `list${list[0]?.toUpperCase()}${list.slice(1)}`]);
  const method = lists.length > 1 ? 'sdk[methods[kind]]' : `sdk.${methods[0]?.[1]}`;
  const handlers = [...new Set(lists.map((list) => LISTS[list].capability))].map(
    (name) => `${name}: ${isV1 ? `keep('${name}')` : '{ onChanged() {} }'}`,
  );
  const options = [
    sdk.modern && "versionNegotiation: { mode: 'auto' }",
    sdk.listChanged && `listChanged: { ${handlers.join(', ')} }`,
  ].filter(Boolean);
  const queues = isV1 && plot.steps.some((step) => step.do === 'hold');
  const reload = queues ? 'reload' : 'walk';
  const operations: Record<string, string> = isV1
    ? {
        list: sdk.listChanged ? `async (kind) => kept.get(kind) ?? ${reload}(kind)` : reload,
        refresh: reload,
        page: 'fetchPage',
      }
    : {
        list: `async (kind) => (await ${method}())[kind]`,
        refresh: `(kind) => ${method}(undefined, { cacheMode: 'refresh' })`,
        // Without a cursor the list methods walk every page.
        page: `(kind, cursor) => cursor === undefined ? sdk.request({ method: '${LISTS[plot.list].method}' }) : ${method}({ cursor })`,
      };
  operations.call = '(name, args) => sdk.callTool({ name, arguments: args })';
  operations.close = '() => sdk.close()';
  const used = Object.entries(operations).filter(([name]) => uses.has(name));
  return [
    isV1 &&
      sdk.listChanged && [
        'const kept = new Map(); // The application keeps its lists, and the SDK hands it each new one.',
        'const keep = (kind) => ({ onChanged: (_error, entries) => (entries ? kept.set(kind, entries) : kept.delete(kind)) });',
      ],
    `const sdk = new Client({ name: 'repro', version: '1.0.0' }${options.length > 0 ? `, { ${options.join(', ')} }` : ''});`,
    `await sdk.connect(${TRANSPORTS[plot.wire]});`,
    lists.length > 1 && `const methods = ${literal(Object.fromEntries(methods))};`,
    isV1 && [
      `const fetchPage = (kind, cursor) => ${method}(cursor === undefined ? undefined : { cursor });`,
      walkCode(plot, sdk),
    ],
    queues && [
      'let latest; // One walk at a time.',
      'const reload = (kind) => (latest = Promise.allSettled([latest]).then(() => walk(kind)));',
    ],
    'return {',
    used.map(([name, code]) => `  ${name}: ${code},`),
    '};',
  ];
}

const ENDPOINTS: Record<Wire, string> = {
  memory: 'server.transport(), an in-memory transport that fits the SDK',
  http: 'await server.url(), over Streamable HTTP',
  stdio: 'await server.stdio(), which gives { command, args }',
};

const OPERATIONS = {
  list: 'list(kind): the entries that the application would use now; it throws to refuse',
  call: 'call(name, args): calls a tool; it throws to reject the result',
  peek: 'peek(kind): the entries that are visible right now, without waiting',
  refresh: 'refresh(kind): an explicit reload',
  page: 'page(kind, cursor): fetches one page by itself',
  close: 'close(): ends the connection',
};

function placeholder({ wire }: Plot, uses: Set<string>): Code {
  const used = Object.entries(OPERATIONS).filter(([name]) => uses.has(name));
  return [
    `// PUT YOUR CLIENT HERE. Connect it to ${ENDPOINTS[wire]},`,
    '// and return an object with:',
    used.map(([, description]) => `//   ${description}`),
    "stop(2, 'Put your client in connect(), near the top of this file.');",
  ];
}

/** The one function that knows the client. `uses` names the operations that the steps call. */
export function clientCode(plot: Plot, sdk: Sdk | undefined, uses: Set<string>): Code {
  return [
    '// The client under test.',
    'async function connect(server) {',
    indented(sdk ? sdkConnect(plot, sdk, uses) : placeholder(plot, uses)),
    '}',
  ];
}
