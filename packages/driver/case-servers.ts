import { neighboursOf } from '#cases';
import { nextTurn, sleep, type Clock } from '#clock';
import { Judge } from '#judge';
import {
  MODERN,
  type Endpoint,
  type History,
  type JsonObject,
  type LaidOutPage,
  type Scenario,
  type ServerScript,
} from '#model';
import { DrivenServer } from '#server';
import { FULL_BOUNDS } from './bounds.js';
import type { CaseOptions } from './runner.js';
import { toolValues } from './tool-values.js';

/** How long the wire must be still before the client counts as quiet. */
const QUIET_MS = 25;
const MAX_QUIET_ROUNDS = 400;
/** How long a client gets to open its channel for notifications. */
const LISTEN_ROUNDS = 6;

let fetchIsWarm: Promise<unknown> | undefined;

/** The first `fetch` of a process compiles its parser, which is work that a virtual clock cannot see. */
async function warmUpFetch(url: string): Promise<string> {
  fetchIsWarm ??= fetch(new URL('/', url), { headers: { connection: 'close' } })
    .then((reply) => reply.text())
    .catch(() => {});
  await fetchIsWarm;
  return url;
}

/** The servers of one case, and their shared history. */
export class CaseServers {
  readonly history: History = [];
  readonly judge: Judge;
  readonly scripts: ServerScript[];
  readonly main: DrivenServer;
  private readonly all: DrivenServer[];
  private waitedForListener = false;

  constructor(
    scenario: Scenario,
    neighbours: number,
    private readonly clock: Clock,
    options: CaseOptions,
  ) {
    this.judge = new Judge(this.history, options);
    this.scripts = [scenario, ...neighboursOf(scenario, neighbours)];
    this.all = this.scripts.map((script, index) => {
      const server = new DrivenServer(script, this.history, index, (version) => {
        if (version.list === 'tools') this.noteUncompilable(version.pages);
      });
      server.pauseFramesWith(() => clock.still(true));
      server.sleepWith((ms, signal) => clock.sleep(ms, signal));
      if (options.fullBounds)
        server.stretch(FULL_BOUNDS.requests, FULL_BOUNDS.itemsPerPage, (reply) =>
          this.delay(reply),
        );
      return server;
    });
    this.main = this.all[0] as DrivenServer;
  }

  /** What the adapter gets: the wires, and nothing else of the servers. */
  get endpoints(): Endpoint[] {
    const { clock } = this;
    const served = (start: () => Promise<string>): Promise<string> =>
      clock.isVirtual ? clock.serve(() => start().then(warmUpFetch)) : start();
    return this.all.map((server) => ({
      transport: () => server.transport(),
      url: () => served(() => server.url()),
      sse: () => served(() => server.sse()),
      stdio() {
        // The relay is a process of its own.
        clock.release();
        return server.stdio();
      },
    }));
  }

  /** Starts a step or a poll, with a new request budget. */
  begin(step: number, isPoll = false): void {
    for (const server of this.all) server.beginStep(step, isPoll);
  }

  renewBudget(): void {
    for (const server of this.all) server.renewBudget();
  }

  arm(result: JsonObject | undefined): void {
    for (const server of this.all) server.arm(result);
  }

  /** Lets whatever is under way on the wire take its next step. */
  async beat(): Promise<void> {
    if (this.clock.isVirtual) return this.clock.still();
    if (this.judge.facts.wire.carriesBytes) return sleep(QUIET_MS);
    await nextTurn();
    await nextTurn();
  }

  /** Waits until nothing more happens on the wire. On a virtual clock a walk may pause for `pauseMs`. */
  async quiet(pauseMs = QUIET_MS): Promise<void> {
    const { clock, history } = this;
    for (let round = 0, seen = -1; seen !== history.length && round < MAX_QUIET_ROUNDS; round++) {
      seen = history.length;
      await this.beat();
      if (!clock.isVirtual) continue;
      // A client that polls is never quiet, so only a walk that is under way is waited for.
      if (round > 0 && !this.judge.facts.isWalking) return;
      if (clock.untilNextTimer <= pauseMs) await clock.sleep(pauseMs);
    }
  }

  /** A client opens its channel for notifications a moment after it connects, if at all. */
  async awaitListener(): Promise<void> {
    const { handshake, wire } = this.judge.facts;
    if (this.waitedForListener || !handshake) return;
    this.waitedForListener = true;
    if (!wire.notifiesApart && handshake.revision < MODERN) return;
    for (let round = 0; round < LISTEN_ROUNDS && !this.main.listening; round++) {
      await (this.clock.isVirtual && round > 0 ? this.clock.sleep(QUIET_MS) : this.beat());
    }
  }

  async close(): Promise<void> {
    for (const server of this.all) await server.close();
  }

  private delay(reply: () => void): void {
    if (!this.clock.isVirtual) return void sleep(FULL_BOUNDS.realMsPerPage).then(reply);
    this.clock.pass(FULL_BOUNDS.msPerPage);
    reply();
  }

  private noteUncompilable(pages: LaidOutPage[]): void {
    for (const item of pages.flatMap((page) => page.items)) {
      if (item.madeUp) continue;
      const { input, output } = toolValues(item);
      if (!input.compiles)
        this.history.push({ type: 'uncompilable', key: item.key, schema: 'inputSchema' });
      if (!output.compiles)
        this.history.push({ type: 'uncompilable', key: item.key, schema: 'outputSchema' });
    }
  }
}
