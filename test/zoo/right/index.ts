import { factoryOf, type Factory } from '../client/adapter.js';
import { Client } from '../client/client.js';
import { Host } from '../client/host.js';
import { Background, Debouncing, Eager } from './background.js';
import { Caching, PageCaching } from './caching.js';
import { Lazy, Minimal } from './lazy.js';
import { Polling, Transactional } from './restless.js';
import { Retrying } from './retrying.js';
import { Doubting, Racing } from './rewalking.js';
import { Strict } from './strict.js';

/** The plainest and fastest right client. */
export const thin = factoryOf('thin', Client);

/** Clients without a bug. A failing finding on one of them is a false alarm. */
export const rightClients: Factory[] = [
  thin,
  factoryOf('caching', Caching),
  factoryOf('page-caching', PageCaching),
  factoryOf('background', Background),
  factoryOf('debouncing', Debouncing),
  factoryOf('eager', Eager),
  factoryOf('retrying', Retrying),
  factoryOf('renaming-host', Host),
  factoryOf('lazy', Lazy),
  factoryOf('minimal', Minimal),
  factoryOf('strict', Strict),
  factoryOf('doubting', Doubting),
  factoryOf('racing', Racing),
  factoryOf('polling', Polling),
  factoryOf('transactional', Transactional),
];
