import type { Change, History, ListKind, ServerScript, VersionEvent } from '#model';
import { WiredServer } from './fake-server.js';
import { ServerState } from './state.js';

/** A fake server as the driver works it: one of several on a shared history, step by step. */
export class DrivenServer extends WiredServer {
  /** `script` has been checked already. `index` numbers the server in the history. */
  constructor(
    script: ServerScript,
    history: History,
    index: number,
    onVersion: (version: VersionEvent) => void,
  ) {
    super(new ServerState(script, history, index, onVersion));
  }

  /** Whether any client has a channel open for notifications. */
  get listening(): boolean {
    return [...this.state.sessions].some(
      (session) => session.subscriptions.size > 0 || (session.initialized && session.channel),
    );
  }

  declares(list: ListKind): boolean {
    return this.state.declares(list);
  }

  /** Renews the request budget. During a poll only faults that hold `always` apply. */
  beginStep(step: number, isPoll: boolean): void {
    this.renewBudget();
    Object.assign(this.state.triggers, { step, paused: isPoll });
  }

  renewBudget(): void {
    const { spent } = this.state;
    // Zeroed, not cleared: a cleared Map allocates again, and this runs for every probe.
    for (const method of spent.keys()) spent.set(method, 0);
  }

  /** Lets a loop go on for this many requests, with fuller endless pages that each come after a delay. */
  stretch(requests: number, itemsPerPage: number, delay: ServerState['delay']): void {
    Object.assign(this.state, { budget: requests, delay });
    for (const catalog of this.state.catalogs.values()) catalog.endlessPageSize = itemsPerPage;
  }

  pauseFramesWith(pause: ServerState['pauseFrame']): void {
    this.state.pauseFrame = pause;
  }

  sleepWith(sleep: ServerState['sleep']): void {
    this.state.sleep = sleep;
  }

  /** Plays a change that is a step of the script. */
  override change(change: Change): void {
    this.state.change(change);
  }

  /** Calls `listener` as each list request arrives, with its number within the step. */
  onListRequest(listener: ServerState['onListRequest']): void {
    this.state.onListRequest = listener;
  }
}
