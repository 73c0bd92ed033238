import type { ClientUnderTest } from '#kit';
import { modelSafe } from './core/naming.js';
import { PacedWalker } from './core/paced-walker.js';
import { Session } from './core/session.js';
import type { Kind } from './core/types.js';
import { Walker } from './core/walker.js';
import * as hosts from './hosts.js';
import { Breaker } from './managers/breaker.js';
import { Mirror } from './managers/mirror.js';
import { Poller } from './managers/poller.js';
import { Supervisor } from './managers/supervisor.js';

class ThrottledMirror extends Mirror {
  private heardAt = -Infinity;
  protected override changed() {
    if (Date.now() - this.heardAt < 10_000) return;
    this.heardAt = Date.now();
    super.changed();
  }
}

class LastTryWalker extends Walker {
  protected override outdated(kind: Kind, version: number, attempt: number) {
    return attempt < this.limits.restarts && super.outdated(kind, version, attempt);
  }
}

class HurriedWalker extends PacedWalker {
  protected override outOfTime() {
    return { items: [] };
  }
}

class CarelessPoller extends Poller {
  protected override poll() {
    void this.reload();
  }
}

class WatchOnceSupervisor extends Supervisor {
  protected override newSession(isReconnect: boolean) {
    return isReconnect ? new Session(20_000) : super.newSession(isReconnect);
  }
}

class FallbackBreaker extends Breaker {
  protected override whileOpen() {
    return [];
  }
}

const bug = (
  name: string,
  build: (name: string) => ClientUnderTest,
  mistake: string,
  expected: string[],
) => ({ name, create: () => build(name), mistake, expected });

export const bugs = [
  bug(
    'mirror-throttled',
    (name) => hosts.mirror(name, ThrottledMirror),
    'A list_changed within 10 s of the last one that was acted on is dropped instead of deferred.',
    ['catalog-stale/later-change'],
  ),
  bug(
    'per-turn-last-try',
    (name) => hosts.perTurn(name, LastTryWalker),
    'Once its one restart is used up, the walk goes on through a further list_changed instead of throwing.',
    ['catalog-mixed/ignored-notification'],
  ),
  bug(
    'paced-deadline-ends-list',
    (name) => hosts.paced(name, HurriedWalker),
    'When the rate-limited walk runs out of its 45 s, at about 95 pages, the pages so far pass for the whole list.',
    ['catalog-incomplete/size-limit', 'catalog-incomplete/endless'],
  ),
  bug(
    'poller-floating-promise',
    (name) => hosts.poller(name, CarelessPoller),
    'The reload started by the 4 s tick has no catch, so a failed background walk is an unhandled rejection.',
    ['client-crashed/uncaught-error'],
  ),
  bug(
    'lazy-fills-defaults',
    (name) => hosts.lazy(name, { useDefaults: true }),
    'Ajv runs with useDefaults, so a result that lacks a required field is patched and accepted if the field has a default.',
    ['invalid-output-accepted/missing-field'],
  ),
  bug(
    'supervised-deaf-after-reconnect',
    (name) => hosts.supervised(name, WatchOnceSupervisor),
    'The notification handler is put on the first connection to a server only, so changes after a reconnect go unheard.',
    ['catalog-stale/ignored-notification', 'catalog-stale/after-failure'],
  ),
  bug(
    'guarded-empty-fallback',
    (name) => hosts.guarded(name, FallbackBreaker),
    'For the 30 s that its breaker is open a server counts as having no tools, so the joined list is not marked incomplete.',
    ['catalog-incomplete/server-left-out', 'catalog-incomplete/failed-page'],
  ),
  bug(
    'preemptive-cut-aliases',
    (name) =>
      hosts.preemptive(
        name,
        modelSafe((full) => /[^\w-]/.test(full)),
      ),
    'Prefixed names are cut to 64 characters without a digest, so two tools that share their first 50 characters share a route.',
    ['call-misrouted/wrong-tool', 'tool-uncallable/odd-name'],
  ),
];
