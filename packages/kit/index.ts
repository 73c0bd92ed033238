export { paginator } from '#adapters';
export { corpus, listings, namedCase, scenarios, type NamedCase, type Target } from '#cases';
export { judge, type Verdict, type Violation } from '#judge';
export {
  UNKNOWN_OUTCOME,
  UsageError,
  explain,
  failed,
  lying,
  marked,
  paged,
  problemsOf,
  type Problem,
  type Change,
  type CheckPlan,
  type CheckSettings,
  type ClientUnderTest,
  type Connection,
  type Endpoint,
  type Entry,
  type Fault,
  type Finding,
  type History,
  type HistoryEvent,
  type ListKind,
  type Listing,
  type Observable,
  type Page,
  type Progress,
  type Report,
  type Revision,
  type RuleId,
  type RuleSetting,
  type Scenario,
  type ServerTransport,
  type Step,
  type Transport,
  type Wire,
} from '#model';
export { renderFinding, renderHtml, renderJson, renderJunit, renderTerminal } from '#report';
export { fakeServer, type FakeServer, type Hold } from '#server';
export { check, createChecker, type CheckOptions, type ClientChecker } from './check.js';
