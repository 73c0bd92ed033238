import type { HistoryEvent } from '#model';
import type { Trial } from './trial.js';
import type { CaseRecord } from './record.js';
import type { Notes } from './verdict.js';
import type { View } from './view.js';

export interface Context {
  record: CaseRecord;
  notes: Notes;
  /** The answers before this one, but for calls. */
  earlier: View[];
}

/** A rule looks at the history through whichever of these it needs. */
export interface Rule {
  /** Each event, once the record holds it. */
  event?(event: HistoryEvent, at: number, context: Context): void;
  /** Each answer but those to calls. */
  answer?(view: View, context: Context): void;
  /** The `list` answer that stands when the settle time is over. */
  settled?(view: View, context: Context): void;
  /** At the end: the probes that count, grouped by tool and by the list that they followed. */
  trials?(group: Trial[], context: Context): void;
  end?(context: Context): void;
}
