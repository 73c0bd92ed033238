import {
  FIRST_WITH_OUTPUT_SCHEMA,
  LAST_LEGACY,
  isObject,
  type CauseOf,
  type ProbeKind,
} from '#model';
import type { Rule } from '../rule.js';
import type { Setting } from '../setting.js';
import { subjectOf, type Trial } from '../trial.js';
import { cut, quote, type Causes } from '../verdict.js';

type Cause = CauseOf<'invalid-output-accepted'>;

/** What a validator that is there, but lax, lets through. */
const BY_PROBE: Partial<Record<ProbeKind, Cause>> = {
  coercible: 'coerced',
  'extra-field': 'extra-field',
  'missing-field': 'missing-field',
  constraint: 'constraint',
  nested: 'nested',
  dialect: 'dialect',
  'no-structured-content': 'no-structured-content',
};

/** Results that are meant for other faults, but that a lax validator takes as well. */
const BEYOND_LAX: ProbeKind[] = ['other-schema', 'dialect', 'nested'];
const LAXNESS: Cause[] = ['coerced', 'extra-field', 'missing-field', 'constraint', 'nested'];

function whyThereIsNoValidator(setting: Setting): Causes<'invalid-output-accepted'> {
  return [
    'never-validated',
    setting.onEarlierPage && 'earlier-page',
    setting.onLaterPage && 'later-page',
    setting.afterNotification && 'after-notification',
    setting.afterSinglePage && 'after-single-page',
    setting.afterRefresh && 'after-refresh',
    setting.afterFailedRefresh && 'after-failed-refresh',
    setting.besideFlawed && 'beside-bad-schema',
  ];
}

function causesOf(
  { probe }: Trial,
  setting: Setting,
  hasValidator: boolean,
): Causes<'invalid-output-accepted'> {
  const lax = BY_PROBE[probe.kind];
  const { structuredContent } = probe.result;
  const isNonObject =
    setting.hasNonObjectSchema || (structuredContent !== undefined && !isObject(structuredContent));
  return [
    ...(hasValidator ? [] : whyThereIsNoValidator(setting)),
    setting.hasOptionalDialect && 'optional-dialect',

    ...(BEYOND_LAX.includes(probe.kind) ? LAXNESS.filter((cause) => cause !== lax) : []),
    lax,
    probe.kind === 'other-schema' && 'wrong-validator',
    setting.wasEdited && 'stale-validator',
    setting.sharesSchemaId && 'shared-id',
    setting.hasNamesake && 'duplicate-name',
    setting.hasReference && 'reference',
    isNonObject && 'non-object',
    setting.declaresDialect && 'dialect',
    setting.amongMany && 'many-tools',
    setting.amongOddNames && 'odd-name',
    'other',
  ];
}

export const invalidOutputAccepted: Rule = {
  trials(group, { record, notes }) {
    const { revision } = record;
    if (revision < FIRST_WITH_OUTPUT_SCHEMA) return;
    const results = group.filter(
      ({ delivered, probe }) => delivered && probe.result.isError !== true,
    );
    const invalid = results.filter(
      ({ resultFits, probe, setting }) =>
        resultFits === false &&
        !setting?.isFlawed &&
        (probe.kind !== 'dialect' || revision >= LAST_LEGACY),
    );
    const twinPassed = results.some(({ resultFits, accepted }) => resultFits && accepted);
    if (twinPassed && invalid.length > 0) notes.exercised.add('invalid-output-accepted');

    const unchecked = results.find(
      ({ accepted, setting }) =>
        accepted && setting?.outputCannotCompile && !setting.afterNotification,
    );
    if (unchecked) {
      const message = `The outputSchema of ${cut(unchecked.probe.tool)} cannot compile, and the client accepted a result.`;
      notes.see('invalid-output-accepted', ['uncompilable-schema'], {
        message,
        at: unchecked.at,
        subject: subjectOf(unchecked),
      });
    }

    // Where the plainest fault gets through, that subtler ones do says nothing more.
    const accepted = invalid.filter((trial) => trial.accepted);
    const plainest = accepted.find(({ probe }) => probe.kind === 'wrong-type');
    const hasValidator = !plainest && invalid.some(({ probe }) => probe.kind === 'wrong-type');
    for (const trial of plainest ? [plainest] : accepted) {
      const { tool, result } = trial.probe;
      const sent =
        result.structuredContent === undefined
          ? 'no structuredContent'
          : quote(result.structuredContent);
      notes.see(
        'invalid-output-accepted',
        causesOf(trial, trial.setting as Setting, hasValidator),
        {
          message: `${cut(tool)} broke its outputSchema with ${sent}, and the client accepted the result.`,
          at: trial.at,
          subject: subjectOf(trial),
        },
      );
    }
  },
};
