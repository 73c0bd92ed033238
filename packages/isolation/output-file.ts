import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { UsageError, messageOf } from '#model';

const POLL_MS = 50;
const CHUNK_BYTES = 64 * 1024;
/** A longer line may come in pieces. */
const MAX_LINE = 4000;

/** Gets each line that the client prints, without its colours, until it returns `false`. */
export type OnOutput = (line: string) => boolean;

/** In the working folder if the temporary one is read-only, as it is in some containers. */
function openNamelessFile(): number {
  const problems: string[] = [];
  for (const folder of [tmpdir(), '.']) {
    const path = join(folder, `pagewalk-output-${randomUUID()}`);
    try {
      const fd = openSync(path, 'ax+', 0o600);
      unlinkSync(path);
      return fd;
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  throw new UsageError(`set TMPDIR to a folder that can be written to: ${problems[0]}`);
}

/**
 * The stdout and stderr of a child. It is a file, because Node queues what does not fit into a
 * pipe, and loses it when the process exits, spins or is killed.
 */
export class OutputFile {
  readonly fd = openNamelessFile();
  readonly #poll = setInterval(() => this.#read(), POLL_MS).unref();
  readonly #decoder = new StringDecoder();
  #onOutput: OnOutput | undefined;
  #position = 0;
  #unfinishedLine = '';

  constructor(onOutput: OnOutput) {
    this.#onOutput = onOutput;
  }

  /** Passes the rest on. Call it once the writers are gone. */
  close(): void {
    clearInterval(this.#poll);
    this.#read();
    if (this.#unfinishedLine) this.#pass('\n');
    closeSync(this.fd);
  }

  #read(): void {
    const { size } = fstatSync(this.fd);
    // A shell's `> /dev/stderr` empties the file.
    if (size < this.#position) this.#position = 0;
    // Not up to the end of the file: a client in a loop may print faster than this reads.
    while (this.#onOutput && this.#position < size) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(this.fd, chunk, 0, CHUNK_BYTES, this.#position);
      if (length === 0) return;
      this.#position += length;
      this.#pass(this.#decoder.write(chunk.subarray(0, length)));
    }
    // What nobody reads must not fill the disk. Windows cannot cut a file that is appended to.
    if (!this.#onOutput && size > 0 && process.platform !== 'win32') ftruncateSync(this.fd);
  }

  #pass(text: string): void {
    const lines = (this.#unfinishedLine + text).split(/\r?\n/);
    this.#unfinishedLine = lines.at(-1)!.length > MAX_LINE ? '' : lines.pop()!;
    const plain = lines.map((line) => stripVTControlCharacters(line).replaceAll('\t', '  '));
    if (!plain.every((line) => this.#onOutput?.(line))) this.#onOutput = undefined;
  }
}
