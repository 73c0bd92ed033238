import type { Readable, Writable } from 'node:stream';
import { FRAME_TOO_LARGE, decodeFrame } from './decode.js';
import { openSession, receive } from './engine.js';
import { frameWriter } from './frames.js';
import { MAX_FRAME_BYTES, type Exchange } from './link.js';
import type { ServerState } from './state.js';

const NEWLINE = 0x0a;

/** Calls `onLine` for each line, with `undefined` for one past the limit, which is not kept. */
function readLines(input: Readable, onLine: (line: string | undefined) => void): void {
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer): void => {
    size += part.length;
    if (size <= MAX_FRAME_BYTES) parts.push(part);
  };
  input.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      keep(chunk.subarray(start, end));
      const line = size <= MAX_FRAME_BYTES ? Buffer.concat(parts).toString() : undefined;
      [parts, size, start] = [[], 0, end + 1];
      onLine(line);
    }
    keep(chunk.subarray(start));
  });
}

/** Speaks newline-delimited JSON. Resolves when either side has ended the connection. */
export function serveLines(state: ServerState, input: Readable, output: Writable): Promise<void> {
  return new Promise((resolve) => {
    const writer = frameWriter(output, state);
    const hangUp = (): void => {
      state.endSession(session);
      writer.after(resolve);
    };
    const exchange: Exchange = {
      send(message) {
        if (state.sessions.has(session)) writer.write(`${JSON.stringify(message)}\n`);
      },
      hangUp,
    };
    const session = openSession(state, 'stdio', exchange);
    input.on('end', hangUp).on('close', hangUp).on('error', hangUp);
    output.on('error', hangUp);
    readLines(input, (line) => {
      if (!state.sessions.has(session) || line?.trim() === '') return;
      const frame = line === undefined ? { error: FRAME_TOO_LARGE } : decodeFrame(line);
      if ('error' in frame) exchange.send(frame.error);
      else receive(state, session, frame.message, exchange);
    });
  });
}
