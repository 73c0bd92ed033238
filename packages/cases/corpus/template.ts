import type {
  Fault,
  ItemScript,
  Listing,
  Needs,
  Page,
  Scenario,
  Step,
  TriggeredChange,
} from '#model';

/** What happens to one list. A single letter stands for a made-up item of that list. */
export interface Script extends Listing {
  changes?: TriggeredChange[];
  faults?: Fault[];
  /** With steps of its own, a template has no variant on a refresh. */
  steps?: Step[];
  server?: Pick<Scenario, 'replies' | 'splitFrames' | 'capabilities' | 'neighbours' | 'handlers'>;
}

export interface CaseTemplate {
  name: string;
  description: string;
  script: Script | (() => Script);
  toolsOnly?: true;
  /** It costs a thousand requests or a wait, so the other lists get it on the first walk only. */
  costly?: true;
  /** Default: those of its fault. */
  needs?: Needs;
}

type Traits = Pick<CaseTemplate, 'toolsOnly' | 'costly' | 'needs'>;

export const toolsOnly: Traits = { toolsOnly: true };
export const costly: Traits = { costly: true };

export function template(
  name: string,
  description: string,
  script: Script | (() => Script),
  traits: Traits = {},
): CaseTemplate {
  return { name, description, script, ...traits };
}

/** Pages from `'ab'` (two made-up items), an array of items, or a whole page. */
export function pages(...scripts: (string | ItemScript[] | Page)[]): Listing {
  const pageOf = (script: string | ItemScript[] | Page): Page => {
    if (typeof script === 'string') return { items: script.split('') };
    return Array.isArray(script) ? { items: script } : script;
  };
  return { pages: scripts.map(pageOf) };
}

export function page(letters: string, next: unknown, extra: Partial<Page> = {}): Page {
  return { items: letters.split(''), next, ...extra };
}

export const LIST: Step = { do: 'list' };
export const CALL: Step = { do: 'call' };
export const PEEK: Step = { do: 'peek' };
export const WAIT: Step = { do: 'wait' };
export const REFRESH: Step = { do: 'refresh' };
export const RELEASE: Step = { do: 'release' };
