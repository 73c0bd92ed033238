import { LISTS, LIST_KINDS, MODERN, type ListKind, type Report } from '#model';
import { lines, literal, type Code } from './code.js';
import type { Recording } from './recording.js';
import { wireCode } from './wires.js';

/** A built-in client, as its name in the report describes it. */
export interface Sdk {
  isV1: boolean;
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
    isV1: !v2,
    package: v2 ? '@modelcontextprotocol/client' : '@modelcontextprotocol/sdk',
    version,
    listChanged: options.includes('listChanged'),
    modern: options.includes('modern') || revision === MODERN,
  };
}

export function sdkImports(sdk: Sdk, { wire }: Report['client']): Code {
  const all = [{ name: 'Client', v1: '/client/index.js', v2: '' }, wireCode(wire).imports];
  return all.map(
    (one) => one && `import { ${one.name} } from '${sdk.package}${sdk.isV1 ? one.v1 : one.v2}';`,
  );
}

const OPERATIONS = {
  list: 'list(kind): the entries that the application would use now; it throws to refuse',
  call: 'call(name, args): calls a tool; it throws to reject the result',
  peek: 'peek(kind): the entries that are visible right now, without waiting',
  refresh: 'refresh(kind): an explicit reload',
  page: 'page(kind, cursor): fetches one page by itself',
  close: 'close(): ends the connection',
};

/** The entries of a table whose operation the steps call. */
const usedIn = (steps: string, table: Record<string, string>): [string, string][] =>
  Object.entries(table).filter(([name]) => steps.includes(`client.${name}(`));

/** The body of `connect` for any other client. */
function placeholder({ client, servers }: Recording, steps: string): Code {
  return [
    `// PUT YOUR CLIENT HERE. Connect it to ${wireCode(client.wire).description},`,
    `// ${servers.length > 1 ? 'and likewise to each of the neighbours, ' : ''}and return an object with:`,
    ...usedIn(steps, OPERATIONS).map(([, description]) => `//   ${description}`),
    "stop(2, 'Put your client in connect(), near the top of this file.');",
  ];
}

/** The body of `connect` for an SDK. A plain server needs no more than a plain loop. */
function sdkConnect({ client, script, isPlain }: Recording, sdk: Sdk, steps: string): Code {
  const lists = LIST_KINDS.filter((list) => script[list]);
  const byKind = (nameOf: (list: ListKind) => string): string =>
    `${literal(Object.fromEntries(lists.map((list) => [list, nameOf(list)])))}[kind]`;
  const methodOf = (list: ListKind): string => `list${list[0]?.toUpperCase()}${list.slice(1)}`;
  const method =
    lists.length === 1 ? `sdk.${methodOf(lists[0] as ListKind)}` : `sdk[${byKind(methodOf)}]`;
  const handlers = [...new Set(lists.map((list) => LISTS[list].capability))].map(
    (name) => `${name}: ${sdk.isV1 ? `keep('${name}')` : '{ onChanged() {} }'}`,
  );
  const options = [
    sdk.modern && "versionNegotiation: { mode: 'auto' }",
    sdk.listChanged && `listChanged: { ${handlers.join(', ')} }`,
  ].filter(Boolean);
  const reloads = sdk.isV1 && (sdk.listChanged || !isPlain);
  const reload = reloads ? 'reload' : '(kind) => listAll(fetchPage, kind)';
  const v1 = {
    list: sdk.listChanged ? '(kind) => kept.get(kind) ?? reload(kind)' : reload,
    refresh: reload,
    page: 'fetchPage',
  };
  const v2 = {
    list: `async (kind) => (await ${method}())[kind]`,
    refresh: `(kind) => ${method}(undefined, { cacheMode: 'refresh' })`,
    // Without a cursor the list methods walk every page.
    page: `(kind, cursor) => cursor === undefined ? sdk.request({ method: ${byKind((list) => LISTS[list].method)} }) : ${method}({ cursor })`,
  };
  const operations = {
    ...(sdk.isV1 ? v1 : v2),
    call: '(name, args) => sdk.callTool({ name, arguments: args })',
    close: '() => sdk.close()',
  };
  return [
    `const sdk = new Client({ name: 'repro', version: '1.0.0' }${options.length > 0 ? `, { ${options.join(', ')} }` : ''});`,
    `await sdk.connect(${wireCode(client.wire).transport});`,
    sdk.isV1 &&
      `const fetchPage = (kind, cursor) => ${method}(cursor === undefined ? undefined : { cursor });`,
    reloads && 'const reload = reloader(sdk.transport, fetchPage);',
    'return {',
    ...usedIn(steps, operations).map(([name, code]) => `  ${name}: ${code},`),
    '};',
  ];
}

/** The one function that knows the client. It offers the operations that `steps` call. */
export function clientCode(recording: Recording, sdk: Sdk | undefined, steps: string): Code {
  const body = sdk ? sdkConnect(recording, sdk, steps) : placeholder(recording, steps);
  const head = `async function connect(${sdk ? 'server' : 'server, neighbours'}) {`;
  return ['// The client under test.', head, lines(body).replace(/^/gm, '  '), '}'];
}
