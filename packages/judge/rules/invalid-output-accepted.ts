import {
  FIRST_WITH_OUTPUT_SCHEMA,
  LAST_LEGACY,
  isObject,
  type CauseOf,
  type ProbeKind,
} from '#model';
import type { ProbeOutcome } from '../facts/calls.js';
import type { ProbeContext } from '../facts/probe-context.js';
import { allowed, passed, untested, violated, type Causes } from '../outcome.js';
import { cut, quote } from '../text.js';
import type { Rule } from './rule.js';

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

const BY_KEYWORD: Record<string, Cause> = {
  type: 'coerced',
  additionalProperties: 'extra-field',
  required: 'missing-field',
};

/** Results that are meant for other faults, but that a lax validator takes as well. */
const BEYOND_LAX: ProbeKind[] = ['other-schema', 'dialect', 'nested', 'handler'];

function whyThereIsNoValidator(context: ProbeContext): Causes<'invalid-output-accepted'> {
  return [
    'never-validated',
    context.onEarlierPage && 'earlier-page',
    context.onLaterPage && 'later-page',
    context.afterNotification && 'after-notification',
    context.afterSinglePage && 'after-single-page',
    context.afterFailedRefresh ? 'after-failed-refresh' : context.afterRefresh && 'after-refresh',
    context.besideFlawed && 'beside-bad-schema',
  ];
}

function causesOf(
  { probe }: ProbeOutcome,
  context: ProbeContext,
  hasValidator: boolean,
): Causes<'invalid-output-accepted'> {
  const lax = BY_PROBE[probe.kind];
  const beyond = new Set(probe.breaks?.map((keyword) => BY_KEYWORD[keyword] ?? 'constraint'));
  const { structuredContent } = probe.result;
  const isNonObject =
    context.hasNonObjectSchema || (structuredContent !== undefined && !isObject(structuredContent));
  return [
    ...(hasValidator ? [] : whyThereIsNoValidator(context)),
    ...(BEYOND_LAX.includes(probe.kind) ? beyond : []),
    lax,
    context.hasCompany && 'wrong-validator',
    context.wasEdited && !context.afterFailedRefresh && 'stale-validator',
    context.sharesSchemaId && 'shared-id',
    context.hasNamesake && 'duplicate-name',
    context.hasReference && 'reference',
    isNonObject && 'non-object',
    context.declaresDialect && 'dialect',
    context.amongMany && 'many-tools',
    context.amongOddNames && 'odd-name',
    context.hasOptionalDialect ? 'optional-dialect' : 'other',
  ];
}

export const invalidOutputAccepted: Rule<'invalid-output-accepted'> = {
  *calls(group, { revision }) {
    if (revision < FIRST_WITH_OUTPUT_SCHEMA) return;
    const results = group.filter(
      ({ delivered, probe }) => delivered && probe.result.isError !== true,
    );
    const unchecked = results.find(
      ({ outcome, context }) =>
        outcome === 'accepted' && context?.outputCannotCompile && !context.afterNotification,
    );
    if (unchecked) {
      const message = `The outputSchema of ${cut(unchecked.probe.tool)} cannot compile, and the client accepted a result.`;
      yield violated(unchecked, ['uncompilable-schema'], message);
    }

    const invalid = results.filter(
      ({ resultFits, probe, context }) =>
        resultFits === false &&
        !context?.isFlawed &&
        (probe.kind !== 'dialect' || revision >= LAST_LEGACY),
    );
    const twinPassed = results.some(
      ({ resultFits, outcome }) => resultFits && outcome === 'accepted',
    );
    // Where the plainest fault gets through, that subtler ones do says nothing more.
    const plain = invalid.filter(
      ({ probe, outcome }) => probe.kind === 'wrong-type' && outcome !== 'unknown',
    );
    const plainest = plain.find(({ outcome }) => outcome === 'accepted');
    for (const call of invalid) {
      const { probe, outcome, context } = call;
      if (outcome === 'unknown') {
        yield untested(call, 'it could not be told whether a result was rejected');
      } else if (outcome === 'rejected') {
        yield twinPassed
          ? passed(call, 'the invalid result was rejected')
          : untested(call, 'no valid result was accepted either');
      } else if (plainest && call !== plainest) {
        yield allowed(call, 'a plainer fault got through already');
      } else {
        const { structuredContent } = probe.result;
        const { breaks: keywords = [] } = probe;
        const sent =
          structuredContent === undefined ? 'no structuredContent' : quote(structuredContent);
        const message = `${cut(probe.tool)} broke ${keywords.length > 0 && probe.kind !== 'wrong-type' ? `${keywords.map((keyword) => `\`${keyword}\``).join(', ')} in ` : ''}its outputSchema with ${sent}, and the client accepted the result.`;
        yield violated(
          keywords.length > 0 ? { ...call, keywords } : call,
          causesOf(call, context as ProbeContext, !plainest && plain.length > 0),
          message,
        );
      }
    }
  },
};
