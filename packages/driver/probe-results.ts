// What the server answers to each kind of probe.
import { isObject, type Item, type Json, type JsonObject, type ProbeKind } from '#model';
import { resultFits, toolValues, type ToolValues } from './tool-values.js';

export const TEXT: JsonObject = { content: [{ type: 'text', text: 'ok' }] };
const FAILED: JsonObject = { isError: true, content: [{ type: 'text', text: 'The tool failed.' }] };

export const structured = (value: Json | undefined): JsonObject[] =>
  value === undefined ? [] : [{ structuredContent: value }];

/** Values on which a tool and a rival disagree, so that the rival's validator in its slot shows. */
function tellingApart(own: ToolValues, rival: Item): JsonObject[] {
  const { output } = toolValues(rival);
  const onlyTheirs = [output.valid, output.oddValid].find(
    (value) => value !== undefined && resultFits(own, value) === false,
  );
  const onlyOurs = Object.values(output.invalid).find(
    (value) => isObject(value) && resultFits(own, value),
  );
  return [...structured(onlyTheirs), ...structured(onlyOurs)];
}

/** `rivals` are the definitions that the tool may be confused with; `scripted`, its handler's results. */
export function resultsFor(
  own: ToolValues,
  rivals: Item[],
  scripted: JsonObject[],
): (kind: ProbeKind) => JsonObject[] {
  const { output, hasSchema } = own;
  const { invalid, compiles } = output;
  const valid = !compiles
    ? structured({ value: 1 })
    : hasSchema
      ? structured(output.valid)
      : [TEXT];
  const failing = (payloads: JsonObject[]): JsonObject[] =>
    [...valid, ...payloads].map((result) => ({ ...result, ...FAILED }));
  return (kind) => {
    switch (kind) {
      case 'valid':
      case 'invalid-input':
        return valid;
      case 'odd-valid':
        return structured(output.oddValid);
      case 'dialect-valid':
        return structured(output.dialectValid);
      case 'no-structured-content':
        return hasSchema && compiles ? [TEXT] : [];
      case 'handler':
        return scripted;
      case 'unlisted':
        return [];
      case 'other-schema':
        return rivals.flatMap((rival) => tellingApart(own, rival));
      case 'error':
        return failing([{}]);
      case 'error-with-payload':
        return failing(structured(Object.values(invalid)[0]));
      default:
        return structured(invalid[kind]);
    }
  };
}
