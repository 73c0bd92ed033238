import type { Clock } from '#clock';
import type { Answer } from '#judge';
import { jsonCopy, type Connection, type ListKind, type Step } from '#model';
import type { Hold } from '#server';
import type { AdapterRecorder, Question } from './adapter-recorder.js';
import type { CaseServers } from './case-servers.js';
import { ProbeMaker } from './probes.js';
import type { CaseOptions } from './runner.js';

const FIRST_POLL_MS = 2;
/** Each pause between polls is this part of the time so far. */
const POLL_GROWTH = { virtual: 1, real: 0.25 };
/** When the settle time is over, a walk that is under way may pause this long. */
const LAST_WALK_PAUSE_MS = 10_000;

export interface Time {
  clock: Clock;
  sleep(ms: number): unknown;
  options: CaseOptions;
}

/** Takes a scenario's steps on one connection. */
export class StepRunner {
  readonly notExercised = new Set<string>();
  /** The longest that a change took to show. */
  convergedMs = 0;
  private number = 0;
  private holds: Hold[] = [];
  /** Questions that wait behind a hold. */
  private blocked: ReturnType<AdapterRecorder['start']>[] = [];
  /** The client has had the whole settle time since the last change. */
  private settled = false;
  private listed: Answer | undefined;
  private listedBefore: Answer | undefined;

  constructor(
    private readonly servers: CaseServers,
    private readonly recorder: AdapterRecorder,
    private readonly connection: Connection,
    private readonly lists: ListKind[],
    private readonly time: Time,
  ) {}

  async take(steps: Step[]): Promise<void> {
    const { servers } = this;
    servers.main.onListRequest((list, count) => this.peekAt(list, count));
    if (servers.scripts[0]?.changes) await servers.awaitListener();
    for (const step of steps) {
      this.recorder.check();
      if (servers.judge.isOver) return;
      servers.begin(++this.number);
      this.time.clock.beginStep(this.time.options.confirmMs);
      await this.takeOne(step);
    }
    if (this.holds.length > 0) await this.release();
  }

  private async takeOne(step: Step): Promise<void> {
    const { servers, connection } = this;
    if (step.do === 'release') return this.release();
    if (step.do === 'wait') return this.wait(step.ms);
    const list = step.do === 'call' ? 'tools' : (step.list ?? 'tools');
    if (step.do === 'change') {
      await servers.awaitListener();
      servers.main.change(step);
      this.settled = false;
      return servers.beat();
    }
    if (!this.lists.includes(list) || !servers.main.declares(list)) return;
    if (step.do === 'call') return this.call(step);
    if (step.do === 'hold')
      return void this.holds.push(servers.main.hold({ list, page: step.page }));
    if (step.do === 'page') return this.page(list, step.page);
    if (step.do === 'list') return this.list(list);
    const act =
      step.do === 'refresh'
        ? connection.refresh?.bind(connection)
        : (connection.peek?.bind(connection) ?? connection.peekRemote?.bind(connection));
    if (!act) return;
    if (step.do === 'refresh') this.settled = false;
    await this.ask({ op: step.do, list }, () => act(list));
  }

  /** Waits for the answer, unless it is stuck behind a hold: then the next steps go first. */
  private async ask(question: Question, act: () => unknown): Promise<void> {
    const { recorder, servers } = this;
    if (this.holds.length === 0) return recorder.ask(question, act);
    const asked = recorder.start(question, act);
    this.blocked.push(asked);
    const stuck = Promise.race(this.holds.map((hold) => hold.reached)).then(() => servers.quiet());
    await recorder.await({ ask: asked.ask, answered: Promise.race([asked.answered, stuck]) });
  }

  private async release(): Promise<void> {
    await this.servers.quiet();
    for (const hold of this.holds.splice(0)) hold.release();
    for (const asked of this.blocked.splice(0)) await this.recorder.await(asked);
    await this.servers.quiet();
  }

  private async wait(ms: number | undefined): Promise<void> {
    await this.servers.quiet();
    if (ms === undefined) return;
    await this.time.sleep(ms);
    this.servers.history.push({ type: 'waited', ms });
    this.settled = false;
  }

  private async list(list: ListKind): Promise<void> {
    const { servers } = this;
    await this.ask({ op: 'list', list }, () => this.connection.list(list));
    if (this.holds.length === 0 && servers.judge.isBehind(list)) await this.poll(list);
    if (list === 'tools')
      [this.listedBefore, this.listed] = [this.listed, servers.judge.facts.lastListed(list)];
  }

  /** Asks again until the last change shows or the settle time is over. */
  private async poll(list: ListKind): Promise<void> {
    const { servers, recorder } = this;
    const { history, judge } = servers;
    const { clock, options } = this.time;
    let [elapsed, waited, pause] = [0, 0, 0];
    for (; judge.isBehind(list); pause = Math.max(pause, FIRST_POLL_MS)) {
      const mode = clock.isVirtual ? 'virtual' : 'real';
      const left = options[mode].settleMs - waited;
      if (pause > 0 && (this.settled || left <= 0)) {
        // The last poll may have started a walk; how that ends decides who is at fault.
        await servers.quiet(LAST_WALK_PAUSE_MS);
        history.push({ type: 'settled', list, ms: options.longest.settleMs });
        this.settled = true;
        return;
      }
      // One poll falls on each limit, so that a change just within it is seen in time.
      const untilSlow = options.slowMs - elapsed;
      // Past the first, one falls on the client's own timer too, to tell how long the change took.
      const untilTimer = Math.max(Math.ceil(clock.untilNextTimer), Math.ceil(pause / 16));
      const ms = Math.min(pause, left, untilSlow > 0 ? untilSlow : untilTimer);
      const pagesBefore = judge.facts.pagesRead;
      servers.begin(this.number, true);
      if (ms > 0) await this.time.sleep(ms);
      await servers.quiet(0);
      elapsed += ms;
      // The time that a slow walk takes for its pages is not held against it.
      if (judge.facts.pagesRead === pagesBefore) waited += ms;
      pause = Math.ceil(elapsed * POLL_GROWTH[mode]);
      await recorder.ask({ op: 'list', list, poll: true }, () => this.connection.list(list));
    }
    this.convergedMs = Math.max(this.convergedMs, elapsed);
    if (elapsed > options.slowMs && !judge.isOver)
      history.push({ type: 'slow', list, ms: elapsed });
  }

  private async page(list: ListKind, number: number): Promise<void> {
    const { connection, servers } = this;
    if (!connection.page) return;
    await servers.quiet();
    const before = servers.history.findLast(
      (event) =>
        event.type === 'page' &&
        event.server === 0 &&
        event.list === list &&
        event.index === number - 2,
    );
    const cursor =
      before?.type === 'page' && typeof before.next === 'string' ? before.next : undefined;
    if (number > 1 && cursor === undefined) return;
    await this.ask({ op: 'page', list }, () => connection.page?.(list, cursor));
  }

  private async call(step: Extract<Step, { do: 'call' }>): Promise<void> {
    const { connection, servers } = this;
    // A run to the full bounds only asks whether the walk ends.
    if (!connection.call || this.time.options.fullBounds) return;
    // Names come from a list, so a scenario that starts with a call gets one first.
    if (!this.listed) await this.list('tools');
    const listed = servers.judge.facts.lastListed('tools');
    if (!listed) return;
    const maker = new ProbeMaker(listed, this.listedBefore, servers.scripts, (reason) =>
      this.notExercised.add(reason),
    );
    for (const probe of maker.probesFor(step)) {
      if (servers.judge.isOver) break;
      servers.begin(this.number);
      servers.arm(probe.result);
      const sent = jsonCopy(probe.arguments) as Record<string, unknown>;
      await this.recorder.ask({ op: 'call', list: 'tools', probe }, () =>
        connection.call?.(probe.name, sent),
      );
    }
    servers.arm(undefined);
  }

  /** Looks at the client as each request arrives: the 1st, 2nd, 4th and so on, to stay linear. */
  private peekAt(list: ListKind, count: number): void {
    if (!this.connection.peek || !this.lists.includes(list) || (count & (count - 1)) !== 0) return;
    // Not from inside the client's own send, where an application could never look.
    void Promise.resolve().then(() =>
      this.recorder.start({ op: 'peek', list, duringWalk: true }, () =>
        this.connection.peek?.(list),
      ),
    );
  }
}
