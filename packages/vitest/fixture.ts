import { test as base, type TestAPI } from 'vitest';
import { fakeServer, type FakeServer, type FakeServerOptions } from '#server';

export interface Fixtures {
  /** Like `fakeServer` of `pagewalk`, and each server is closed when the test ends. */
  fakeServer: (scenario: FakeServerOptions) => FakeServer;
}

/** Vitest's `test`, with the `fakeServer` fixture. */
export const test: TestAPI<Fixtures> = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  fakeServer: async ({}, use) => {
    const servers: FakeServer[] = [];
    await use((scenario) => {
      const server = fakeServer(scenario);
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.close()));
  },
});
