import { createRequire } from 'node:module';
import { spansOf, type Span } from './spans.js';

/** What secretlint's rules use of their interface. */
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: object): void };
}

type Scanner = (text: string) => Span[];

const PRESET = '@secretlint/secretlint-rule-preset-recommend';

/** Runs the rules without secretlint's core, which is asynchronous and starts a global profiler. */
function loadScanner(): Scanner {
  let rules: Rule[];
  try {
    ({ rules } = createRequire(import.meta.url)(PRESET) as { rules: Rule[] });
  } catch {
    // Jest and Node 22 before 22.12 cannot `require` an ES module. Take all that could be a token.
    return (text) =>
      spansOf(text, /(?<![\w.+-])(?=[\w.+-]*(\d|[A-Z]{20}))(?=[\w.+-]*[a-zA-Z\d]{20})[\w.+-]+/g);
  }
  let found: Span[] = [];
  const context = {
    createTranslator: () => () => ({}),
    report: ({ range }: { range: Span }) => found.push(range),
  };
  // A `secretlint-disable` in the text must not switch the rules off.
  const scanners = rules
    .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
    .map((rule) => rule.create(context, { enableIDScanRule: true }));
  return (content) => {
    found = [];
    for (const scanner of scanners) scanner.file({ content, ext: '' });
    return found;
  };
}

let scanner: Scanner | undefined;

/** Where a text has a credential in the format of a known service, or a private key. */
export function scan(text: string): Span[] {
  return (scanner ??= loadScanner())(text);
}
