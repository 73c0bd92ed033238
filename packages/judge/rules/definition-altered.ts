import { jsonEqual } from '#model';
import { hasSchemasOf } from '../matching.js';
import type { Rule } from '../rule.js';
import { cut } from '../verdict.js';

export const definitionAltered: Rule = {
  answer({ op, list, refused, shares, at }, { notes }) {
    if (op !== 'list' || list !== 'tools' || refused) return;
    for (const { log, matches } of shares) {
      for (const { entry, items, identity } of matches) {
        if (entry.inputSchema === undefined && entry.outputSchema === undefined) continue;
        notes.exercised.add('definition-altered');
        if (items.some((item) => hasSchemasOf(entry, item))) continue;
        const inputOnly = { ...entry, outputSchema: undefined };
        const field = items.some((item) => hasSchemasOf(inputOnly, item))
          ? 'outputSchema'
          : 'inputSchema';
        // A client may fill in a schema that the server left out.
        if (
          items.some(({ definition }) => field === 'inputSchema' && definition[field] === undefined)
        )
          continue;
        const served = [...log.servedByIdentity.values()].flat();
        // Many tools have the same plain `inputSchema`, so an equal one proves nothing.
        const isAnothers = served.some(
          (other) =>
            (field === 'outputSchema' || other.identity === identity) &&
            jsonEqual(other.definition[field], entry[field]),
        );
        const cause = isAnothers
          ? 'other-definition'
          : field === 'inputSchema'
            ? 'input-schema'
            : 'output-schema';
        const message = `The ${field} of ${cut(identity)} is not the one that the server sent.`;
        notes.see('definition-altered', [cause], { message, at, subject: { list } });
        break;
      }
    }
  },
};
