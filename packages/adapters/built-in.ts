import { BUILT_IN_CLIENTS, UsageError, type BuiltInName, type ClientUnderTest } from '#model';
import { loadSdk, type SdkLocation } from './load-sdk.js';
import { registryClient } from './registry-client.js';
import { generationsFor, type SdkOptions } from './sdk-connection.js';
import { sdkV1Client } from './sdk-v1.js';
import { sdkV2Client } from './sdk-v2.js';

export type BuiltInOptions = SdkLocation & SdkOptions;

/** A ready adapter over the SDK that the project has installed. */
export async function builtInClient(
  name: BuiltInName,
  options: BuiltInOptions = {},
): Promise<ClientUnderTest> {
  switch (name) {
    case 'sdk':
      return sdkV1Client(await loadSdk('v1', options), options);
    case 'sdk-v2':
      return sdkV2Client(await loadSdk('v2', options), options);
    case 'registry':
      return registryClient(await loadSdk(generationsFor(options.era), options), options);
    default:
      throw new UsageError(
        `no built-in client "${String(name)}"; choose from ${BUILT_IN_CLIENTS.join(', ')}`,
      );
  }
}
