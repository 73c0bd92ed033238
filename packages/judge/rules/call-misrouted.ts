import { passed, violated } from '../outcome.js';
import { cut } from '../text.js';
import type { Rule } from './rule.js';

export const callMisrouted: Rule<'call-misrouted'> = {
  *calls(group) {
    for (const call of group) {
      const { probe, calls, context } = call;
      if (!context || calls.length === 0) continue;
      const stray = calls.find(
        ({ server, name }) => server !== probe.server || name !== probe.tool,
      );
      if (!stray) {
        yield passed(call);
        continue;
      }
      const isElsewhere = stray.server !== probe.server;
      const place = (server: number, tool: string): string =>
        `${cut(tool)}${isElsewhere ? ` on server ${server + 1}` : ''}`;
      const message = `A call to ${place(probe.server, probe.tool)} reached ${place(stray.server, stray.name)}.`;
      yield violated(call, [isElsewhere ? 'wrong-server' : 'wrong-tool'], message);
    }
  },
};
