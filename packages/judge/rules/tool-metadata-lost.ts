import { LAST_LEGACY, MODERN, headerParameters, jsonEqual, needsTask, type Item } from '#model';
import { isListed } from '../facts/answer.js';
import type { Facts } from '../facts/facts.js';
import { passed, violated } from '../outcome.js';
import { cut } from '../text.js';
import type { Rule } from './rule.js';

const mirrorsHeaders = ({ revision, wire }: Facts): boolean =>
  revision >= MODERN && wire.hasHeaders;

/** `undefined` if an annotation is invalid. */
const headersOf = ({ madeUp, definition }: Item): string[] | undefined =>
  madeUp ? [] : headerParameters(definition)?.map(({ header }) => header);

export const toolMetadataLost: Rule<'tool-metadata-lost'> = {
  *answer(answer, facts) {
    if (!isListed(answer) || answer.list !== 'tools' || !mirrorsHeaders(facts)) return;
    const matches = answer.perServer.flatMap((entries) => entries.matches);
    const kept = matches.find(({ items }) => items.every((item) => !headersOf(item)));
    if (!kept) return;
    const message = `${cut(kept.identity)} has an invalid x-mcp-header annotation, and the client lists it.`;
    yield violated(answer, ['invalid-header'], message);
  },
  *calls(group, facts) {
    for (const call of group) {
      const { context, calls, probe } = call;
      if (!context || context.item.madeUp || context.mayBeGone || !context.isCurrent) continue;
      const { item, items } = context;
      // A client may learn from the refusal and send the call again, rightly.
      const lacks = calls.at(-1)?.lacks;
      if (
        facts.revision === LAST_LEGACY &&
        items.every(({ definition }) => needsTask(definition))
      ) {
        const message = `${cut(probe.tool)} requires a task, and the client called it without one.`;
        yield lacks === 'task'
          ? violated(call, [lacks], message)
          : passed(call, 'it was not called without a task');
      } else if (
        mirrorsHeaders(facts) &&
        headersOf(item)?.length &&
        items.every((other) => jsonEqual(headersOf(other), headersOf(item)))
      ) {
        const message = `The call to ${cut(probe.tool)} lacks the header of an x-mcp-header argument.`;
        yield lacks === 'header'
          ? violated(call, [lacks], message)
          : passed(call, 'it lacked no header');
      }
    }
  },
};
