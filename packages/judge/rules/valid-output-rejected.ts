import { LAST_LEGACY } from '#model';
import type { ProbeOutcome } from '../facts/calls.js';
import type { ProbeContext } from '../facts/probe-context.js';
import { passed, allowed, violated, type Causes } from '../outcome.js';
import { cut } from '../text.js';
import type { Rule } from './rule.js';

function causesOf(
  { probe }: ProbeOutcome,
  context: ProbeContext,
  tookAnother: boolean,
): Causes<'valid-output-rejected'> {
  const otherwise = context.hasOptionalDialect ? 'optional-dialect' : 'other';
  if (tookAnother && probe.kind === 'odd-valid')
    return [context.wasEdited && 'stale-validator', 'odd-value'];
  if (tookAnother && probe.kind === 'dialect-valid')
    return [
      context.wasEdited && !context.afterFailedRefresh && 'stale-validator',
      context.hasOptionalDialect ? otherwise : 'dialect',
    ];
  return [
    context.hasCompany && context.hasSchema && 'wrong-validator',
    !context.hasSchema && 'no-schema',
    context.wasEdited && !context.afterFailedRefresh && 'stale-validator',
    context.sharesSchemaId && 'shared-id',
    context.hasNamesake && 'duplicate-name',
    context.declaresDialect && 'dialect',
    context.afterFailedRefresh && context.wasEdited && 'after-failed-refresh',
    (probe.kind === 'odd-valid' || context.hasNonObjectSchema) && 'odd-value',
    context.amongOddNames && 'odd-name',
    otherwise,
  ];
}

const describe = ({ probe, error }: ProbeOutcome, result: string): string =>
  `${cut(probe.tool)} returned ${result}, and the client threw: ${error}`;

export const validOutputRejected: Rule<'valid-output-rejected'> = {
  *calls(group, { revision }) {
    const counted = group.filter(
      ({ delivered, context }) => delivered && context && !context.isFlawed && !context.needsTask,
    );
    const valid = counted.filter(
      ({ resultFits, argumentsFit, probe }) =>
        resultFits &&
        argumentsFit &&
        probe.result.isError !== true &&
        (probe.kind !== 'dialect-valid' || revision >= LAST_LEGACY),
    );
    const accepted = valid.filter(({ outcome }) => outcome === 'accepted');
    for (const call of accepted) yield passed(call, 'the valid result was accepted');
    const rejected = valid.find(({ outcome }) => outcome === 'rejected');
    if (rejected) {
      const causes = causesOf(rejected, rejected.context as ProbeContext, accepted.length > 0);
      return yield violated(rejected, causes, describe(rejected, 'a valid result'));
    }

    // A host may throw on every tool error, but not on some for their payload.
    const errors = counted.filter(({ probe }) => probe.result.isError === true);
    const takesErrors = errors.some(
      ({ outcome, resultFits, probe }) =>
        outcome === 'accepted' && resultFits && probe.result.structuredContent !== undefined,
    );
    for (const call of errors) {
      if (call.outcome !== 'rejected')
        yield allowed(call, 'an isError result need not be validated');
      else if (!takesErrors) yield allowed(call, 'a host may throw on every isError result');
      else yield violated(call, ['error-result'], describe(call, 'an isError result'));
    }
  },
};
