export { paginator } from '#adapters';
export { corpus, listings, namedCase, scenarios, type NamedCase, type Target } from '#cases';
export type { Progress } from '#driver';
export {
  UsageError,
  explain,
  failed,
  lying,
  marked,
  paged,
  type Change,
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
  type Page,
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
export {
  check,
  createChecker,
  type CheckOptions,
  type CheckPlan,
  type CheckSettings,
  type ClientChecker,
} from './check.js';
