import type { RuleSettings } from '#model';
import type { ClientOptions } from '../../shared/client-source.js';
import type { ReportOptions } from '../../shared/report-options.js';

export interface CheckOptions extends ClientOptions, ReportOptions {
  runs?: number;
  seed?: number | 'random';
  corpus: boolean;
  scenario?: string[];
  catalog?: string;
  shard?: { index: number; count: number };
  jobs?: number;
  rule?: RuleSettings;
  baseline?: string;
  updateBaseline?: true;
  settleMs?: number;
  timeoutMs?: number;
  saveTo?: string;
  verbose?: true;
}
