import type { View } from '#judge';
import {
  LIST_KINDS,
  jsonCopy,
  type Connection,
  type ListKind,
  type Scenario,
  type Step,
} from '#model';
import type { Hold } from '#server';
import type { Asker, Question } from './asker.js';
import { ProbeMaker } from './probes.js';
import type { Stage } from './stage.js';

const FIRST_POLL_MS = 2;
const LONGEST_POLL_MS = 50;

export function stepsOf(scenario: Scenario): Step[] {
  if (scenario.steps) return scenario.steps;
  const lists = LIST_KINDS.filter((list) => scenario[list]);
  return lists.flatMap((list): Step[] =>
    list === 'tools' ? [{ do: 'list' }, { do: 'call' }] : [{ do: 'list', list }],
  );
}

export interface Pacing {
  settleMs: number;
  wait(ms: number): unknown;
}

/** Takes a scenario's steps on one connection. */
export class StepTaker {
  readonly notExercised = new Set<string>();
  /** The longest that a change took to show. */
  convergedMs = 0;
  private number = 0;
  private holds: Hold[] = [];
  /** Questions that wait behind a hold. */
  private blocked: ReturnType<Asker['start']>[] = [];
  /** The client has had the whole settle time since the last change. */
  private settled = false;
  private listed: View | undefined;
  private listedBefore: View | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly asker: Asker,
    private readonly connection: Connection,
    private readonly lists: ListKind[],
    private readonly pacing: Pacing,
  ) {}

  async take(steps: Step[]): Promise<void> {
    const { stage } = this;
    if (this.connection.peek) this.peekDuringWalks();
    if (stage.main.script.changes) await stage.awaitListener();
    for (const step of steps) {
      this.asker.check();
      if (stage.reading.isOver) return;
      stage.begin(++this.number);
      await this.takeOne(step);
    }
    if (this.holds.length > 0) await this.release();
  }

  private async takeOne(step: Step): Promise<void> {
    const { stage, connection } = this;
    if (step.do === 'release') return this.release();
    if (step.do === 'wait') return this.wait(step.ms);
    const list = step.do === 'call' ? 'tools' : (step.list ?? 'tools');
    if (step.do === 'change') {
      await stage.awaitListener();
      stage.main.change(step);
      this.settled = false;
      return stage.beat();
    }
    if (!this.lists.includes(list) || !stage.main.declares(list)) return;
    if (step.do === 'call') return this.call(step);
    if (step.do === 'hold') return void this.holds.push(stage.main.triggers.hold(list, step.page));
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
    const { asker, stage } = this;
    if (this.holds.length === 0) return asker.ask(question, act);
    const asked = asker.start(question, act);
    this.blocked.push(asked);
    const stuck = Promise.race(this.holds.map((hold) => hold.reached)).then(() => stage.quiet());
    await asker.await({ ask: asked.ask, answered: Promise.race([asked.answered, stuck]) });
  }

  private async release(): Promise<void> {
    await this.stage.quiet();
    for (const hold of this.holds.splice(0)) hold.release();
    for (const asked of this.blocked.splice(0)) await this.asker.await(asked);
    await this.stage.quiet();
  }

  private async wait(ms: number | undefined): Promise<void> {
    await this.stage.quiet();
    if (ms === undefined) return;
    await this.pacing.wait(ms);
    this.stage.history.push({ type: 'waited', ms });
    this.settled = false;
  }

  /** Lists, and asks again until the last change shows or the settle time is over. */
  private async list(list: ListKind): Promise<void> {
    const { stage, asker, pacing } = this;
    const act = (): unknown => this.connection.list(list);
    await this.ask({ op: 'list', list }, act);
    let waited = 0;
    let pause = 0;
    while (this.holds.length === 0 && stage.reading.isBehind(list)) {
      if (pause > 0 && (this.settled || waited >= pacing.settleMs)) {
        // The last poll may have started a walk; how that ends decides who is at fault.
        await stage.quiet();
        stage.history.push({ type: 'settled', list });
        this.settled = true;
        waited = 0;
        break;
      }
      stage.begin(this.number, true);
      if (pause > 0) await pacing.wait(pause);
      await stage.quiet();
      waited += pause;
      pause = Math.min(Math.max(2 * pause, FIRST_POLL_MS), LONGEST_POLL_MS);
      await asker.ask({ op: 'list', list, poll: true }, act);
    }
    this.convergedMs = Math.max(this.convergedMs, waited);
    if (list === 'tools')
      [this.listedBefore, this.listed] = [this.listed, stage.reading.listed(list)];
  }

  private async page(list: ListKind, number: number): Promise<void> {
    const { connection, stage } = this;
    if (!connection.page) return;
    await stage.quiet();
    const before = stage.history.findLast(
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
    const { connection, stage } = this;
    if (!connection.call) return;
    // Names come from a list, so a scenario that starts with a call gets one first.
    if (!this.listed) await this.list('tools');
    const view = stage.reading.listed('tools');
    if (!view) return;
    const maker = new ProbeMaker(view, this.listedBefore, stage.scripts, (reason) =>
      this.notExercised.add(reason),
    );
    for (const probe of maker.probesFor(step)) {
      if (stage.reading.isOver) break;
      stage.begin(this.number);
      stage.arm(probe.result);
      const sent = jsonCopy(probe.arguments) as Record<string, unknown>;
      await this.asker.ask({ op: 'call', list: 'tools', probe }, () =>
        connection.call?.(probe.name, sent),
      );
    }
    stage.arm(undefined);
  }

  /** Looks at the client as each request arrives: the 1st, 2nd, 4th and so on, to stay linear. */
  private peekDuringWalks(): void {
    const { main } = this.stage;
    main.onListRequest = (list, count) => {
      if (!this.lists.includes(list) || (count & (count - 1)) !== 0) return;
      // Not from inside the client's own send, where an application could never look.
      void Promise.resolve().then(() =>
        this.asker.start({ op: 'peek', list, duringWalk: true }, () =>
          this.connection.peek?.(list),
        ),
      );
    };
  }
}
