import { neighboursOf } from '#cases';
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
import { DrivenServer, nextTurn, sleep } from '#server';
import { toolValues } from './tool-values.js';

/** How long a wire that carries bytes must be still before the client counts as quiet. */
const WIRE_QUIET_MS = 25;
const MAX_QUIET_ROUNDS = 400;
/** How long a client gets to open its channel for notifications. */
const LISTEN_ROUNDS = 6;

/** The servers of one case, and their shared history. */
export class CaseServers {
  readonly history: History = [];
  readonly judge: Judge;
  readonly scripts: ServerScript[];
  readonly main: DrivenServer;
  private readonly all: DrivenServer[];
  private waitedForListener = false;

  constructor(scenario: Scenario, neighbours: number, reasons = false) {
    this.judge = new Judge(this.history, { reasons });
    this.scripts = [scenario, ...neighboursOf(scenario, neighbours)];
    this.all = this.scripts.map(
      (script, index) =>
        new DrivenServer(script, this.history, index, (version) => {
          if (version.list === 'tools') this.noteUncompilable(version.pages);
        }),
    );
    this.main = this.all[0] as DrivenServer;
  }

  /** What the adapter gets: the wires, and nothing else of the servers. */
  get endpoints(): Endpoint[] {
    return this.all.map((server) => ({
      transport: () => server.transport(),
      url: () => server.url(),
      stdio: () => server.stdio(),
    }));
  }

  /** Starts a step or a poll, with a new request budget. */
  begin(step: number, isPoll = false): void {
    for (const server of this.all) server.beginStep(step, isPoll);
  }

  arm(result: JsonObject | undefined): void {
    for (const server of this.all) server.arm(result);
  }

  /** Lets whatever is under way on the wire take its next step. */
  async beat(): Promise<void> {
    if (this.judge.facts.wire.carriesBytes) return sleep(WIRE_QUIET_MS);
    await nextTurn();
    await nextTurn();
  }

  /** Waits until nothing more happens on the wire. */
  async quiet(): Promise<void> {
    for (
      let round = 0, seen = -1;
      seen !== this.history.length && round < MAX_QUIET_ROUNDS;
      round++
    ) {
      seen = this.history.length;
      await this.beat();
    }
  }

  /** A client opens its channel for notifications a moment after it connects, if at all. */
  async awaitListener(): Promise<void> {
    const { handshake, wire } = this.judge.facts;
    if (this.waitedForListener || !handshake) return;
    this.waitedForListener = true;
    if (!wire.notifiesApart && handshake.revision < MODERN) return;
    for (let round = 0; round < LISTEN_ROUNDS && !this.main.listening; round++) await this.beat();
  }

  async close(): Promise<void> {
    for (const server of this.all) await server.close();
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
