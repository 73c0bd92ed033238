import type { ClientUnderTest } from '#kit';
import * as hosts from './hosts.js';

export const rightClients: { name: string; create: () => ClientUnderTest }[] = Object.entries(
  hosts,
).map(([name, build]) => ({ name, create: () => build(name) }));

export { bugs } from './bugs.js';
