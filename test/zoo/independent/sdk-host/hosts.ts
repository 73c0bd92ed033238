import type { Options } from 'ajv';
import { joined, single } from './adapters.js';
import { modelSafe, prefixed } from './core/naming.js';
import { PacedWalker } from './core/paced-walker.js';
import { open } from './core/session.js';
import { Walker, type Limits } from './core/walker.js';
import { Breaker } from './managers/breaker.js';
import { LatestWins } from './managers/latest-wins.js';
import { LazyCache } from './managers/lazy-cache.js';
import { Mirror } from './managers/mirror.js';
import { PerTurn } from './managers/per-turn.js';
import { Poller } from './managers/poller.js';
import { Supervisor } from './managers/supervisor.js';

const limits = (
  pages: number,
  items: number,
  restarts: number,
  duplicates: Limits['duplicates'],
): Limits => ({ pages, items, restarts, duplicates });

export const perTurn = (name: string, Reader = Walker) =>
  single(
    name,
    async (server) =>
      new PerTurn(new Reader(await open(server, 45_000), limits(8, 128, 1, 'refuse'))),
    ['tools', 'prompts', 'resources', 'resourceTemplates'],
  );

export const lazy = (name: string, ajv?: Options) =>
  single(name, async (server) => {
    const walker = new Walker(await open(server, 180_000), limits(5_000, 50_000, 2, 'keep-first'));
    return new LazyCache(walker, { checkArguments: true, ajv });
  });

export const mirror = (name: string, Store = Mirror) =>
  single(name, async (server) =>
    new Store(new Walker(await open(server, 15_000), limits(100, 2_000, 4, 'refuse'))).start(),
  );

export const poller = (name: string, Store = Poller) =>
  single(name, async (server) =>
    new Store(new Walker(await open(server, 30_000), limits(500, 5_000, 3, 'keep-first'))).start(),
  );

export const paced = (name: string, Reader = PacedWalker) =>
  single(
    name,
    async (server) =>
      new LazyCache(new Reader(await open(server, 10_000), limits(1_000, 20_000, 3, 'refuse'))),
  );

export const supervised = (name: string, Member = Supervisor) =>
  joined(name, 1, prefixed, async (server) => new Member(server));

export const guarded = (name: string, Member = Breaker) =>
  joined(
    name,
    2,
    prefixed,
    async (server) =>
      new Member(new Walker(await open(server, 8_000), limits(40, 1_000, 2, 'keep-first'))),
  );

export const preemptive = (name: string, naming = modelSafe()) =>
  joined(
    name,
    2,
    naming,
    async (server) =>
      new LatestWins(new Walker(await open(server, 25_000), limits(1_500, 15_000, 2, 'refuse'))),
  );
