export { DrivenServer } from './driven-server.js';
export {
  WiredServer,
  fakeServer,
  serveStreams,
  type FakeServer,
  type ToolCall,
} from './fake-server.js';
export { ServerState } from './state.js';
export type { Hold, RequestHold } from './triggers.js';
export type * from './handler-types.js';
export { withContent } from './calls.js';
export { openSession, receive } from './engine.js';
export type { Exchange } from './link.js';
