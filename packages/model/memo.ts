/** Remembers values by key, and forgets them all when it is full, so that memory stays flat. */
export class Memo<Value> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  get(key: string, make: () => Value): Value {
    let value = this.values.get(key);
    if (value === undefined) {
      if (this.values.size >= this.capacity) this.clear();
      this.values.set(key, (value = make()));
    }
    return value;
  }

  clear(): void {
    this.values.clear();
  }
}
