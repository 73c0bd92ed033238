import type { Feature } from './features.js';
import type { Json, JsonObject } from './json.js';
import type { Observable } from './observable.js';
import type { ListKind, Revision } from './protocol.js';
import type { Basis, RuleId, Severity } from './rules.js';
import type { ProbeKind, Scenario } from './scenario-schema.js';
import type { Wire } from './wires.js';

/** The first few names of a page or an answer, and how many there are in all. */
export interface Names {
  first: string[];
  total: number;
}

/** One line of a finding's trace. `fault` marks the line where the client went wrong. */
export type TraceLine = { fault?: true } & (
  | {
      type: 'page';
      server: number;
      list: ListKind;
      /** Absent on a request without a cursor. Long cursors are cut. */
      cursor?: Json;
      /** Counted from 1. Absent, like `items`, if the request failed. */
      page?: number;
      items?: Names;
      next?: Json;
      failure?: string;
    }
  | { type: 'change'; server: number; list: ListKind; items: Names }
  | { type: 'notification'; server: number; list: ListKind; count: number }
  | {
      type: 'answer';
      op: 'connect' | 'list' | 'peek' | 'refresh' | 'page' | 'close';
      list: ListKind;
      items?: Names;
      error?: string;
    }
  | {
      type: 'call';
      server: number;
      tool: string;
      probe: ProbeKind;
      /** What the server had ready. */
      result: 'valid' | 'invalid' | 'error';
      arrived: boolean;
      accepted: boolean;
      /** It could not be told whether the client accepted the result. */
      unknown?: true;
      error?: string;
    }
  /** A wait, a hang, a crash, or lines left out. */
  | { type: 'note'; text: string }
);

/** What a finding is about, for a stand-alone reproduction. */
export interface Subject {
  list: ListKind;
  /** For a finding about a call: what was sent, and what the server answered. */
  call?: { tool: string; arguments: JsonObject; result: JsonObject };
}

export interface Finding {
  /** `rule/cause`, the same under any seed. */
  id: string;
  rule: RuleId;
  severity: Severity;
  basis: Basis;
  /** The revision in which its scenario shows it. */
  revision: Revision;
  /** What happened. `explain(id)` has the diagnosis and the usual fix. */
  message: string;
  /** The number of cases that showed it. */
  count: number;
  /** The first of them: its place in the whole run, from 0, and its name. */
  firstCase: { index: number; name: string };
  /** The smallest scenario that shows it. */
  scenario: Scenario;
  /** What proves the cause: the scenario passes without this feature, as `twin`. */
  experiment?: {
    feature: Feature;
    twin: Scenario;
    /** For a finding that names no cause: the other features that it needs. */
    alsoNeeds?: Feature[];
  };
  subject: Subject;
  trace: TraceLine[];
  /** The baseline has it, so it does not fail the run. */
  known?: true;
}

export type RuleStatus = 'pass' | 'warn' | 'fail' | 'off' | 'not-exercised';

export const REPORT_VERSION = 2;

/** Holds no time, port or path. Findings are sorted by id, and the keys of counts by name. */
export interface Report {
  pagewalk: typeof REPORT_VERSION;
  client: {
    name: string;
    revision: Revision;
    /** The revision of the other era, if the client speaks both. */
    alsoSpeaks?: Revision;
    wire: Wire;
    /** What could not be observed of it. Present if that leaves a rule out. */
    unobserved?: (keyof Observable)[];
  };
  seed: number;
  /** Present in the report of one shard. `index` counts from 1. */
  shard?: { index: number; count: number };
  /** Present in the report of one shard: the options of its run, which all shards must share. */
  plan?: Record<string, string>;
  /** The run was stopped before its end. */
  interrupted?: true;
  cases: { total: number; pass: number; warn: number; fail: number; skipped: number };
  rules: Record<RuleId, RuleStatus>;
  /** By feature of a scenario: the number of cases that had it. */
  features: Record<string, number>;
  /** By reason: the number of cases in which something could not be put to the test. */
  notExercised: Record<string, number>;
  findings: Finding[];
  /** The ids of baseline entries whose scenario now passes. Present if there are any. */
  stale?: string[];
  /** Why the run is no pass, although nothing failed. */
  noVerdict?: string;
}

export interface BaselineEntry {
  id: string;
  scenario: Scenario;
}

/** Whether a run fails: a failing finding that the baseline lacks, a stale entry, or no verdict. */
export function failed(report: Report): boolean {
  const isNew = (finding: Finding): boolean => finding.severity === 'fail' && !finding.known;
  return (
    report.findings.some(isNew) || report.stale !== undefined || report.noVerdict !== undefined
  );
}

type Example = Pick<Finding, 'severity' | 'firstCase'>;

/** Orders the cases of one finding by which is to stand for it: the first of those that fail. */
export function byExample(a: Example, b: Example): number {
  return a.severity === b.severity
    ? a.firstCase.index - b.firstCase.index
    : a.severity === 'fail'
      ? -1
      : 1;
}
