import { passed, violated } from '../outcome.js';
import type { Rule } from './rule.js';

export const clientCrashed: Rule<'client-crashed'> = {
  answer: (answer) => [passed(answer)],
  *incident(crash, { openAsks, logs }) {
    if (crash.type !== 'crashed') return;
    const what =
      crash.cause === 'exit' ? 'The client exited' : 'The client threw an uncaught error';
    const list = [...openAsks.values()].at(-1)?.list ?? logs[0]?.list ?? 'tools';
    yield violated({ at: crash.at, subject: { list } }, [crash.cause], `${what}: ${crash.error}`);
  },
};
