import {
  LIST_KINDS,
  messageOf,
  type ClientUnderTest,
  type Connection,
  type Scenario,
} from '#model';
import { sleep } from '#server';
import { checkConnection } from './adapter-check.js';
import { Asker, CASE_OVER } from './asker.js';
import { resultOf } from './case-result.js';
import type { CaseResult, CaseRunner, Patience } from './runner.js';
import { forgetEnvironment, scrub } from './scrub.js';
import { Stage } from './stage.js';
import { StepTaker, stepsOf } from './steps.js';

const DEFAULT_WATCH_MS = 1000;
/** How long a client that is already at fault gets to close. */
const PARTING_MS = 200;

export interface LocalOptions {
  /** Lets time pass. Under fake timers, pass the function that advances them. */
  wait?: ((ms: number) => unknown) | undefined;
  /** A `crash` event here, with the error as its `detail`, ends the running case. */
  crashes?: EventTarget | undefined;
}

const pendingTimers = (): number =>
  process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;

function watchMsOf({ faults = [], neighbours = [] }: Scenario): number {
  const all = [...faults, ...neighbours.flatMap((neighbour) => neighbour.faults ?? [])];
  const given = all.flatMap((fault) => fault.watchMs ?? []);
  return given.length > 0 ? Math.max(...given) : DEFAULT_WATCH_MS;
}

/** One case, from connect to verdict. */
class CaseRun {
  private readonly stage: Stage;
  private readonly asker: Asker;
  private connection: Connection | undefined;
  private taker: StepTaker | undefined;
  private connectError: string | undefined;
  private closing = false;

  constructor(
    private readonly client: ClientUnderTest,
    private readonly target: CaseRunner['client'],
    private readonly scenario: Scenario,
    private readonly patience: Patience,
    private readonly options: LocalOptions,
  ) {
    this.stage = new Stage(scenario, target.neighbours);
    if (client.gateway) this.stage.history.push({ type: 'gateway' });
    const limits = {
      timeoutMs: patience.timeoutMs,
      watchMs: watchMsOf(scenario),
      advance: options.wait,
    };
    this.asker = new Asker(this.stage.history, this.stage.reading, limits);
  }

  async run(): Promise<CaseResult> {
    const { stage, asker, options } = this;
    const onCrash = (event: Event): void =>
      asker.crash('uncaught-error', (event as Event & { detail: unknown }).detail);
    options.crashes?.addEventListener('crash', onCrash);
    let finished = false;
    try {
      await this.play();
      finished = true;
    } catch (error) {
      if (error !== CASE_OVER) throw error;
    } finally {
      asker.stop();
      // The verdict is on what happened up to here, not on how the client takes the teardown.
      stage.reading.end();
      await stage.close();
      if (!finished) await this.abandon();
      options.crashes?.removeEventListener('crash', onCrash);
    }
    return this.result();
  }

  private async play(): Promise<void> {
    const { stage, asker, patience, scenario, target } = this;
    const timersBefore = patience.lingerMs > 0 ? pendingTimers() : 0;
    const [list = 'tools'] = target.lists;
    const [main, ...neighbours] = stage.endpoints;
    await asker.ask({ op: 'connect', list }, () =>
      Promise.resolve()
        .then(() => this.client.connect(main as NonNullable<typeof main>, neighbours))
        .then(
          (connection) => this.adopt(checkConnection(connection)),
          (error: unknown) => {
            // A client may also turn down the pinned revision that the handshake answers with.
            const { handshake, logs } = stage.reading.record;
            const declined = scenario.revision && logs.every((log) => log.fetches.length === 0);
            if (!handshake || declined) this.connectError = scrub(messageOf(error));
            throw error;
          },
        ),
    );
    const { connection } = this;
    if (connection) {
      const pacing = { settleMs: patience.settleMs, wait: this.options.wait ?? sleep };
      this.taker = new StepTaker(stage, asker, connection, target.lists, pacing);
      await this.taker.take(stepsOf(scenario));
      stage.main.onListRequest = undefined;
      if (stage.reading.isOver) throw CASE_OVER;
      this.closing = true;
      await asker.ask({ op: 'close', list }, () => connection.close());
    }
    for (
      let waited = 0;
      waited < patience.lingerMs && (waited === 0 || pendingTimers() > timersBefore);
      waited += 5
    ) {
      await sleep(waited === 0 ? 0 : 5);
      asker.check();
    }
  }

  /** A connection that arrives after its case was given up still has to be closed. */
  private adopt(connection: Connection): void {
    this.connection = connection;
    if (this.stage.reading.hasEnded) void this.closeQuietly();
  }

  private async closeQuietly(): Promise<void> {
    if (this.closing || !this.connection) return;
    this.closing = true;
    try {
      await this.connection.close();
    } catch {
      // The case already has its verdict, and the client may well be broken.
    }
  }

  private async abandon(): Promise<void> {
    const parting = new AbortController();
    await Promise.race([this.closeQuietly(), sleep(PARTING_MS, parting.signal)]);
    parting.abort();
    await this.client.stop?.();
  }

  private result(): CaseResult {
    const { stage, taker, connectError, scenario, target } = this;
    const verdict = stage.reading.verdict();
    verdict.notExercised.push(...(taker?.notExercised ?? []));
    if (
      connectError !== undefined &&
      verdict.sightings.every(({ rule }) => rule === 'catalog-refused')
    ) {
      return { sightings: [], exercised: [], notExercised: [], convergedMs: 0, connectError };
    }
    const readsNothing = !LIST_KINDS.some((list) => scenario[list] && target.lists.includes(list));
    if (readsNothing && scenario.steps?.length !== 0)
      verdict.skipped ??= 'the client reads none of its lists';
    return resultOf(stage.history, verdict, taker?.convergedMs);
  }
}

/** Runs cases against an adapter in this process. */
export function localRunner(client: ClientUnderTest, options: LocalOptions = {}): CaseRunner {
  const target = {
    name: client.name,
    lists: client.lists ?? ['tools'],
    neighbours: client.neighbours ?? 0,
  };
  forgetEnvironment();
  return {
    client: target,
    async run(scenario, patience) {
      if (client.prepare) await client.prepare();
      return new CaseRun(client, target, scenario, patience, options).run();
    },
    stop: async () => client.stop?.(),
  };
}
