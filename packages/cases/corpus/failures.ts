import { LAST_LEGACY, type Fault } from '#model';
import { page, pages, story, type Needs, type Script, type Story } from './story.js';

const failing = (fault: Omit<Fault, 'at'>, number = 2): Script => ({
  ...pages('a', 'b', 'c'),
  faults: [{ ...fault, at: { page: number } }],
});

const http: Needs = { wires: ['http'] };

export const FAILURES: Story[] = [
  story('page-fails-once', 'Page two gets -32603 once.', failing({ type: 'error' })),
  story(
    'page-always-fails',
    'Page two gets -32603 every time.',
    failing({ type: 'error', times: 'always' }),
  ),
  story(
    'first-page-fails',
    'Page one gets -32603 every time.',
    failing({ type: 'error', times: 'always' }, 1),
  ),
  story(
    'page-never-answers',
    'Page two gets no answer.',
    failing({ type: 'silence', watchMs: 600 }),
    { costly: true },
  ),
  story(
    'malformed-page',
    'Page two has a string in place of its items.',
    failing({ type: 'malformed', times: 'always' }),
  ),
  story(
    'page-without-items',
    'Page two is an empty object.',
    failing({ type: 'malformed', result: {}, times: 'always' }),
  ),
  story('connection-closes', 'The server hangs up at page two.', failing({ type: 'close' })),
  story(
    'reconnect',
    'The server hangs up at page two, and then refuses old cursors.',
    failing({ type: 'reconnect' }),
  ),
  story(
    'identity-changes',
    'From page two on, the server has another name.',
    failing({ type: 'identity' }),
    {
      needs: { since: '2026-07-28' },
    },
  ),
  story(
    'session-expires',
    'Page two gets 404: the session has ended.',
    failing({ type: 'expire-session' }),
    {
      needs: { ...http, until: LAST_LEGACY },
    },
  ),
  ...[401, 429, 500, 503].map((status) =>
    story(
      `status-${status}`,
      `Page two gets HTTP ${status} once.`,
      failing({ type: 'http-status', status }),
      { needs: http },
    ),
  ),
  story(
    'dropped-stream',
    'The stream of page two ends in mid-event.',
    failing({ type: 'drop-stream', watchMs: 300 }),
    {
      needs: http,
      costly: true,
    },
  ),
  story(
    'authorisation-changes',
    'Page two gets 401; after it the list is another, and old cursors are refused.',
    {
      ...failing({ type: 'http-status', status: 401 }),
      changes: [{ ...pages('d', 'e'), announce: false, cursors: 'expire', at: { page: 2 } }],
    },
    { needs: http },
  ),
  story(
    'streamed-replies',
    'Every reply comes as a server-sent event.',
    { ...pages('a', 'b'), server: { replies: 'sse' } },
    { needs: http },
  ),
  story(
    'split-frames',
    'Each frame is written in two parts, cut inside a character.',
    {
      ...pages(page('a', '页面二🙂'), 'b'),
      server: { splitFrames: true, replies: 'sse' },
    },
    { needs: { wires: ['http', 'stdio'] } },
  ),
];
