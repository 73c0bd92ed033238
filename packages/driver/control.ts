import { controlCase } from '#cases';
import {
  LAST_LEGACY,
  MODERN,
  RULE_IDS,
  WIRE_TRAITS,
  type Revision,
  UsageError,
  applies,
  unobservedOf,
  type Observable,
  type Report,
  type RuleId,
  type RuleSettings,
} from '#model';
import type { CaseResult } from './case-result.js';
import type { CaseRunner } from './runner.js';
import type { Waits } from './waits.js';

const CONTROL_CONFIRM_MS = 5000;

/** With any of these, nothing that follows could be trusted. Other faults are left to the run. */
const HINTS: Partial<Record<RuleId, string>> = {
  'catalog-refused': "list must resolve to the entries, for each kind in the adapter's `lists`.",
  'catalog-phantom':
    'If the client renames tools, give each entry its description. If it has tools of its own, leave them out.',
  'catalog-incomplete': 'list must wait until the client has its list, and give every entry of it.',
  'tool-uncallable': 'call must send the call under the name that list gave, and await it.',
  'call-misrouted': 'call must send the call under the name that list gave.',
  'valid-output-rejected': 'call must throw only if the client rejects the result.',
  'client-hung': 'Each function of the adapter must settle.',
  'client-crashed': 'Run the adapter by itself to see the whole error.',
};

export function reportedClient(client: Report['client'], observable: Observable): Report['client'] {
  const unobserved = unobservedOf(observable);
  return RULE_IDS.every((rule) => applies(rule, unobserved)) ? client : { ...client, unobserved };
}

/** Why nothing that follows this result of the control case could be trusted, if that is so. */
function flawOf(
  result: CaseResult,
  observable: Observable,
  rules: RuleSettings,
): string | undefined {
  const { connectError, violations, skipped, revision, exercised } = result;
  if (connectError?.early) return `connect threw before any handshake: ${connectError.message}`;
  // A client that lists and calls rightly, and then hangs or crashes as it closes, can be judged.
  const worked = exercised.includes('catalog-incomplete');
  const faults = violations.filter(({ rule, causes }) => {
    if (rules[rule] === 'off') return false;
    return rule === 'client-crashed' ? !worked : causes[0] !== 'on-close';
  });
  for (const [rule, hint] of Object.entries(HINTS)) {
    const fault = faults.find((violation) => violation.rule === rule);
    if (fault) return observable.steps ? `${fault.message}\n${hint}` : fault.message;
  }
  if (connectError) return connectError.message;
  if (!revision) return 'The client never spoke to the server that it was given.';
  if (skipped !== undefined) return skipped;
  if (worked) return undefined;
  return observable.entries ? 'The client gave no list.' : 'The client read no list to its end.';
}

/** Runs the control case, which shows the client's revision and wire, or that its adapter is broken. */
export async function runControl(
  runner: CaseRunner,
  waits: Waits,
  rules: RuleSettings,
): Promise<Report['client']> {
  const { name, observable } = runner.client;
  const run = (confirmMs = 0): Promise<CaseResult> => {
    const options = waits.options('medium');
    return runner.run(controlCase(), { ...options, longest: options.real, confirmMs });
  };
  let result = await run();
  // A first connection loads code, which may be work that the virtual clock does not see.
  if (result.firedTimers && flawOf(result, observable, rules))
    result = await run(CONTROL_CONFIRM_MS);
  const flaw = flawOf(result, observable, rules);
  const { revision, wire } = result;
  if (flaw !== undefined || !revision || !wire) {
    const hint = observable.steps
      ? ''
      : '\nIt gets the URL of a Streamable HTTP server as its last argument.';
    throw new UsageError(
      `${name} fails the control case (one item in each list, one valid result), so there is no verdict.\n${flaw}${hint}`,
    );
  }
  waits.realTime = !result.virtual;
  waits.carriesBytes = WIRE_TRAITS[wire].carriesBytes;
  return reportedClient({ name, revision, wire }, observable);
}

/** The last revision of the era that the client did not choose, if it passes the control case there too. */
export async function otherEraOf(
  runner: CaseRunner,
  chosen: Revision,
  waits: Waits,
  rules: RuleSettings,
): Promise<Revision | undefined> {
  const revision = chosen >= MODERN ? LAST_LEGACY : MODERN;
  const options = waits.options('medium');
  const result = await runner.run(
    { ...controlCase(), revision },
    { ...options, unseenMs: Math.min(options.unseenMs, 2000) },
  );
  const speaks = result.revision === revision && !result.impliedRevision;
  return speaks && flawOf(result, runner.client.observable, rules) === undefined
    ? revision
    : undefined;
}
