import type { Rule } from '../rule.js';
import { subjectOf } from '../trial.js';
import { cut } from '../verdict.js';

export const callMisrouted: Rule = {
  trials(group, { notes }) {
    for (const trial of group) {
      const { probe, calls, setting } = trial;
      if (!setting || calls.length === 0) continue;
      notes.exercised.add('call-misrouted');
      const stray = calls.find(
        ({ server, name }) => server !== probe.server || name !== probe.tool,
      );
      if (!stray) continue;
      const isElsewhere = stray.server !== probe.server;
      const place = (server: number, tool: string): string =>
        `${cut(tool)}${isElsewhere ? ` on server ${server + 1}` : ''}`;
      notes.see('call-misrouted', [isElsewhere ? 'wrong-server' : 'wrong-tool'], {
        message: `A call to ${place(probe.server, probe.tool)} reached ${place(stray.server, stray.name)}.`,
        at: trial.at,
        subject: subjectOf(trial),
      });
    }
  },
};
