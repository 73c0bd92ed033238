export { DrivenServer } from './driven-server.js';
export { WiredServer, fakeServer, serveStreams, type FakeServer } from './fake-server.js';
export { ServerState } from './state.js';
export type { Hold } from './triggers.js';
export { withContent } from './calls.js';
export { openSession, receive } from './engine.js';
export type { Exchange } from './link.js';
