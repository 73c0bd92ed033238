import {
  RULE_IDS,
  UsageError,
  byExample,
  type Finding,
  type Report,
  type RuleStatus,
} from '#model';
import { canonical } from './json.js';
import { jsonText, safeText } from './text.js';

const WORST_FIRST: RuleStatus[] = ['fail', 'warn', 'pass', 'not-exercised', 'off'];

/** What the shards of one run have in common. */
const SHARED: Record<string, (report: Report) => unknown> = {
  'the number of shards': ({ shard }) => shard?.count,
  'the client': ({ client }) => [client.name, client.revision, client.wire].join(', '),
  'the seed': ({ seed }) => seed,
  'the rules that are off': ({ rules }) => RULE_IDS.filter((rule) => rules[rule] === 'off'),
};

function refuse(cause: string): never {
  throw new UsageError(`cannot merge: ${cause}`);
}

function checkPlans(reports: Report[]): void {
  const plans = reports.flatMap(({ plan }) => (plan ? [plan] : []));
  if (plans.length > 0 && plans.length < reports.length) {
    refuse('the reports are from different releases of pagewalk');
  }
  for (const option of new Set(plans.flatMap((plan) => Object.keys(plan)))) {
    const values = new Set(plans.map((plan) => safeText(plan[option] ?? 'none')));
    if (values.size > 1) {
      refuse(`the reports differ in ${safeText(option)}: ${[...values].join(' and ')}`);
    }
  }
}

/** Cases are dealt out in turn, which shows most mixed runs also in reports that name no plan. */
function checkSizes(reports: Report[]): void {
  const sizes = reports
    .filter(({ interrupted }) => !interrupted)
    .sort((a, b) => (a.shard?.index ?? 0) - (b.shard?.index ?? 0))
    .map(({ cases }) => cases.total);
  const [first = 0] = sizes;
  if (sizes.some((size, at) => size < first - 1 || size > (sizes[at - 1] ?? size))) {
    refuse(`shards of ${sizes.join(' and ')} cases are not of one run; give all the same options`);
  }
}

function checkShards(reports: Report[]): void {
  const shards = reports.map(
    ({ shard }, at) => shard ?? refuse(`report ${at + 1} is of a whole run, not of a shard`),
  );
  for (const [what, valueOf] of Object.entries(SHARED)) {
    const values = new Set(reports.map((report) => jsonText(valueOf(report))));
    if (values.size > 1) refuse(`the reports differ in ${what}: ${[...values].join(' and ')}`);
  }
  const seen = new Set<number>();
  for (const { index, count } of shards) {
    if (index < 1 || index > count) refuse(`there is no shard ${index}/${count}`);
    if (seen.has(index)) refuse(`shard ${index}/${count} is given twice`);
    seen.add(index);
  }
  const count = shards[0]?.count ?? 0;
  for (let index = 1; index <= count; index++) {
    if (!seen.has(index)) refuse(`shard ${index}/${count} is missing`);
  }
}

function sum<Counts extends Record<string, number>>(parts: Counts[]): Counts {
  const totals = new Map<string, number>();
  for (const [key, count] of parts.flatMap((part) => Object.entries(part))) {
    totals.set(key, (totals.get(key) ?? 0) + count);
  }
  return Object.fromEntries(totals) as Counts;
}

/** A single run shrinks the first case of each id, so the earliest finding stands for all. */
function joinFindings(findings: Finding[]): Finding[] {
  const joined = new Map<string, Finding>();
  for (const finding of findings.toSorted(byExample)) {
    const earlier = joined.get(finding.id);
    if (earlier && earlier.known !== finding.known) {
      refuse(`the reports differ in their baseline: only some know ${finding.id}`);
    }
    if (earlier) earlier.count += finding.count;
    else joined.set(finding.id, { ...finding });
  }
  return [...joined.values()];
}

/** Joins the reports of all shards, in any order, into the report that a single run gives. */
export function mergeReports(reports: Report[]): Report {
  const first = reports[0] ?? refuse('no report is given');
  if (reports.length === 1 && !first.shard) return canonical(first);
  checkShards(reports);
  checkPlans(reports);
  checkSizes(reports);
  const statuses = RULE_IDS.map((rule) => [
    rule,
    WORST_FIRST.find((status) => reports.some(({ rules }) => rules[rule] === status)),
  ]);
  const stale = [...new Set(reports.flatMap((report) => report.stale ?? []))];
  const noVerdict = reports.find((report) => report.noVerdict)?.noVerdict;
  return canonical({
    pagewalk: first.pagewalk,
    client: first.client,
    seed: first.seed,
    ...(reports.some((report) => report.interrupted) && { interrupted: true }),
    cases: sum(reports.map((report) => report.cases)),
    rules: Object.fromEntries(statuses) as Report['rules'],
    features: sum(reports.map((report) => report.features)),
    notExercised: sum(reports.map((report) => report.notExercised)),
    findings: joinFindings(reports.flatMap((report) => report.findings)),
    ...(stale.length > 0 && { stale }),
    ...(noVerdict !== undefined && { noVerdict }),
  });
}
