import { LAST_LEGACY, MODERN, headerParameters, jsonEqual, needsTask, type Item } from '#model';
import type { CaseRecord } from '../record.js';
import type { Rule } from '../rule.js';
import { subjectOf } from '../trial.js';
import { cut } from '../verdict.js';

const mirrorsHeaders = ({ revision, handshake }: CaseRecord): boolean =>
  revision >= MODERN && handshake?.wire === 'http';

const headersOf = ({ madeUp, definition }: Item): string[] =>
  madeUp ? [] : (headerParameters(definition) ?? []).map(({ header }) => header);

export const toolMetadataLost: Rule = {
  answer({ op, list, refused, shares, at }, { record, notes }) {
    if (op !== 'list' || list !== 'tools' || refused || !mirrorsHeaders(record)) return;
    const isInvalid = ({ madeUp, definition }: Item): boolean =>
      !madeUp && !headerParameters(definition);
    const kept = shares
      .flatMap((share) => share.matches)
      .find(({ items }) => items.every(isInvalid));
    if (!kept) return;
    const message = `${cut(kept.identity)} has an invalid x-mcp-header annotation, and the client lists it.`;
    notes.see('tool-metadata-lost', ['invalid-header'], { message, at, subject: { list } });
  },
  trials(group, { record, notes }) {
    for (const trial of group) {
      const { setting, calls, probe } = trial;
      if (!setting || setting.item.madeUp || setting.mayBeGone || !setting.isCurrent) continue;
      const { item, items } = setting;
      const isTask =
        record.revision === LAST_LEGACY && items.every(({ definition }) => needsTask(definition));
      const hasHeaders =
        mirrorsHeaders(record) &&
        headersOf(item).length > 0 &&
        items.every((other) => jsonEqual(headersOf(other), headersOf(item)));
      if (!isTask && !hasHeaders) continue;
      notes.exercised.add('tool-metadata-lost');
      // A client may learn from the refusal and send the call again, rightly.
      const lacks = calls.at(-1)?.lacks;
      if (lacks !== (isTask ? 'task' : 'header')) continue;
      const message = isTask
        ? `${cut(probe.tool)} requires a task, and the client called it without one.`
        : `The call to ${cut(probe.tool)} lacks the header of an x-mcp-header argument.`;
      notes.see('tool-metadata-lost', [lacks], {
        message,
        at: trial.at,
        subject: subjectOf(trial),
      });
    }
  },
};
