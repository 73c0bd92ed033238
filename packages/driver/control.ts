import { controlCase } from '#cases';
import { UsageError, type Report, type RuleId } from '#model';
import type { CaseRunner, Patience } from './runner.js';
import type { RuleSettings } from './tally.js';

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

/** Runs the control case, which shows the client's revision and wire, or that its adapter is broken. */
export async function runControl(
  runner: CaseRunner,
  patience: Patience,
  rules: RuleSettings,
): Promise<Report['client']> {
  const { name, wireOnly } = runner.client;
  const refuse = (problem: string): never => {
    throw new UsageError(
      `${name} fails the control case (one item in each list, one valid result), so there is no verdict.\n${problem}`,
    );
  };
  const { connectError, sightings, skipped, revision, wire, exercised } = await runner.run(
    controlCase(),
    patience,
  );
  if (connectError !== undefined) refuse(`connect threw before any handshake: ${connectError}`);
  // A client that lists and calls rightly, and then hangs or crashes as it closes, can be judged.
  const worked = exercised.includes('catalog-incomplete');
  const faults = sightings.filter(({ rule, causes }) => {
    if (rules[rule] === 'off') return false;
    return rule === 'client-crashed' ? !worked : causes[0] !== 'on-close';
  });
  for (const [rule, hint] of Object.entries(HINTS)) {
    const fault = faults.find((sighting) => sighting.rule === rule);
    if (fault) refuse(`${fault.message}\n${hint}`);
  }
  if (skipped !== undefined) refuse(skipped);
  if (!revision || !wire) return refuse('The client never spoke to the server that it was given.');
  if (!worked)
    refuse(wireOnly ? 'The client read no list to its end.' : 'The client gave no list.');
  return { name, revision, wire };
}
