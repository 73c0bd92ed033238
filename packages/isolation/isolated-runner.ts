import { lostCase, type CaseResult, type CaseRunner, type CaseOptions } from '#driver';
import { UsageError, type Scenario } from '#model';
import { settlesWithin } from '#process';
import { allowanceFor } from './allowance.js';
import type { ChildReply } from './child-protocol.js';
import { Child, type ChildOptions, type Loss } from './child.js';
import { labelOf, type ClientSource } from './client-source.js';

/** On top of twice --timeout-ms: some frameworks take many seconds to import. */
const LOAD_MS = 20_000;
/** A client may work on all of a list of 200,000 items in one go. */
const FULL_BOUNDS_MS = 60_000;
const LINGER_MS = 250;

interface IsolationOptions extends ChildOptions {
  timeoutMs?: number | undefined;
  /** Wait after each case for the client's timers, so that a late crash is not missed. */
  lingers: boolean;
  /** Once it is aborted, a child that ends is no finding: the running case rejects. */
  signal?: AbortSignal | undefined;
}

function resultOf(loss: Loss): CaseResult {
  if (loss.type === 'crashed') return lostCase('client-crashed', 'uncaught-error', loss.message);
  if (loss.type === 'exited') {
    return lostCase('client-crashed', 'exit', `The client's process ${loss.how}.`);
  }
  return lostCase(
    'client-hung',
    'spinning',
    'The client did not yield to the event loop within the time-out.',
  );
}

function errorOf(reply: Extract<ChildReply, { type: 'error' }>): Error {
  return reply.usage ? new UsageError(reply.message) : new Error(reply.message);
}

/** Runs each case in a child process, and starts a new one when the client takes it down. */
export class IsolatedRunner implements CaseRunner {
  client!: CaseRunner['client'];
  readonly #source: ClientSource;
  readonly #options: IsolationOptions;
  #child: Child | undefined;
  /** The CPU time of the first case, in which the client loads what it imports lazily. */
  #warmUpMs: number | undefined;
  #stopped: Promise<unknown> = Promise.resolve();

  constructor(source: ClientSource, options: IsolationOptions) {
    this.#source = source;
    this.#options = options;
  }

  /** Loads the client, which sets `client`. */
  async start(): Promise<Child> {
    this.#options.signal?.throwIfAborted();
    const child = new Child(this.#options);
    this.#child = child;
    const limitMs = LOAD_MS + 2 * (this.#options.timeoutMs ?? 0);
    const loading = child.ask({ op: 'load', source: this.#source });
    // A worker has a limit of its own, with a better message.
    const answers = this.#source.kind === 'worker' || (await settlesWithin(loading, limitMs));
    const reply = answers ? await loading : undefined;
    if (reply?.type === 'loaded') {
      this.client ??= reply.client;
      return child;
    }
    await this.stop();
    this.#options.signal?.throwIfAborted();
    if (reply?.type === 'error') throw errorOf(reply);
    const cause =
      reply?.type === 'exited'
        ? `the process ${reply.how} while it was loading`
        : `still loading after ${Math.round(limitMs / 1000)} s; if it needs longer, raise --timeout-ms`;
    throw new UsageError(`${labelOf(this.#source)}: ${cause}`);
  }

  async run(scenario: Scenario, given: CaseOptions): Promise<CaseResult> {
    const lingerMs = Math.max(given.lingerMs, this.#options.lingers ? LINGER_MS : 0);
    const options = { ...given, lingerMs };
    const extraMs = this.#child ? 0 : 2 * (this.#warmUpMs ?? 0);
    const allowanceMs =
      allowanceFor(scenario, options.unseenMs) +
      (options.fullBounds ? FULL_BOUNDS_MS : 0) +
      extraMs;
    const child = this.#child ?? (await this.start());
    const reply = await child.ask({ op: 'run', scenario, options, allowanceMs });
    this.#options.signal?.throwIfAborted();
    if (reply.type === 'error') throw errorOf(reply);
    if (reply.type === 'loaded') throw new Error('The child answered another request.');
    if (reply.type === 'result') {
      this.#warmUpMs ??= reply.cpuMs;
      // Whatever threw may throw again. Without lingering, the driver runs all cases anew anyway.
      const crashed = reply.result.violations.some(({ rule }) => rule === 'client-crashed');
      if (crashed && lingerMs > 0) await this.stop();
      return reply.result;
    }
    await this.stop();
    return resultOf(reply);
  }

  async stop(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    this.#stopped = Promise.all([this.#stopped, child?.stop()]);
    await this.#stopped;
  }
}
