import { createRequire } from 'node:module';
import type { JsonObject } from '#model';

/** Without `strict`, `{name}` would match across a `/`. */
type Parse = (template: string) => {
  fromUri(uri: string, options: { strict: true }): JsonObject | undefined;
};

let parse: Parse | undefined;

/** The values with which a template of RFC 6570 gives this URI, if there are any. */
export function variablesOf(template: string, uri: string): JsonObject | undefined {
  // Loaded on first use, since most servers have no template.
  parse ??= createRequire(import.meta.url)('uri-templates') as Parse;
  try {
    return parse(template).fromUri(uri, { strict: true });
  } catch {
    // A client may send a URI with a broken percent sign, and a script a broken template.
    return undefined;
  }
}
