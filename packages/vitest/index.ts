import './matchers.js';

export { test, type Fixtures } from './fixture.js';
export type { PagewalkMatchers } from './matchers.js';
export { testClient, type TestClientOptions } from './test-client.js';
