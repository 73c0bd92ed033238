import { jsonEqual } from '#model';
import { passed, untested, violated } from '../outcome.js';
import { cut, quote } from '../text.js';
import type { Rule } from './rule.js';

export const invalidInputSent: Rule<'invalid-input-sent'> = {
  *calls(group) {
    for (const call of group) {
      const { probe, calls, argumentsFit, context } = call;
      if (argumentsFit !== false || context?.isFlawed) continue;
      // A client that repairs the arguments sends nothing invalid.
      if (calls.some((sent) => jsonEqual(sent.arguments, probe.arguments))) {
        const message = `The arguments ${quote(probe.arguments)} break the inputSchema of ${cut(probe.tool)}, and reached the server.`;
        yield violated(call, ['unchecked'], message);
      } else if (group.some((twin) => twin.argumentsFit && twin.delivered)) {
        yield passed(call, 'the invalid arguments were not sent');
      } else {
        yield untested(call, 'valid arguments were not sent either');
      }
    }
  },
};
