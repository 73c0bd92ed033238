import type { ClientUnderTest } from '#kit';
import { adapter, type Traits } from './adapter.js';
import { Hub } from './clients/hub.js';
import { Lazy } from './clients/lazy.js';
import { Metered } from './clients/metered.js';
import { Mirror } from './clients/mirror.js';
import { Poller } from './clients/poller.js';
import { Supervisor } from './clients/supervisor.js';
import { TtlCache } from './clients/ttl-cache.js';
import { Uncached } from './clients/uncached.js';
import * as variants from './variants.js';

const everyList: Traits = { lists: ['tools', 'prompts', 'resources', 'resourceTemplates'] };
const threeServers: Traits = { neighbours: 2 };
const bug = (client: ReturnType<typeof adapter>, expected: string[], mistake: string) => ({
  ...client,
  mistake,
  expected,
});

export const rightClients: { name: string; create: () => ClientUnderTest }[] = [
  adapter('rpc-uncached', Uncached, everyList),
  adapter('rpc-lazy', Lazy, everyList),
  adapter('rpc-mirror', Mirror),
  adapter('rpc-poller', Poller, { lists: ['tools', 'prompts'] }),
  adapter('rpc-ttl-cache', TtlCache, everyList),
  adapter('rpc-metered', Metered),
  adapter('rpc-supervisor', Supervisor),
  adapter('rpc-hub', Hub, threeServers),
];

export const bugs: {
  name: string;
  create: () => ClientUnderTest;
  mistake: string;
  expected: string[];
}[] = [
  bug(
    adapter('rpc-uncached-lifetime-page-cap', variants.LifetimePageCap, everyList),
    ['catalog-refused/after-earlier-walks'],
    'The page counter is never reset, so once a connection has followed seven cursors in all, every list of several pages is refused.',
  ),
  bug(
    adapter('rpc-lazy-slimmed-schemas', variants.SlimmedSchemas, everyList),
    ['invalid-output-accepted/other', 'valid-output-rejected/other', 'tool-uncallable/other'],
    'Annotations are stripped by key at every depth before compiling, which also removes properties named title, description, examples or default.',
  ),
  bug(
    adapter('rpc-mirror-leading-throttle', variants.LeadingThrottle),
    ['catalog-stale/later-change'],
    'A list_changed within five seconds of the last one acted on is dropped, even if the reload for that one has already finished.',
  ),
  bug(
    adapter('rpc-ttl-cache-sliding-ttl', variants.SlidingTtl, everyList),
    ['catalog-stale/ttl-expired'],
    'Every cache hit restarts the clock, so in 2026-07-28 a list that is read more often than its ttlMs never expires.',
  ),
  bug(
    adapter('rpc-ttl-cache-text-subscription-id', variants.TextSubscriptionId, everyList),
    ['catalog-stale/ignored-notification', 'catalog-mixed/ignored-notification'],
    'In 2026-07-28 the numeric subscriptionId is compared with the listen id as a string, so every list_changed is discarded.',
  ),
  bug(
    adapter('rpc-metered-soft-deadline', variants.SoftDeadline),
    ['catalog-incomplete/size-limit', 'catalog-incomplete/endless'],
    'At its 40-second deadline, about 340 rate-limited pages in, a walk publishes what it has instead of throwing.',
  ),
  bug(
    adapter('rpc-supervisor-forgiving-redial', variants.ForgivingRedial),
    ['walk-unbounded/retries', 'walk-unbounded/restarts', 'walk-unbounded/other'],
    'The redial count is reset by each successful handshake, so a page that always drops the connection is tried again every second for ever.',
  ),
  bug(
    adapter('rpc-hub-clipped-names', variants.ClippedNames, threeServers),
    ['call-misrouted/wrong-tool'],
    'Prefixed names are cut to 64 characters, so tools whose names share their first 50 characters share one route.',
  ),
];
