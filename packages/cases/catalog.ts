import { jsonCopy, listingsOf, marked, paged, type JsonObject, type Scenario } from '#model';

/** A user's own tool definitions, laid out by the corpus and the generators. */
export class RealCatalog {
  static readonly WHOLE_CASES = ['whole-catalog', 'whole-catalog-reversed'] as const;

  private readonly tools: JsonObject[];

  constructor(definitions: JsonObject[]) {
    this.tools = definitions.map(marked);
  }

  /** Every tool, in both orders, so that each stands on an earlier page and on a later one. */
  wholeCases(): Scenario[] {
    const size = Math.max(1, Math.ceil(this.tools.length / 4));
    const [inOrder, reversed] = RealCatalog.WHOLE_CASES;
    return [
      { name: inOrder, tools: paged(this.tools, { size }) },
      { name: reversed, tools: paged(this.tools.toReversed(), { size }) },
    ];
  }

  /** Puts real tools in place of plainly named ones, as far as they go. Each case starts elsewhere. */
  layInto(scenario: Scenario, caseIndex: number): Scenario {
    const copy = jsonCopy(scenario) as Scenario;
    const chosen = new Map<string, JsonObject>();
    const standIn = (name: string): JsonObject | string => {
      if (!chosen.has(name) && /^(tool|item)_\w+$/.test(name) && chosen.size < this.tools.length) {
        chosen.set(name, this.tools[(caseIndex + chosen.size) % this.tools.length] as JsonObject);
      }
      return chosen.get(name) ?? name;
    };
    for (const { list, listing } of listingsOf(copy)) {
      if (list !== 'tools') continue;
      for (const page of listing.pages) {
        page.items = page.items.map((item) => (typeof item === 'string' ? standIn(item) : item));
      }
    }
    return copy;
  }
}
