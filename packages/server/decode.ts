import { ERROR_CODES, jsonCopy, messageOf, type Json, type JsonObject } from '#model';
import { MAX_FRAME_BYTES, errorMessage } from './link.js';

export const FRAME_TOO_LARGE = errorMessage(
  null,
  ERROR_CODES.invalidRequest,
  `The message is larger than ${MAX_FRAME_BYTES} bytes`,
);

/** A frame's message, or the protocol's error for it. */
export function decodeFrame(frame: string): { message: Json | undefined } | { error: JsonObject } {
  try {
    // The copy refuses nesting that would overflow the stack later on.
    return { message: jsonCopy(JSON.parse(frame)) };
  } catch (error) {
    return { error: errorMessage(null, ERROR_CODES.parse, `Parse error: ${messageOf(error)}`) };
  }
}
