import { mkdirSync, mkdtempSync, rmSync, symlinkSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { expect, onTestFinished, test } from 'vitest';
import { builtInClient, loadSdk, registryClient, sdkV1Client, sdkV2Client } from '#adapters';
import { UsageError } from '#model';

function emptyProject(): string {
  const folder = mkdtempSync(join(tmpdir(), 'pagewalk prøject '));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test('gives the very classes that the project imports', async () => {
  expect(await loadSdk('v1')).toMatchObject({ generation: 'v1', version: '1.30.0', Client });
  expect((await loadSdk('v2')).Client).toBe(ClientV2);
});

test.each([
  ['sdk-latest', 'v1', '1.32.3'],
  ['client200', 'v2', '2.0.0'],
])('loads the alias %s', async (name, generation, version) => {
  expect(await loadSdk(undefined, { package: name })).toMatchObject({
    generation,
    version,
    StdioClientTransport: expect.any(Function),
    StreamableHTTPClientTransport: expect.any(Function),
  });
});

test("takes the project's copy, also from a folder inside it, and never its own", async () => {
  const project = emptyProject();
  await expect(builtInClient('sdk', { from: project })).rejects.toThrow(
    /@modelcontextprotocol\/sdk is not installed in .*npm install/,
  );
  const scope = join(project, 'node_modules', '@modelcontextprotocol');
  mkdirSync(scope, { recursive: true });
  symlinkSync(realpathSync('node_modules/client200'), join(scope, 'client'), 'junction');
  const client = await builtInClient('registry', { from: join(project, 'src') });
  expect(client.name).toBe('registry over sdk-v2 2.0.0');
});

test('names a client by its version and options', async () => {
  expect((await builtInClient('sdk')).name).toBe('sdk 1.30.0');
  expect((await builtInClient('sdk-v2', { era: 'modern', listChanged: true })).name).toBe(
    'sdk-v2 2.6.0 (modern, listChanged)',
  );
  expect(sdkV1Client({ Client }).name).toBe('sdk');
  expect(sdkV2Client({ Client: ClientV2, version: 'main' }).name).toBe('sdk-v2 main');
});

test.each([
  ['an unknown name', () => builtInClient('sdk3' as never)],
  ['an unknown wire', () => builtInClient('sdk', { wire: 'ws' as never })],
  ['an unknown era', () => builtInClient('sdk-v2', { era: 'new' as never })],
  ['the modern era on v1', () => builtInClient('sdk', { era: 'modern' })],
  ['an alias of the other generation', () => builtInClient('sdk', { package: 'client200' })],
  ['a wire without its transport', async () => sdkV1Client({ Client }, { wire: 'http' })],
  ['a class of the other generation', async () => sdkV2Client({ Client })],
  ['a bare class', async () => sdkV1Client(Client as never)],
  ['listChanged on the registry', async () => registryClient({ Client }, { listChanged: true })],
])('refuses %s', async (_, make) => {
  await expect(make()).rejects.toBeInstanceOf(UsageError);
});

test('refuses an option that the Client never reads', () => {
  // As releases from before an option do: they take what they know, and ignore the rest.
  const older = (Base) =>
    class extends Base {
      constructor(info, options) {
        super(info, { capabilities: options.capabilities });
      }
    } as never;
  const [v1, v2] = [{ Client: older(Client), version: '1.20.0' }, { Client: older(ClientV2) }];
  expect(() => sdkV1Client(v1, { listChanged: true })).toThrow(/sdk 1\.20\.0 has no listChanged/);
  expect(() => sdkV2Client(v2, { listChanged: true })).toThrow(/has no listChanged/);
  expect(() => sdkV2Client(v2, { era: 'modern' })).toThrow(/has no versionNegotiation/);
  expect(() => registryClient(v2, { era: 'modern' })).toThrow(/has no versionNegotiation/);
  expect(sdkV1Client(v1).name).toBe('sdk 1.20.0');

  class Subclass extends Client {
    constructor(info, options) {
      super(info, { ...options, enforceStrictCapabilities: true });
    }
  }
  expect(sdkV1Client({ Client: Subclass }, { listChanged: true }).name).toBe('sdk (listChanged)');
});
