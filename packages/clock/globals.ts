// Stand-ins for Node's timers and clocks. Outside a case each does just what the original does.
import { EventEmitter, on } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import timers from 'node:timers';
import promises from 'node:timers/promises';
import { context } from './context.js';
import { installHooks } from './hooks.js';
import { Timer, type Timeline } from './timeline.js';

/* oxlint-disable typescript/no-explicit-any -- each stand-in takes whatever its original takes */
type StandIn = (this: any, timeline: Timeline, ...args: any[]) => unknown;
type Options = { signal?: AbortSignal; ref?: boolean };

const startTimer =
  (repeats: boolean): StandIn =>
  (timeline, callback, delay, ...args) => {
    if (typeof callback !== 'function')
      throw new TypeError('The "callback" argument must be of type function');
    return new Timer(
      timeline,
      args.length > 0 ? () => callback(...args) : callback,
      delay,
      repeats,
    );
  };

function abortError({ reason }: AbortSignal): Error {
  const error = new Error('The operation was aborted', { cause: reason });
  return Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' });
}

function delay(
  timeline: Timeline,
  ms: number,
  value?: unknown,
  { signal, ref }: Options = {},
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(abortError(signal));
    const onAbort = (): void => {
      timer.close();
      reject(abortError(signal as AbortSignal));
    };
    const onTime = (): void => {
      signal?.removeEventListener('abort', onAbort);
      resolve(value);
    };
    const timer = new Timer(timeline, onTime, ms);
    if (ref === false) timer.unref();
    signal?.addEventListener('abort', onAbort, { once: true });
  });
}

async function* ticks(
  timeline: Timeline,
  ms: number,
  value?: unknown,
  { signal, ref }: Options = {},
): AsyncGenerator {
  const emitter = new EventEmitter();
  const timer = new Timer(timeline, () => emitter.emit('tick'), ms, true);
  if (ref === false) timer.unref();
  try {
    for await (const _tick of on(emitter, 'tick', { signal })) yield value;
  } finally {
    timer.close();
  }
}

function timeoutSignal(timeline: Timeline, ms: number): AbortSignal {
  const controller = new AbortController();
  const abort = (): void =>
    controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  new Timer(timeline, abort, ms).unref();
  return controller.signal;
}

const idleTimers = new WeakMap<Socket, Timer>();

/** The time-out of `node:http`. It fires after a whole period in which no byte has moved. */
function socketTimeout(
  this: Socket,
  timeline: Timeline,
  ms: number,
  listener?: () => void,
): Socket {
  idleTimers.get(this)?.close();
  if (listener) this[ms === 0 ? 'off' : 'once']('timeout', listener);
  if (ms === 0) return this;
  let seen = -1;
  const check = (): void => {
    const moved = this.bytesRead + this.bytesWritten;
    if (this.destroyed) return;
    if (moved === seen) return void this.emit('timeout');
    seen = moved;
    timer.refresh();
  };
  const timer = new Timer(timeline, check, ms / 2).unref();
  idleTimers.set(this, timer);
  return this;
}

const nanoseconds = (timeline: Timeline): bigint => BigInt(Math.round(timeline.elapsed() * 1e6));

function hrtime(timeline: Timeline, [seconds = 0, nanos = 0]: number[] = []): number[] {
  const since = nanoseconds(timeline) - BigInt(seconds) * 1_000_000_000n - BigInt(nanos);
  return [Number(since / 1_000_000_000n), Number(since % 1_000_000_000n)];
}

function install(): () => void {
  const undo = [installHooks()];
  function replace(owner: any, key: string | symbol, value: unknown): void {
    const before = Object.getOwnPropertyDescriptor(owner, key);
    Object.defineProperty(owner, key, {
      value,
      writable: true,
      configurable: true,
      enumerable: !!before?.enumerable,
    });
    undo.push(() => {
      // A test's fake timers may have come on top. They put ours back, which does no harm.
      if (owner[key] !== value) return;
      if (before) Object.defineProperty(owner, key, before);
      else delete owner[key];
    });
  }
  /** A clock stays ahead of the real one after its release. A timer is then a real one. */
  function patch(owner: any, key: string, standIn: StandIn, isClock = false): void {
    const apply = (original: any, self: unknown, args: unknown[]): unknown => {
      const timeline = context.getStore()?.timeline;
      const applies = timeline && (isClock || timeline.isVirtual);
      return applies ? standIn.call(self, timeline, ...args) : Reflect.apply(original, self, args);
    };
    replace(owner, key, new Proxy(owner[key], { apply }));
  }
  function patchClear(owner: any, key: string): void {
    const apply = (original: any, self: unknown, [given]: unknown[]): unknown => {
      const timer = typeof given === 'object' ? given : Timer.byId.get(Number(given));
      return timer instanceof Timer ? void timer.close() : Reflect.apply(original, self, [given]);
    };
    replace(owner, key, new Proxy(owner[key], { apply }));
  }

  for (const owner of [globalThis, timers]) {
    patch(owner, 'setTimeout', startTimer(false));
    patch(owner, 'setInterval', startTimer(true));
    patchClear(owner, 'clearTimeout');
    patchClear(owner, 'clearInterval');
  }
  patch(promises, 'setTimeout', delay);
  patch(promises, 'setInterval', ticks);
  patch(promises.scheduler, 'wait', (timeline, ms, options) =>
    delay(timeline, ms, undefined, options),
  );
  patch(AbortSignal, 'timeout', timeoutSignal);
  patch(Socket.prototype, 'setTimeout', socketTimeout);
  patch(performance, 'now', (timeline) => timeline.elapsed(), true);
  patch(process.hrtime, 'bigint', nanoseconds, true);
  patch(process, 'hrtime', hrtime, true);
  patch(Date, 'now', (timeline) => timeline.date(), true);
  const construct = (original: DateConstructor, args: unknown[], target: any): object => {
    const timeline = args.length === 0 ? context.getStore()?.timeline : undefined;
    return Reflect.construct(original, timeline ? [timeline.date()] : args, target) as object;
  };
  replace(globalThis, 'Date', new Proxy(Date, { construct }));
  replace(Date.prototype, 'constructor', Date);
  syncBuiltinESMExports();

  return () => {
    for (const step of undo.toReversed()) step();
    syncBuiltinESMExports();
  };
}

let users = 0;
let uninstall: (() => void) | undefined;

/** Puts the stand-ins in place until every caller has called the returned function once. */
export function installClock(): () => void {
  if (users++ === 0) uninstall = install();
  return () => {
    if (--users === 0) uninstall?.();
  };
}
