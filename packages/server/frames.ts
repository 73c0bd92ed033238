import type { Writable } from 'node:stream';
import { sleep } from './real-time.js';

/** Long enough for the first part to be read by itself. */
const SPLIT_PAUSE_MS = 4;

export interface FrameWriter {
  write(frame: string): void;
  /** Runs `finish` once everything before it is written. */
  after(finish: () => void): void;
}

/** Writes frames in order; with `split`, each in two parts, cut inside a character if possible. */
export function frameWriter(output: Writable, split: boolean | undefined): FrameWriter {
  const write = (part: string | Buffer): void => {
    if (output.writable) output.write(part);
  };
  if (!split) return { write, after: (finish) => finish() };
  let queue = Promise.resolve();
  const after = (finish: () => void | Promise<void>): void => {
    queue = queue.then(finish);
  };
  const writeSplit = async (frame: string): Promise<void> => {
    const bytes = Buffer.from(frame);
    const continuation = bytes.findIndex((byte) => (byte & 0xc0) === 0x80);
    const cut = continuation < 0 ? bytes.length >> 1 : continuation;
    write(bytes.subarray(0, cut));
    await sleep(SPLIT_PAUSE_MS);
    write(bytes.subarray(cut));
  };
  return { write: (frame) => after(() => writeSplit(frame)), after };
}
