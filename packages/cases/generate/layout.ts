import type { ItemScript, Page } from '#model';
import { ODD_CURSORS } from '../oddities.js';
import type { Dice } from './dice.js';

const CURSOR_GROUPS = Object.values(ODD_CURSORS);

/** Cuts items into at least `fewest` pages of one to three, with made-up cursors. */
export function plainPages(dice: Dice, items: ItemScript[], fewest = 1): Page[] {
  if (fewest === 1 && (items.length === 0 || dice.chance(15))) return [{ items }];
  const pages: Page[] = [];
  for (let start = 0; start < items.length || pages.length < fewest;) {
    const size =
      pages.length === 0 && fewest > 1
        ? Math.min(dice.between(1, 3), Math.max(1, items.length - 1))
        : dice.between(1, 3);
    pages.push({ items: items.slice(start, start + size) });
    start += size;
  }
  return pages;
}

/** Pages with a random subset of the features of a layout switched on. */
export function oddPages(dice: Dice, items: ItemScript[]): Page[] {
  let pages = plainPages(dice, items);
  if (dice.chance(22)) {
    const empty = dice.chance(30)
      ? [
          { items: [], next: 'e1' },
          { items: [], next: 'e1' },
        ]
      : [{ items: [] }];
    pages = pages.toSpliced(dice.between(0, pages.length - empty.length + 1), 0, ...empty);
  }
  const linked = pages.slice(0, -1);
  if (linked.length > 0 && dice.chance(45)) {
    const used = new Set<string>();
    for (const page of linked) {
      const cursor = dice.pick(dice.pick(CURSOR_GROUPS));
      if (!used.has(cursor)) page.next = cursor;
      used.add(cursor);
    }
  }
  if (linked.length > 0 && dice.chance(16)) dice.pick(linked).next = '';
  if (linked.length > 1 && dice.chance(16)) {
    const from = dice.between(0, linked.length - 2);
    const repeats = dice.chance(60) ? linked.slice(from) : [linked[from], linked.at(-1)];
    for (const page of repeats) (page as Page).next = 'c1';
  }
  if (linked.length > 0 && dice.chance(6))
    dice.pick(linked).next = dice.pick([0, 2, false, { offset: 1 }]);
  else if (dice.chance(7)) (pages.at(-1) as Page).next = null;
  return pages;
}
