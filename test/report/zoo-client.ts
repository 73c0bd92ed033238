import { faultyClients, rightClients, type Route } from '../zoo/index.js';

/** The first faulty client with this finding's id, or the right client of this name. */
export function zooClient(name: string, route: Partial<Route> = {}) {
  const create =
    faultyClients.find(({ id }) => id === name)?.create ??
    rightClients.find((right) => right().name === name);
  if (!create) throw new Error(`the zoo has no ${name}`);
  return create(route);
}
