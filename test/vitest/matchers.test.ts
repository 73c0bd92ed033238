import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { describe, expect } from 'vitest';
import { paged } from '#model';
import type { FakeServer } from '#server';
import { test } from '#vitest';

/** SDK 1.30.0 after a correct walk, when it holds the validators of the last page only. */
async function walked(fake: FakeServer) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(fake.transport());
  let page = await client.listTools();
  const { tools } = page;
  while (page.nextCursor !== undefined) {
    page = await client.listTools({ cursor: page.nextCursor });
    tools.push(...page.tools);
  }
  return { tools, call: (name, args) => client.callTool({ name, arguments: args }) };
}

describe('the fixture', () => {
  let earlier: { fake: FakeServer; url: string };

  test.fails('serves a test that then fails', async ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged(1) });
    earlier = { fake, url: await fake.url() };
    throw new Error('on purpose');
  });

  test('has closed the server of that test', () => {
    expect(earlier.url).toMatch(/^http:\/\/127\.0\.0\.1/);
    expect(() => earlier.fake.transport()).toThrow('closed');
  });
});

test('toHaveReceivedCursors names the first request that differs', async ({ fakeServer }) => {
  const fake = fakeServer({ tools: paged(3, { cursors: ['', '\x1b[2J'] }), prompts: paged(1) });
  await walked(fake);
  expect(fake).toHaveReceivedCursors([undefined, '', '\x1b[2J']);
  expect(fake).toHaveReceivedCursors([], 'prompts');
  expect(fake).not.toHaveReceivedCursors([undefined]);
  const failure = (cursors) => () => expect(fake).toHaveReceivedCursors(cursors);
  expect(failure([undefined, undefined])).toThrow('request 2 had ""; expected no cursor');
  expect(failure([undefined, ''])).toThrow('3 had "\\u001b[2J"; expected no further request');
  expect(failure([...fake.cursors(), undefined])).toThrow('request 4 never came');
});

describe('toBeCatalogOf', () => {
  test('takes entries, names, or entries that a host has renamed', async ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged(3), resources: paged(2) });
    const { tools } = await walked(fake);
    expect(tools.toReversed()).toBeCatalogOf(fake);
    expect(tools.map(({ name }) => name)).toBeCatalogOf(fake);
    expect(tools.map((tool) => ({ ...tool, name: `host_${tool.name}` }))).toBeCatalogOf(fake);
    expect(fake.definitions('resources')).toBeCatalogOf(fake, 'resources');
  });

  test('says what is missing, repeated or foreign', ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged(2) });
    expect(() => expect(['tool_1', 'tool_1', 'x']).toBeCatalogOf(fake)).toThrow(
      'the tools list lacks "tool_2"; it repeats "tool_1"; it should not have "x"',
    );
  });

  test('sees a definition that was edited under the same name', ({ fakeServer }) => {
    const tool = (type: string) => ({
      name: 'a',
      inputSchema: { type: 'object' },
      outputSchema: { type },
    });
    const fake = fakeServer({ tools: paged([tool('object')]) });
    const before = fake.definitions();
    fake.change(paged([tool('array')]));
    expect(before).not.toBeCatalogOf(fake);
    expect([{ name: 'a' }]).toBeCatalogOf(fake);
  });
});

describe('toValidateToolsOf', () => {
  test('passes for one page, and shows the eviction on two', async ({ fakeServer }) => {
    const onePage = fakeServer({ tools: paged(2, { size: 2 }) });
    await expect((await walked(onePage)).call).toValidateToolsOf(onePage);

    const fake = fakeServer({ tools: paged(2) });
    const { call } = await walked(fake);
    await expect(expect(call).toValidateToolsOf(fake)).rejects.toMatchObject({
      message: 'results are not validated for "tool_1"',
      actual: ['tool_1: accepted an invalid result', 'tool_2: validated'],
    });
    expect((await call('tool_2', {})).structuredContent).toMatchObject({ tool: 'tool_2' });
  });

  test('gives no credit for rejecting everything, or for not calling', async ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged(1) });
    const { call } = await walked(fake);
    const reject = () => Promise.reject(new Error('no'));
    for (const [faulty, outcome] of [
      [reject, 'tool_1: the call never reached the server: no'],
      [(name, args) => call(name, args).then(reject), 'tool_1: rejected a valid result: no'],
    ]) {
      await expect(expect(faulty).toValidateToolsOf(fake)).rejects.toMatchObject({
        actual: [outcome],
      });
    }
  });

  test('refuses a catalog with nothing to validate', async ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged([{ name: 'a', inputSchema: { type: 'object' } }]) });
    await expect(expect(() => {}).toValidateToolsOf(fake)).rejects.toThrow('no tool has');
  });
});

test('wrong use fails under .not too', ({ fakeServer }) => {
  const fake = fakeServer({ tools: paged(1) });
  expect(() => expect({}).not.toHaveReceivedCursors([])).toThrow('needs a server');
  expect(() => expect(Promise.resolve([])).not.toBeCatalogOf(fake)).toThrow('await');
});

test('toHaveReceivedCall', async ({ fakeServer }) => {
  const fake = fakeServer({ tools: paged(['a', 'b']) });
  const { call } = await walked(fake);
  expect(() => expect(fake).toHaveReceivedCall('a')).toThrow('called no tool');
  await call('a', { query: 'cats' });
  expect(fake).toHaveReceivedCall('a');
  expect(fake).toHaveReceivedCall('a', { query: expect.stringContaining('cat') });
  expect(fake).not.toHaveReceivedCall('a', {});
  expect(() => expect(fake).toHaveReceivedCall('b')).toThrow('called only "a"');
  expect(() => expect(fake).not.toHaveReceivedCall('a')).toThrow('expected no call of "a"');
});
