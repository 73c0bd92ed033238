import type { Writable } from 'node:stream';
import type { ServerState } from './state.js';

export interface FrameWriter {
  write(frame: string): void;
  /** Runs `finish` once everything before it is written. */
  after(finish: () => void): void;
}

/** Writes frames in order; with `splitFrames`, each in two parts, cut inside a character if possible. */
export function frameWriter(output: Writable, { script, pauseFrame }: ServerState): FrameWriter {
  const write = (part: string | Buffer): void => {
    if (output.writable) output.write(part);
  };
  if (!script.splitFrames) return { write, after: (finish) => finish() };
  let queue = Promise.resolve();
  const after = (finish: () => void | Promise<void>): void => {
    queue = queue.then(finish);
  };
  const writeSplit = async (frame: string): Promise<void> => {
    const bytes = Buffer.from(frame);
    const continuation = bytes.findIndex((byte) => (byte & 0xc0) === 0x80);
    const cut = continuation < 0 ? bytes.length >> 1 : continuation;
    write(bytes.subarray(0, cut));
    await pauseFrame();
    write(bytes.subarray(cut));
  };
  return { write: (frame) => after(() => writeSplit(frame)), after };
}
