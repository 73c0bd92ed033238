import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { worker } from '#adapters';
import { check } from '#kit';
import { ClientExitError, UsageError, paged, type ClientUnderTest } from '#model';
import { fakeServer } from '#server';
import { expectEnded, fixture } from './processes.js';
import { ids } from './verdicts.js';

const SCRIPT = fixture('scripted-worker.mjs');

async function start(...args: string[]) {
  const client = await worker([process.execPath, SCRIPT, ...args]);
  onTestFinished(() => client.stop!());
  return client;
}

async function connect(client: ClientUnderTest, tools = 2) {
  const fake = fakeServer({ tools: paged(tools) });
  onTestFinished(() => fake.close());
  return { fake, connection: await client.connect(fake, []) };
}

const pidsOf = async (connection): Promise<number[]> => (await connection.call('a', {})).pids;

test('offers the operations that the worker names, and sends one request at a time', async () => {
  const client = await worker(`"${process.execPath}" "${SCRIPT}" right call peek`);
  onTestFinished(() => client.stop!());
  expect(client).toMatchObject({ name: 'right', lists: ['tools'], neighbours: 0 });
  const { fake, connection } = await connect(client);
  expect(Object.keys(connection).sort()).toEqual(['call', 'close', 'list', 'peekRemote']);
  const [listed, called, peeked] = await Promise.all([
    connection.list('tools'),
    connection.call!('é😀', { a: 1 }),
    connection.peekRemote!('tools'),
  ]);
  expect(listed).toEqual(fake.definitions());
  expect(peeked).toEqual(listed);
  expect(called).toMatchObject({ request: { op: 'call', name: 'é😀', args: { a: 1 } } });
});

test('passes noise on as its log, without terminal escapes', async () => {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  const { connection } = await connect(await start('noisy'));
  expect(await connection.list('tools')).toHaveLength(2);
  expect(stderr).toHaveBeenCalledWith('\uFFFD[2Jworking\n');
});

test('an error is a plain throw', async () => {
  const { connection } = await connect(await start('throws'));
  await expect(connection.list('tools')).rejects.toEqual(new Error('no luck'));
  await connection.close();
});

test.each([
  ['wrong-id', 'the open request has id 3'],
  ['wrong-key', 'use "value" or "error"'],
  ['wrong-value', 'bad answer to "list"'],
  ['not-json', 'not JSON'],
  ['glued', 'on the same line'],
])('%s is a usage error', async (mode, message) => {
  const { connection } = await connect(await start(mode));
  const listed = connection.list('tools');
  await expect(listed).rejects.toBeInstanceOf(UsageError);
  await expect(listed).rejects.toThrow(message);
});

test.each([
  ['', 'empty'],
  ['no-such-program-anywhere', 'could not start'],
  [[process.execPath, '-e', 'process.exit(4)'], 'exited with code 4'],
])('%j cannot start', async (command, message) => {
  const started = worker(command);
  await expect(started).rejects.toBeInstanceOf(UsageError);
  await expect(started).rejects.toThrow(message);
});

test('a worker that never greets is a usage error', async () => {
  await expect(worker([process.execPath, SCRIPT, 'mute'], { startMs: 50 })).rejects.toThrow(
    'flush',
  );
});

test('no shell reads the command', async () => {
  await expect(
    worker(`"${process.execPath}" "${SCRIPT}" $HOME;x`).then(async (client) => {
      await client.stop!();
      return client.name;
    }),
  ).resolves.toBe('$HOME;x');
});

test('an exit is thrown as such, takes its children along, and the next case starts anew', async () => {
  const client = await start('exit', 'call');
  const { connection } = await connect(client);
  const pids = await pidsOf(connection);
  await expect(connection.list('tools')).rejects.toEqual(
    new ClientExitError('the worker exited with code 3 before it answered "list"'),
  );
  await expectEnded(pids);
  expect(await (await connect(client, 1)).connection.list('tools')).toHaveLength(1);
});

test('stop ends a worker that owes an answer, with its children', async () => {
  const client = await start('hang', 'call');
  const { connection } = await connect(client);
  const pids = await pidsOf(connection);
  const owed = connection.list('tools').catch((error) => error);
  await client.stop!();
  expect(await owed).toEqual(new Error('the worker was stopped'));
  await expectEnded(pids);
  expect(await (await connect(client, 1)).connection.list('tools')).toHaveLength(1);
});

test.each([
  ['is killed', "process.kill(process.pid, 'SIGKILL')"],
  ['forgets to stop it', ''],
])('nothing is left when the caller %s', async (_, ending) => {
  const script = `
    import { writeSync } from 'node:fs';
    import { worker } from 'pagewalk/adapters';
    const client = await worker([process.execPath, ${JSON.stringify(SCRIPT)}, 'right', 'call']);
    const connection = await client.connect({ url: () => '', sse: () => '', stdio: () => ({}) }, []);
    writeSync(1, JSON.stringify((await connection.call('a', {})).pids));
    ${ending}`;
  const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script], {
    reject: false,
  });
  const pids = JSON.parse(stdout);
  expect(pids).toHaveLength(2);
  await expectEnded(pids);
});

test.each([
  ['exit', 'client-crashed/exit'],
  ['hang', 'client-hung/other'],
])('in a run, %s is a finding and the next case still runs', async (mode, id) => {
  const scenarios = [{ tools: paged(2) }, { tools: paged(1) }];
  const report = await check(await start(mode), { scenarios, timeoutMs: 3000 });
  expect(ids(report)).toEqual([id]);
  expect(report.cases).toMatchObject({ pass: 1, fail: 1 });
});

test('in a run, a worker that waits for a page that never comes is not at fault', async () => {
  const faults = [{ type: 'silence' as const, at: { page: 2 }, watchMs: 50 }];
  const scenarios = [{ tools: paged(2), faults }, { tools: paged(2) }];
  const report = await check(await start('right'), { scenarios });
  expect(ids(report)).toEqual([]);
  expect(report.cases.fail).toBe(0);
});
