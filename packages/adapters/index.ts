export { BUILT_IN_CLIENTS, type BuiltInName } from '#model';
export { builtInClient, type BuiltInOptions } from './built-in.js';
export { gateway, type GatewayOptions } from './gateway.js';
export type { GatewayPlace, GatewayStart, StartGateway } from './gateway-process.js';
export {
  SDK_PACKAGES,
  loadSdk,
  type Generation,
  type LoadedSdk,
  type Sdk,
  type SdkClient,
  type SdkLocation,
} from './load-sdk.js';
export { oneShot } from './one-shot.js';
export {
  paginator,
  type FetchPage,
  type ListAll,
  type PaginatorOptions,
  type RawPage,
} from './paginator.js';
export { registryClient, type RegistryClientOptions } from './registry-client.js';
export type { Era, SdkOptions } from './sdk-connection.js';
export { sdkV1Client } from './sdk-v1.js';
export { sdkV2Client } from './sdk-v2.js';
export type { Upstream } from './upstream.js';
export { worker, type WorkerOptions } from './worker.js';
