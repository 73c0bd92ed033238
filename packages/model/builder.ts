import { UsageError } from './errors.js';
import type { ItemScript, Listing, Page } from './scenario-schema.js';

export interface PagedOptions {
  /** Items on each page. Default: 1. */
  size?: number;
  /** The cursors that lead to page 2, 3 and so on. The rest are made up. */
  cursors?: string[];
  /** How counted items are named: `tool_1`, `tool_2`. Default: `tool`. */
  prefix?: string;
}

/** Lays out items, or that many made-up ones, in pages: `paged(50, { size: 7 })`. */
export function paged(items: number | ItemScript[], options: PagedOptions = {}): Listing {
  const { size = 1, cursors = [], prefix = 'tool' } = options;
  if (!Number.isInteger(size) || size < 1) {
    throw new UsageError(`paged: size must be a whole number from 1, not ${size}`);
  }
  if (typeof items === 'number' && (!Number.isInteger(items) || items < 0)) {
    throw new UsageError(`paged: the count must be a whole number from 0, not ${items}`);
  }
  const all =
    typeof items === 'number'
      ? Array.from({ length: items }, (_, index) => `${prefix}_${index + 1}`)
      : items;
  const length = Math.max(1, Math.ceil(all.length / size));
  if (cursors.length >= length) {
    throw new UsageError(`paged: ${cursors.length} cursors need more than ${length} pages`);
  }
  const pages = Array.from({ length }, (_, index): Page => {
    const page = { items: all.slice(index * size, (index + 1) * size) };
    return index < cursors.length ? { ...page, next: cursors[index] } : page;
  });
  return { pages };
}

/** Handlers by which these made-up tools break their `outputSchema`. */
export function lying(...tools: string[]): Record<string, Record<string, unknown>> {
  return Object.fromEntries(
    tools.map((tool) => [tool, { structuredContent: { value: 'not-an-integer' } }]),
  );
}
