import { LRUCache } from 'lru-cache';

/** Remembers the values of the keys that were used last, so that memory stays flat. */
export class BoundedCache<Value extends object | string> {
  readonly #values: LRUCache<string, Value>;

  /** `characters` bounds the total length of the keys. */
  constructor(entries: number, characters = 8 * 2 ** 20) {
    const sizeCalculation = (_value: Value, key: string): number => key.length + 1;
    this.#values = new LRUCache({ max: entries, maxSize: characters, sizeCalculation });
  }

  get(key: string, make: (key: string) => Value): Value {
    let value = this.#values.get(key);
    if (value === undefined) this.#values.set(key, (value = make(key)));
    return value;
  }

  clear(): void {
    this.#values.clear();
  }
}
