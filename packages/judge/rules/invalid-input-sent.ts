import { jsonEqual } from '#model';
import type { Rule } from '../rule.js';
import { subjectOf } from '../trial.js';
import { cut, quote } from '../verdict.js';

export const invalidInputSent: Rule = {
  trials(group, { notes }) {
    for (const trial of group) {
      const { probe, calls, argumentsFit, setting } = trial;
      if (argumentsFit !== false || setting?.isFlawed) continue;
      if (group.some((twin) => twin.argumentsFit && twin.delivered))
        notes.exercised.add('invalid-input-sent');
      // A client that repairs the arguments sends nothing invalid.
      if (!calls.some((call) => jsonEqual(call.arguments, probe.arguments))) continue;
      const message = `The arguments ${quote(probe.arguments)} break the inputSchema of ${cut(probe.tool)}, and reached the server.`;
      notes.see('invalid-input-sent', ['unchecked'], {
        message,
        at: trial.at,
        subject: subjectOf(trial),
      });
    }
  },
};
