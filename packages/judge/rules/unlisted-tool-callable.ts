import type { Rule } from '../rule.js';
import { subjectOf } from '../trial.js';
import { cut } from '../verdict.js';

export const unlistedToolCallable: Rule = {
  trials(group, { record, notes }) {
    for (const trial of group) {
      const { probe, calls, accepted } = trial;
      if (probe.kind !== 'unlisted') continue;
      notes.exercised.add('unlisted-tool-callable');
      if (!accepted || calls.length === 0) continue;
      const wasServed = record.logsOf('tools').some((log) => log.servedByIdentity.has(probe.tool));
      notes.see('unlisted-tool-callable', ['never-listed', wasServed && 'removed'], {
        message: `${cut(probe.name)} is not listed, but the client called it and accepted the result.`,
        at: trial.at,
        subject: subjectOf(trial),
      });
    }
  },
};
