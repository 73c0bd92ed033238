import type { Fault } from '#model';
import { costly, page, pages, template, type Script, type CaseTemplate } from './template.js';

const failing = (fault: Omit<Fault, 'at'>, number = 2): Script => ({
  ...pages('a', 'b', 'c'),
  faults: [{ ...fault, at: { page: number } }],
});

export const FAILURES: CaseTemplate[] = [
  template('page-fails-once', 'Page two gets -32603 once.', failing({ type: 'error' })),
  template(
    'page-always-fails',
    'Page two gets -32603 every time.',
    failing({ type: 'error', times: 'always' }),
  ),
  template(
    'first-page-fails',
    'Page one gets -32603 every time.',
    failing({ type: 'error', times: 'always' }, 1),
  ),
  template(
    'page-never-answers',
    'Page two gets no answer.',
    failing({ type: 'silence', watchMs: 600 }),
    costly,
  ),
  template(
    'malformed-page',
    'Page two has a string in place of its items.',
    failing({ type: 'malformed', times: 'always' }),
  ),
  template(
    'page-without-items',
    'Page two is an empty object.',
    failing({ type: 'malformed', result: {}, times: 'always' }),
  ),
  template('connection-closes', 'The server hangs up at page two.', failing({ type: 'close' })),
  template(
    'connection-always-closes',
    'The server hangs up at page two, on every connection.',
    failing({ type: 'close', times: 'always' }),
    costly,
  ),
  template(
    'reconnect',
    'The server hangs up at page two, and then refuses old cursors.',
    failing({ type: 'reconnect' }),
  ),
  template(
    'identity-changes',
    'From page two on, the server has another name.',
    failing({ type: 'identity' }),
  ),
  template(
    'session-expires',
    'Page two gets 404: the session has ended.',
    failing({ type: 'expire-session' }),
  ),
  ...[401, 429, 500, 503].map((status) =>
    template(
      `status-${status}`,
      `Page two gets HTTP ${status} once.`,
      failing({ type: 'http-status', status }),
    ),
  ),
  ...[429, 503].map((status) =>
    template(
      `always-status-${status}`,
      `Page two gets HTTP ${status} every time.`,
      failing({ type: 'http-status', status, times: 'always' }),
      costly,
    ),
  ),
  template(
    'dropped-stream',
    'The stream of page two ends in mid-event.',
    failing({ type: 'drop-stream', watchMs: 300 }),
    costly,
  ),
  template(
    'authorisation-changes',
    'Page two gets 401; after it the list is another, and old cursors are refused.',
    {
      ...failing({ type: 'http-status', status: 401 }),
      changes: [{ ...pages('d', 'e'), announce: false, cursors: 'expire', at: { page: 2 } }],
    },
  ),
  template(
    'streamed-replies',
    'Every reply comes as a server-sent event.',
    { ...pages('a', 'b'), server: { replies: 'sse' } },
    { needs: { wire: 'hasHeaders' } },
  ),
  template(
    'split-frames',
    'Each frame is written in two parts, cut inside a character.',
    {
      ...pages(page('a', '页面二🙂'), 'b'),
      server: { splitFrames: true, replies: 'sse' },
    },
    { needs: { wire: 'carriesBytes' } },
  ),
];
