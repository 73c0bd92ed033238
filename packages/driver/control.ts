import { controlCase } from '#cases';
import {
  RULE_IDS,
  UsageError,
  applies,
  unobservedOf,
  type Observable,
  type Report,
  type RuleId,
  type RuleSettings,
} from '#model';
import type { CaseRunner, Timeouts } from './runner.js';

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

/** Runs the control case, which shows the client's revision and wire, or that its adapter is broken. */
export async function runControl(
  runner: CaseRunner,
  timeouts: Timeouts,
  rules: RuleSettings,
): Promise<Report['client']> {
  const { name, observable } = runner.client;
  const refuse = (problem: string): never => {
    const hint = observable.steps
      ? ''
      : '\nIt gets the URL of a Streamable HTTP server as its last argument.';
    throw new UsageError(
      `${name} fails the control case (one item in each list, one valid result), so there is no verdict.\n${problem}${hint}`,
    );
  };
  const { connectError, violations, skipped, revision, wire, exercised } = await runner.run(
    controlCase(),
    timeouts,
  );
  if (connectError?.early) refuse(`connect threw before any handshake: ${connectError.message}`);
  // A client that lists and calls rightly, and then hangs or crashes as it closes, can be judged.
  const worked = exercised.includes('catalog-incomplete');
  const faults = violations.filter(({ rule, causes }) => {
    if (rules[rule] === 'off') return false;
    return rule === 'client-crashed' ? !worked : causes[0] !== 'on-close';
  });
  for (const [rule, hint] of Object.entries(HINTS)) {
    const fault = faults.find((violation) => violation.rule === rule);
    if (fault) refuse(observable.steps ? `${fault.message}\n${hint}` : fault.message);
  }
  if (connectError) refuse(connectError.message);
  if (skipped !== undefined) refuse(skipped);
  if (!revision || !wire) return refuse('The client never spoke to the server that it was given.');
  if (!worked)
    refuse(observable.entries ? 'The client gave no list.' : 'The client read no list to its end.');
  return reportedClient({ name, revision, wire }, observable);
}
