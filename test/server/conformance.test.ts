import { existsSync, readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listings } from '#cases';
import { LISTS, LIST_KINDS, META, MODERN, REVISIONS, layOut, paged, rpcError } from '#model';
import { nextTurn } from '#clock';
import { fakeServer } from '#server';
import { sdkFixture } from '../sdk-fixture.js';
import { connected, modernMeta } from './raw.js';

const SCHEMAS = new URL('../../../shared/data/mcp-schema/', import.meta.url);

const RESULTS = {
  initialize: 'InitializeResult',
  'server/discover': 'DiscoverResult',
  ping: 'EmptyResult',
  'tools/list': 'ListToolsResult',
  'prompts/list': 'ListPromptsResult',
  'resources/list': 'ListResourcesResult',
  'resources/templates/list': 'ListResourceTemplatesResult',
  'tools/call': 'CallToolResult',
  'prompts/get': 'GetPromptResult',
  'resources/read': 'ReadResourceResult',
};

describe.skipIf(!existsSync(SCHEMAS))('against the official message schemas', () => {
  test.each(REVISIONS)('every message fits %s', async (revision) => {
    const schema = JSON.parse(readFileSync(new URL(`${revision}.json`, SCHEMAS), 'utf8'));
    const ajv = new (schema.$defs ? Ajv2020 : Ajv)({
      strict: false,
      validateFormats: false,
    }).addSchema(schema, 'mcp');
    const seen = new Set();
    const expectFit = (name, value) => {
      const validate = ajv.getSchema(`mcp#/${schema.$defs ? '$defs' : 'definitions'}/${name}`)!;
      expect(validate(value) || validate.errors, `${name}: ${JSON.stringify(value)}`).toBe(true);
      seen.add(name);
    };

    const expectAllFit = (received, methods) => {
      for (const message of received) {
        const { id, method, result } = message;
        expectFit('JSONRPCMessage', message);
        if (result?.resultType === 'input_required') expectFit('InputRequiredResult', result);
        else if (result) expectFit(RESULTS[methods.get(id)], result);
        if (method) expectFit(id === undefined ? 'ServerNotification' : 'ServerRequest', message);
      }
    };

    const play = async (listing) => {
      const fake = fakeServer(Object.fromEntries(LIST_KINDS.map((list) => [list, listing])));
      const { request, received, methods } = await connected(fake, revision);
      for (const list of LIST_KINDS) {
        let cursor;
        do cursor = (await request(LISTS[list].method, { cursor })).result.nextCursor;
        while (cursor !== undefined);
        fake.change({ list, ...listing });
      }
      for (const method of ['tools/call', 'prompts/get']) await request(method, { name: 'tool_a' });
      await request('resources/read', { uri: 'pagewalk://items/tool_a' });
      await request('tools/list', { cursor: 'never issued' });
      await request('ping');
      await nextTurn();
      expectAllFit(received, methods);
    };
    await fc.assert(fc.asyncProperty(listings(), play), { seed: 1, numRuns: 15 });

    const actions = [
      { do: 'progress', progress: 1, total: 2 },
      { do: 'log', level: 'info', data: 'x' },
      { do: 'request', method: 'ping', wait: false },
      { do: 'request', method: 'roots/list', wait: false },
    ] as const;
    const fake = fakeServer({
      instructions: 'Be brief.',
      tools: paged(['a', 'b']),
      prompts: paged(['a']),
      resources: paged([{ name: 'a', uri: 'x://a', mimeType: 'image/png' }]),
      handlers: { a: [() => 'text', rpcError(1, 'No', [1])] },
      promptHandlers: { a: 'text' },
      resourceHandlers: { 'x://a': [() => {}, 'text', Uint8Array.of(1)] },
      onRequest: [{ at: { tool: 'b' }, actions: [...actions] }],
    });
    const { request, received, methods } = await connected(fake, revision);
    for (const method of ['tools/call', 'tools/call', 'prompts/get'])
      await request(method, { name: 'a' });
    for (let read = 0; read < 3; read++) await request('resources/read', { uri: 'x://a' });
    const _meta = {
      progressToken: 1,
      ...(revision === MODERN && { ...modernMeta, [META.logLevel]: 'info' }),
    };
    await request('tools/call', { name: 'b', _meta });
    fake.notify('notifications/tools/list_changed');
    await nextTurn();
    expectAllFit(received, methods);
    expect(seen).toContain(revision === MODERN ? 'InputRequiredResult' : 'ServerRequest');
    expect(seen.size).toBeGreaterThanOrEqual(10);
  });
});

test("a client gets the same answers as from a fixture on the SDK's Server", async () => {
  const answersOf = async (transport) => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(transport);
    const answers: unknown[] = [
      client.getServerCapabilities(),
      client.getServerVersion(),
      await client.ping(),
    ];
    let cursor;
    do {
      const page = await client.listTools({ cursor });
      answers.push(
        page,
        ...(await Promise.all(page.tools.map(({ name }) => client.callTool({ name })))),
      );
      cursor = page.nextCursor;
    } while (cursor !== undefined);
    const failures = [
      client.listTools({ cursor: 'never issued' }),
      client.callTool({ name: 'none' }),
      client.listPrompts(),
    ];
    answers.push(
      ...(await Promise.all(failures.map((failure) => failure.catch((error) => error.code)))),
    );
    await client.close();
    return answers;
  };
  // The fixture finds a page by its cursor alone.
  const distinct = listings().filter(
    ({ pages }) => pages.filter((page) => page.next === 'c1').length < 2,
  );
  const agree = async (listing) => {
    const pages = layOut('tools', listing).map(({ items, next }) => ({
      tools: items.map((item) => item.definition),
      ...(next !== undefined && { nextCursor: next }),
    }));
    expect(await answersOf(fakeServer({ tools: listing }).transport())).toEqual(
      await answersOf(await sdkFixture(pages as any)),
    );
  };
  await fc.assert(fc.asyncProperty(distinct, agree), { seed: 1, numRuns: 40 });
});
