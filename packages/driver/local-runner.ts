import { Clock, installClock, sleep } from '#clock';
import type { Verdict } from '#judge';
import {
  FULLY_OBSERVABLE,
  LIST_KINDS,
  stepsOf,
  type CheckSettings,
  messageOf,
  type ClientUnderTest,
  type Connection,
  type Scenario,
} from '#model';
import { checkConnection } from './adapter-check.js';
import { AdapterRecorder, CASE_OVER } from './adapter-recorder.js';
import { resultOf, type CaseResult } from './case-result.js';
import type { CaseOptions, CaseRunner } from './runner.js';
import { forgetEnvironment, scrub } from './scrub.js';
import { CaseServers } from './case-servers.js';
import { StepRunner } from './step-runner.js';
import { Watchdog } from './watchdog.js';

const DEFAULT_WATCH_MS = 1000;
/** How long a client that is already at fault gets to close. */
const PARTING_MS = 200;
/** After a case the timers that the client left behind run on this long, or this often. */
const AFTERMATH = { ms: 65_000, timers: 50 };

interface LocalOptions extends Pick<CheckSettings, 'wait'> {
  /** Asked before each case. On `false`, the case has a virtual clock and `wait` is not used. */
  hasFakeTimers?: (() => boolean) | undefined;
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
  private readonly servers: CaseServers;
  private readonly recorder: AdapterRecorder;
  private connection: Connection | undefined;
  private steps: StepRunner | undefined;
  private connectError: CaseResult['connectError'];
  private closing = false;
  private firedInCase: number | undefined;

  constructor(
    private readonly client: ClientUnderTest,
    private readonly target: CaseRunner['client'],
    private readonly scenario: Scenario,
    private readonly timeouts: CaseOptions,
    private readonly options: LocalOptions,
    private readonly clock: Clock,
  ) {
    this.servers = new CaseServers(scenario, target.neighbours, clock, timeouts);
    this.servers.history.push({ type: 'client', observable: target.observable });
    const limits = {
      watchMs: watchMsOf(scenario),
      startMs: client.startMs ?? 0,
      advance: options.wait,
    };
    this.recorder = new AdapterRecorder(
      this.servers,
      clock,
      new Watchdog(this.servers, clock, timeouts, limits),
    );
  }

  async run(): Promise<CaseResult> {
    const { servers, recorder, options } = this;
    const onCrash = (event: Event): void =>
      recorder.crash('uncaught-error', (event as Event & { detail: unknown }).detail);
    options.crashes?.addEventListener('crash', onCrash);
    let finished = false;
    let verdict: Verdict;
    let virtual: boolean;
    try {
      await this.clock.run(() => this.play());
      finished = true;
    } catch (error) {
      if (error !== CASE_OVER) throw error;
    } finally {
      recorder.stop();
      // The verdict is on what happened up to here, not on how the client takes the teardown.
      verdict = servers.judge.end();
      virtual = this.clock.isVirtual;
      this.clock.release();
      await servers.close();
      if (!finished)
        await this.abandon(virtual ? Math.min(PARTING_MS, this.timeouts.unseenMs) : PARTING_MS);
      options.crashes?.removeEventListener('crash', onCrash);
    }
    return {
      ...this.result(verdict),
      virtual,
      firedTimers: (this.firedInCase ?? this.clock.fired) > 0,
    };
  }

  private async play(): Promise<void> {
    const { servers, recorder, timeouts, scenario, target, clock } = this;
    clock.beginStep(timeouts.confirmMs);
    const timersBefore = timeouts.lingerMs > 0 ? pendingTimers() : 0;
    const [list = 'tools'] = target.lists;
    const [main, ...neighbours] = servers.endpoints;
    await recorder.ask({ op: 'connect', list }, () =>
      Promise.resolve()
        .then(() => this.client.connect(main as NonNullable<typeof main>, neighbours))
        .then(
          (connection) => this.adopt(checkConnection(connection)),
          (error: unknown) => {
            // A client may also turn down the pinned revision that the handshake answers with.
            const { handshake, logs } = servers.judge.facts;
            const declined = scenario.revision && logs.every((log) => log.requests.length === 0);
            if (!servers.judge.hasEnded)
              this.connectError = {
                message: scrub(messageOf(error)),
                early: !handshake || !!declined,
              };
            throw error;
          },
        ),
    );
    const { connection } = this;
    if (connection) {
      const time = {
        clock,
        sleep: this.options.wait ?? ((ms: number) => clock.sleep(ms)),
        options: timeouts,
      };
      this.steps = new StepRunner(servers, recorder, connection, target.lists, time);
      if (target.observable.steps) await this.steps.take(stepsOf(scenario));
      servers.main.onListRequest(undefined);
      if (servers.judge.isOver) throw CASE_OVER;
      this.closing = true;
      await recorder.ask({ op: 'close', list }, () => connection.close());
    }
    this.firedInCase = clock.fired;
    await this.linger(timersBefore);
  }

  /** Lets the timers that the client left behind run, so that an error of theirs lands on this case. */
  private async linger(timersBefore: number): Promise<void> {
    const { clock, recorder, timeouts } = this;
    clock.beginStep(0);
    const end = clock.now + AFTERMATH.ms;
    for (
      let count = 0;
      clock.isVirtual && count < AFTERMATH.timers && clock.now + clock.untilNextTimer < end;
      count++
    ) {
      await clock.sleep(Math.ceil(clock.untilNextTimer));
      recorder.check();
    }
    for (
      let waited = 0;
      waited < timeouts.lingerMs && (waited === 0 || pendingTimers() > timersBefore);
      waited += 5
    ) {
      await sleep(waited === 0 ? 0 : 5);
      recorder.check();
    }
  }

  /** A connection that arrives after its case was given up still has to be closed. */
  private adopt(connection: Connection): void {
    this.connection = connection;
    if (this.servers.judge.hasEnded) void this.closeQuietly();
  }

  private async closeQuietly(): Promise<void> {
    if (this.closing || !this.connection) return;
    this.closing = true;
    try {
      await this.clock.run(() => this.connection?.close());
    } catch {
      // The case already has its verdict, and the client may well be broken.
    }
  }

  private async abandon(ms: number): Promise<void> {
    const parting = new AbortController();
    await Promise.race([this.closeQuietly(), sleep(ms, parting.signal)]);
    parting.abort();
    await this.client.stop?.();
  }

  private result(verdict: Verdict): CaseResult {
    const { servers, steps, connectError, scenario, target } = this;
    verdict.notExercised.push(...(steps?.notExercised ?? []));
    if (connectError?.early && verdict.violations.every(({ rule }) => rule === 'catalog-refused'))
      return {
        ...resultOf([], { violations: [], exercised: [], notExercised: [], listed: false }),
        connectError,
      };
    const readsNothing = !LIST_KINDS.some((list) => scenario[list] && target.lists.includes(list));
    if (readsNothing && scenario.steps?.length !== 0)
      verdict.skipped = 'the client reads none of its lists';
    const result = { ...resultOf(servers.history, verdict), convergedMs: steps?.convergedMs ?? 0 };
    return connectError ? { ...result, connectError: { ...connectError, early: false } } : result;
  }
}

/** Runs cases against an adapter in this process. */
export function localRunner(client: ClientUnderTest, options: LocalOptions = {}): CaseRunner {
  const target = {
    name: client.name,
    lists: client.lists ?? ['tools'],
    neighbours: client.neighbours ?? 0,
    observable: { ...FULLY_OBSERVABLE, failedServers: !client.gateway, ...client.observable },
  };
  forgetEnvironment();
  let uninstall: (() => void) | undefined;
  return {
    client: target,
    async run(scenario, timeouts) {
      if (client.prepare) await client.prepare();
      const wait = options.hasFakeTimers?.() === false ? undefined : options.wait;
      const ownsTime = !wait && !client.realTime;
      if (ownsTime) uninstall ??= installClock();
      const clock = new Clock(ownsTime);
      // Its clocks stay ahead, since the client may have kept a time from a case before.
      if (timeouts.realTime) clock.release();
      return new CaseRun(client, target, scenario, timeouts, { ...options, wait }, clock).run();
    },
    async stop() {
      uninstall?.();
      uninstall = undefined;
      await client.stop?.();
    },
  };
}
