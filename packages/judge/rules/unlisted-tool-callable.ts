import { passed, violated } from '../outcome.js';
import { cut } from '../text.js';
import type { Rule } from './rule.js';

export const unlistedToolCallable: Rule<'unlisted-tool-callable'> = {
  *calls(group, facts) {
    for (const call of group) {
      const { probe, calls, outcome } = call;
      if (probe.kind !== 'unlisted') continue;
      if (outcome === 'rejected' || calls.length === 0) {
        yield passed(call, 'no result of an unlisted tool was accepted');
      } else if (outcome === 'accepted') {
        const wasServed = facts.logsOf('tools').some((log) => log.servedByIdentity.has(probe.tool));
        const message = `${cut(probe.name)} is not listed, but the client called it and accepted the result.`;
        yield violated(call, ['never-listed', wasServed && 'removed'], message);
      }
    }
  },
};
