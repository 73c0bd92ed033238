import type { Writable } from 'node:stream';
import type { ServerState } from './state.js';

export interface FrameWriter {
  write(frame: string): void;
  /** Runs `finish` once everything before it is written. */
  after(finish: () => void): void;
}

/** Writes frames in order; with `splitFrames`, each in two parts, cut inside a character if possible. */
function orderedWriter(output: Writable, { script, pauseFrame }: ServerState): FrameWriter {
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

/** Writes frames as the script spells them. With `coalesce`, those that come together share a chunk. */
export function frameWriter(output: Writable, state: ServerState): FrameWriter {
  const writer = orderedWriter(output, state);
  if (!state.script.framing?.coalesce) return writer;
  let gathered = '';
  const flush = (): void => {
    if (gathered !== '') writer.write(gathered);
    gathered = '';
  };
  return {
    write(frame) {
      if (gathered === '') void state.pauseFrame().then(flush);
      gathered += frame;
    },
    after(finish) {
      flush();
      writer.after(finish);
    },
  };
}
