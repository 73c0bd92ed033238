import type { Item, LaidOutPage, VersionEvent } from '#model';

/** Past any of these, a bound of the client is taken to be the cause of a refusal unless another is shown. */
export const LARGE = { pages: 30, items: 60, bytes: 64 * 1024 };

type Content = Pick<LaidOutPage, 'items' | 'next'>;

export function bytesOf({ items, next }: Content): number {
  return Buffer.byteLength(JSON.stringify([next, ...items.map((item) => item.definition)]));
}

export const isLargeFrame = (page: Content): boolean => bytesOf(page) > LARGE.bytes;

/** One whole version of a list, and the facts about it that verdicts turn on. */
export class Version {
  readonly number: number;
  readonly pages: LaidOutPage[];
  readonly endless: boolean;
  readonly isView: boolean;
  readonly keepsSnapshot: boolean;
  readonly items: Item[] = [];
  readonly byIdentity = new Map<string, Item[]>();
  private large: boolean | undefined;

  constructor(
    event: VersionEvent,
    readonly at: number,
  ) {
    this.number = event.version;
    this.pages = event.pages;
    this.endless = event.endless;
    this.isView = event.view === true;
    this.keepsSnapshot = event.cursors === 'snapshot';
    for (const page of event.pages) {
      for (const item of page.items) {
        this.items.push(item);
        const namesakes = this.byIdentity.get(item.identity);
        if (namesakes) namesakes.push(item);
        else this.byIdentity.set(item.identity, [item]);
      }
    }
  }

  has({ identity, key }: Item): boolean {
    return this.byIdentity.get(identity)?.some((item) => item.key === key) ?? false;
  }

  get cycles(): boolean {
    return !this.endless && typeof this.pages.at(-1)?.next === 'string';
  }

  get hasDuplicates(): boolean {
    return this.byIdentity.size < this.items.length;
  }

  /** Whether one cursor leads to several pages. */
  get repeatsCursor(): boolean {
    const cursors = this.pages.slice(0, -1).map((page) => page.next);
    return cursors.length > 1 && new Set(cursors).size < cursors.length;
  }

  /** No right client has a bound that this passes. */
  get isSmall(): boolean {
    return this.pages.length <= 2 && this.items.length <= 3 && !this.isLarge;
  }

  get isLarge(): boolean {
    return (this.large ??=
      this.pages.length > LARGE.pages ||
      this.items.length > LARGE.items ||
      this.pages.reduce((sum, page) => sum + bytesOf(page), 0) > LARGE.bytes);
  }
}
