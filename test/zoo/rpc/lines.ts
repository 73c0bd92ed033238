import { StringDecoder } from 'node:string_decoder';

/** Turns chunks of bytes into lines of any length. */
export class Lines {
  private readonly decoder = new StringDecoder('utf8');
  protected unfinished = '';

  constructor(private readonly onLine: (line: string) => void) {}

  push(chunk: Buffer): void {
    const [first = '', ...rest] = this.decode(chunk).split('\n');
    this.unfinished += first;
    for (const start of rest) {
      this.emit(this.unfinished);
      this.unfinished = start;
    }
  }

  end(): void {
    if (this.unfinished) this.emit(this.unfinished);
  }

  protected decode(chunk: Buffer): string {
    return this.decoder.write(chunk);
  }

  protected emit(line: string): void {
    this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
}
