import { createRequire } from 'node:module';
import type { LRUCache } from 'lru-cache';

/** Remembers the values of the keys that were used last, so that memory stays flat. */
export class BoundedCache<Value extends object | string> {
  #values: LRUCache<string, Value> | undefined;

  /** `characters` bounds the total length of the keys. */
  constructor(
    private readonly entries: number,
    private readonly characters = 8 * 2 ** 20,
  ) {}

  get(key: string, make: (key: string) => Value): Value {
    this.#values ??= this.#create();
    let value = this.#values.get(key);
    if (value === undefined) this.#values.set(key, (value = make(key)));
    return value;
  }

  clear(): void {
    this.#values?.clear();
  }

  /** On first use, so that a command which caches nothing does not load the library. */
  #create(): LRUCache<string, Value> {
    const { LRUCache } = createRequire(import.meta.url)('lru-cache') as typeof import('lru-cache');
    const sizeCalculation = (_value: Value, key: string): number => key.length + 1;
    return new LRUCache({ max: this.entries, maxSize: this.characters, sizeCalculation });
  }
}
