export { Clock } from './clock.js';
export { outside } from './context.js';
export { installClock } from './globals.js';
export { every, nextTurn, realNow, sleep } from './real-time.js';
