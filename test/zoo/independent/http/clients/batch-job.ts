import { mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { ClientUnderTest } from '#kit';
import {
  callTool,
  createCell,
  createLink,
  ignore,
  merge,
  nodeWire,
  openModern,
  pages,
  retry,
  type Entry,
} from '../core.js';

const save = async (file: string, value: unknown) =>
  writeFile(file, await promisify(gzip)(JSON.stringify(value)));
const restore = async (file: string) =>
  JSON.parse(String(await promisify(gunzip)(await readFile(file))));
const spooled = async (folder: string) =>
  (await readdir(folder))
    .filter((name) => name.startsWith('page-'))
    .sort()
    .map((name) => join(folder, name));
async function* replay(folder: string) {
  for (const file of await spooled(folder)) yield await restore(file);
}
const clearSpool = async (folder: string) => {
  await Promise.all((await spooled(folder)).map((file) => rm(file)));
};

/** Spools pages to disk and merges them into one cache file, which serves until `ttlMs` ends. It does not subscribe. */
export const batchJob = (beforeWalk = clearSpool): ClientUnderTest => ({
  name: 'batch job (2026-07-28, node:http)',
  async connect(server) {
    const link = createLink(openModern, nodeWire(await server.url(), 90_000));
    await link.session();
    const folder = await mkdtemp(join(tmpdir(), 'heron-'));
    const file = join(folder, 'tools.json.gz');
    const download = async () => {
      await beforeWalk(folder);
      let count = 0;
      for await (const page of pages(await link.session(), 'tools', {
        maxPages: 200,
        maxItems: 50_000,
      })) {
        await save(join(folder, `page-${String(++count).padStart(3, '0')}`), page);
      }
      const { entries, expiresAt } = await merge(replay(folder), 'tools', true);
      await save(`${file}.new`, entries);
      await rename(`${file}.new`, file);
      return { expiresAt };
    };
    const cache = createCell(
      () => retry({ attempts: 3, baseMs: 4000 }, link.signal, download),
      ({ expiresAt }) => Date.now() < expiresAt,
    );
    const read = (): Promise<Entry[]> => restore(file);
    return {
      list: () => cache.get().then(read),
      refresh: async () => {
        await cache.reload();
      },
      call: async (name, args) => callTool(link, await cache.lastOrLoad().then(read), name, args),
      async close() {
        await link.close();
        await cache.pending()?.catch(ignore);
        await rm(folder, { recursive: true, force: true });
      },
    };
  },
});
