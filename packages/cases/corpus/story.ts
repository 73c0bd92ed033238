import type {
  Fault,
  ItemScript,
  Listing,
  Page,
  Revision,
  Scenario,
  Step,
  TriggeredChange,
  Wire,
} from '#model';

/** What a client must be for a case to mean anything. */
export interface Needs {
  since?: Revision;
  until?: Revision;
  wires?: Wire[];
  neighbours?: true;
}

/** What happens to one list. A single letter stands for a made-up item of that list. */
export interface Script extends Listing {
  changes?: TriggeredChange[];
  faults?: Fault[];
  /** With steps of its own, a story has no variant on a refresh. */
  steps?: Step[];
  server?: Pick<Scenario, 'replies' | 'splitFrames' | 'capabilities' | 'neighbours' | 'handlers'>;
}

export interface Story {
  name: string;
  description: string;
  script: () => Script;
  toolsOnly?: true;
  /** It costs a thousand requests or a wait, so the other lists get it on the first walk only. */
  costly?: true;
  needs?: Needs;
}

type Traits = Pick<Story, 'toolsOnly' | 'costly' | 'needs'>;

export function story(
  name: string,
  description: string,
  script: Script | (() => Script),
  traits: Traits = {},
): Story {
  return {
    name,
    description,
    script: typeof script === 'function' ? script : () => script,
    ...traits,
  };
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
