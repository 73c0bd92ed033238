import { LIST_KINDS, UsageError, type ClientUnderTest } from '#model';
import type { RegistryOptions } from '#registry';
import type { Sdk } from './load-sdk.js';
import {
  checkSdkOptions,
  connectOver,
  newClient,
  sdkName,
  type SdkOptions,
} from './sdk-connection.js';

export interface RegistryClientOptions extends SdkOptions {
  registry?: RegistryOptions | undefined;
}

/** The reference registry over SDK v1 or v2. */
export function registryClient(sdk: Sdk, options: RegistryClientOptions = {}): ClientUnderTest {
  checkSdkOptions(sdk, options);
  if (options.listChanged) {
    throw new UsageError('the registry follows list_changed by itself; leave listChanged out');
  }
  return {
    name: `registry over ${sdkName(sdk, options)}`,
    lists: [...LIST_KINDS],
    async connect(server) {
      const { Registry } = await import('#registry');
      const client = newClient(sdk, options.era);
      await connectOver(sdk, client, server, options.wire);
      const registry = new Registry(client, {
        sdk: sdkName(sdk, {}),
        // Scenarios serve unusable tools on purpose.
        onExcluded() {},
        ...options.registry,
      });
      return {
        list: (kind) => registry.list(kind),
        peek: (kind) => registry.peek(kind),
        refresh: (kind) => registry.refresh(kind),
        page: (kind, cursor) => registry.page(kind, cursor),
        call: (name, args) => registry.call(name, args),
        async close() {
          await client.close();
          await registry.close();
        },
      };
    },
  };
}
