import type { CauseOf, RuleId } from '#model';
import { factoryOf, type ClientClass, type Factory } from '../client/adapter.js';
import type { Route } from '../rpc/session.js';

export type FindingId = { [Rule in RuleId]: `${Rule}/${CauseOf<Rule>}` }[RuleId];

interface Facts {
  /** The finding that names this bug. */
  id: FindingId;
  /** A case of the corpus that is enough to show it. */
  shownBy: string;
  /** The kind of fault, out of public bug reports, that it stands for. */
  field?: FieldKind;
  /** The wire or era that the bug needs. */
  route?: Partial<Route>;
  /** The bug shows only on a huge, endless or cyclic catalog, which only the corpus has. */
  corpusOnly?: true;
}

export interface FaultyClient extends Facts {
  name: string;
  create: Factory;
}

/** A right client with one step overridden. */
export function bug(name: string, facts: Facts, Class: ClientClass): FaultyClient {
  return { name, ...facts, create: factoryOf(name, Class, facts.route) };
}

export const FIELD_KINDS = [
  'first page only',
  'stops on empty cursor',
  'loops on empty cursor',
  'null cursor',
  'repeated cursor',
  'unbounded walk',
  'page cap',
  'failed page',
  'failed refresh wipes list',
  'list_changed ignored',
  'list_changed race',
  'list_changed deadlock',
  'list_changed storm',
  'stale cache',
  'validator eviction',
  'metadata eviction',
  '$id collision',
  'dialect',
  'one bad schema',
  'result validation',
  'tool name',
  'duplicates',
  'duplicates across servers',
  'big frame',
  'split frame',
  'metadata dropped',
  'metadata ignored',
  'capability gating',
  'session expiry',
  'gateway cursor',
] as const;
export type FieldKind = (typeof FIELD_KINDS)[number];
