import type { Rule } from '../rule.js';
import { subjectOf } from '../trial.js';
import { cut } from '../verdict.js';

export const toolUncallable: Rule = {
  trials(group, { notes }) {
    const trial = group.find(({ argumentsFit }) => argumentsFit);
    const setting = trial?.setting;
    // Only a tool's first probe counts: a host may set a tool aside after a bad result.
    if (!trial || !setting || setting.isFlawed || setting.needsTask) return;
    if (trial.calls.length > 0) return void notes.exercised.add('tool-uncallable');
    if (setting.mayBeGone || trial.followsBadResults) return;
    const outcome = trial.accepted ? 'resolved' : `threw: ${trial.error}`;
    notes.see(
      'tool-uncallable',
      trial.accepted
        ? ['not-sent']
        : [
            setting.onEarlierPage && 'earlier-page',
            setting.onLaterPage && 'later-page',
            setting.afterRefresh && 'after-refresh',
            setting.hasOptionalDialect && 'optional-dialect',
            setting.sharesSchemaId && 'shared-id',
            setting.declaresDialect && 'dialect',
            setting.amongOddNames && 'odd-name',
            'other',
          ],
      {
        message: `${cut(trial.probe.tool)} is listed, but a call to it reached no server and ${outcome}`,
        at: trial.at,
        subject: subjectOf(trial),
      },
    );
  },
};
