import { LAST_LEGACY, MODERN, type ItemScript, type ListKind, type Revision } from '#model';
import { described } from '../corpus/layouts.js';
import { NAME_PREFIXES, ODD_NAMES } from '../oddities.js';
import { nameOf, tool, type ToolKind } from '../tools.js';
import type { Dice } from './dice.js';

const EDITED: ToolKind[] = ['integer', 'string', 'narrow', 'wide', 'schemaless', 'schemaless'];
const ODD_NAME_GROUPS = Object.values(ODD_NAMES);

/** Kinds of tool that belong together, such as the two that share an `$id`. */
function toolGroups(revision: Revision): ToolKind[][] {
  const always: ToolKind[][] = [
    ['nested'],
    ['reference'],
    ['optional', 'schemaless'],
    ['shared-id-integer', 'shared-id-string'],
    ['2020-12', 'declared-2020-12', 'tuple'],
    ['draft-07'],
  ];
  if (revision >= MODERN)
    return [...always, ['array-output', 'scalar-output'], ['header'], ['header', 'bad-header']];
  return revision === LAST_LEGACY ? [...always, ['task-only']] : always;
}

/** Makes up the items of one list, and changes to them. */
export class Items {
  private count = 0;

  constructor(
    private readonly dice: Dice,
    private readonly list: ListKind,
    private readonly revision: Revision,
  ) {}

  fresh(): string {
    const index = this.count++;
    const round = index < 26 ? '' : Math.floor(index / 26);
    return `${NAME_PREFIXES[this.list]}_${String.fromCharCode(97 + (index % 26))}${round}`;
  }

  first(): ItemScript[] {
    const { dice } = this;
    if (dice.chance(5)) return [];
    let items: ItemScript[] = Array.from({ length: dice.between(2, 4) }, () => this.fresh());
    const add = (item: ItemScript): void => void (items = dice.insert(items, item));
    if (dice.chance(26))
      new Set([...dice.pick(ODD_NAME_GROUPS), ...dice.pick(ODD_NAME_GROUPS)]).forEach(add);
    if (this.list === 'tools') {
      const groups = toolGroups(this.revision);
      const kinds = dice.chance(42) ? [...dice.pick(groups), ...dice.pick(groups)] : [];
      if (dice.chance(15)) kinds.push(dice.pick(this.flawedKinds));
      for (const kind of kinds) add(tool(this.fresh(), kind));
    }
    if (items.length > 0 && dice.chance(12)) {
      const twin = dice.pick(items);
      add(this.list === 'tools' && dice.chance(70) ? tool(nameOf(twin), 'string') : twin);
    }
    return items;
  }

  /** The items after one or two additions, removals, renamings, reorderings or edits. */
  changed(before: ItemScript[]): ItemScript[] {
    const once = this.changedOnce(before);
    return this.dice.chance(50) ? this.changedOnce(once) : once;
  }

  private get flawedKinds(): ToolKind[] {
    const kinds: ToolKind[] = [
      'uncompilable',
      'uncompilable',
      'uncompilable',
      'non-object-input',
      'boolean-property',
      'boolean-property',
    ];
    return this.revision >= MODERN ? [...kinds, 'bad-header'] : kinds;
  }

  private changedOnce(items: ItemScript[]): ItemScript[] {
    const { dice } = this;
    const how =
      items.length === 0
        ? 'add'
        : dice.pick(['add', 'add', 'remove', 'rename', 'reorder', 'edit', 'edit', 'edit']);
    if (how === 'add') return dice.insert(items, this.fresh());
    if (how === 'reorder') return items.toReversed();
    const index = dice.between(0, items.length - 1);
    if (how === 'remove') return items.toSpliced(index, 1);
    return items.with(
      index,
      how === 'rename' ? this.fresh() : this.edited(items[index] as ItemScript),
    );
  }

  private edited(item: ItemScript): ItemScript {
    const name = nameOf(item);
    if (this.list !== 'tools') return described(name, `Edition ${this.count++}.`);
    if (typeof item !== 'string' && JSON.stringify(item).includes('"$id"')) {
      return tool(name, this.dice.pick(['shared-id-integer', 'shared-id-string']));
    }
    return tool(name, this.dice.pick(EDITED));
  }
}
