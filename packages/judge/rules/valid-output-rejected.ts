import { LAST_LEGACY } from '#model';
import type { Rule } from '../rule.js';
import type { Setting } from '../setting.js';
import { subjectOf, type Trial } from '../trial.js';
import { cut, type Causes } from '../verdict.js';

function causesOf(
  { probe }: Trial,
  setting: Setting,
  tookAnother: boolean,
): Causes<'valid-output-rejected'> {
  if (setting.hasOptionalDialect) return ['optional-dialect'];
  if (tookAnother && probe.kind === 'odd-valid') return ['odd-value'];
  if (tookAnother && probe.kind === 'dialect-valid')
    return [setting.wasEdited && 'stale-validator', 'dialect'];
  return [
    setting.hasCompany && setting.hasSchema && 'wrong-validator',
    !setting.hasSchema && 'no-schema',
    setting.wasEdited && 'stale-validator',

    setting.sharesSchemaId && 'shared-id',
    setting.hasNamesake && 'duplicate-name',
    setting.declaresDialect && 'dialect',
    setting.afterFailedRefresh && setting.wasEdited && 'after-failed-refresh',
    (probe.kind === 'odd-valid' || setting.hasNonObjectSchema) && 'odd-value',
    setting.amongOddNames && 'odd-name',
    'other',
  ];
}

export const validOutputRejected: Rule = {
  trials(group, { record, notes }) {
    const counted = group.filter(
      ({ delivered, setting }) => delivered && setting && !setting.isFlawed && !setting.needsTask,
    );
    const reject = (trial: Trial, causes: Causes<'valid-output-rejected'>, what: string): void => {
      const message = `${cut(trial.probe.tool)} returned ${what}, and the client threw: ${trial.error}`;
      notes.see('valid-output-rejected', causes, {
        message,
        at: trial.at,
        subject: subjectOf(trial),
      });
    };

    const valid = counted.filter(
      ({ resultFits, argumentsFit, probe }) =>
        resultFits &&
        argumentsFit &&
        probe.result.isError !== true &&
        (probe.kind !== 'dialect-valid' || record.revision >= LAST_LEGACY),
    );
    if (valid.length > 0) notes.exercised.add('valid-output-rejected');
    const rejected = valid.find((trial) => !trial.accepted);
    if (rejected) {
      const tookAnother = valid.some((trial) => trial.accepted);
      return reject(
        rejected,
        causesOf(rejected, rejected.setting as Setting, tookAnother),
        'a valid result',
      );
    }

    // A host may throw on every tool error, but not on some for their payload.
    const errors = counted.filter(({ probe }) => probe.result.isError === true);
    const takesErrors = errors.some(
      ({ accepted, resultFits, probe }) =>
        accepted && resultFits && probe.result.structuredContent !== undefined,
    );
    const refused = takesErrors && errors.find((trial) => !trial.accepted);
    if (refused) reject(refused, ['error-result'], 'an isError result');
  },
};
