import { UsageError, isObject, jsonCopy, messageOf, parseScenario, type JsonObject } from '#model';
import { readJsonValues } from '#report';

const FORMS =
  'a recorded scenario, a tools/list result, a JSON-RPC response with one, ' +
  'or tools or pages in an array or as JSON Lines';

/** A value, and the way to it in the file. */
type Placed = [place: string, value: unknown];

/** Some tools that stand together. `cursorAt` is the place of a cursor that leads on from them. */
interface Part {
  tools: Placed[];
  cursorAt?: string | undefined;
}

/** As in `[1].result.tools` or `line 3: tools`. */
const below = (place: string, key: string): string =>
  place === '' ? key : `${place}${/\d$/.test(place) ? ': ' : '.'}${key}`;

const elementsOf = (array: unknown[], place: string): Placed[] =>
  array.map((value, index) => [`${place}[${index}]`, value]);

function refuse(path: string, place: string, cause: string): never {
  throw new UsageError([path, place, cause].filter(Boolean).join(': '));
}

/** What one element of an array, or one line, adds: a tool, a page, or nothing. */
function partOf([place, value]: Placed, path: string): Part | undefined {
  if (Array.isArray(value)) return { tools: elementsOf(value, place) };
  if (!isObject(value) || isTool(value)) return { tools: [[place, value]] };
  const { tools, result, error, jsonrpc } = value;
  if (Array.isArray(tools)) {
    const key = ['nextCursor', 'next_cursor'].find((name) => (value[name] ?? null) !== null);
    return { tools: elementsOf(tools, below(place, 'tools')), cursorAt: key && below(place, key) };
  }
  if (isObject(result) && Array.isArray(result.tools)) {
    return partOf([below(place, 'result'), result], path);
  }
  if (error !== undefined) {
    refuse(path, place, 'this is a JSON-RPC error response, which lists no tools');
  }
  // A server's saved output also holds its handshake and its notifications.
  return jsonrpc === undefined ? { tools: [[place, value]] } : undefined;
}

function isTool(value: JsonObject): boolean {
  return value.inputSchema !== undefined || value.input_schema !== undefined;
}

function toolsOfParts(values: Placed[], path: string): Placed[] {
  const parts = values.flatMap((value) => partOf(value, path) ?? []);
  const cursorAt = parts.at(-1)?.cursorAt;
  if (cursorAt !== undefined) {
    refuse(
      path,
      cursorAt,
      'the list goes on past this page. Save all its pages in an array, or use pagewalk record; ' +
        'to check with only these tools, delete the cursor',
    );
  }
  return parts.flatMap(({ tools }) => tools);
}

/** The tools in a file, each with its place there. */
function placedTools(path: string): Placed[] {
  const values = readJsonValues(path);
  if (values.length > 1) {
    return toolsOfParts(
      values.map(({ line, value }) => [`line ${line}`, value]),
      path,
    );
  }
  const content = values[0]?.value;
  if (Array.isArray(content)) return toolsOfParts(elementsOf(content, ''), path);
  if (!isObject(content)) refuse(path, '', `expected ${FORMS}`);
  if (
    !Array.isArray(content.tools) &&
    (content.pagewalk !== undefined || isObject(content.tools))
  ) {
    const pages = parseScenario(content, path).tools?.pages ?? [];
    return pages
      .flatMap((page, index) => elementsOf(page.items, `tools.pages[${index}].items`))
      .filter(([, item]) => typeof item !== 'string'); // a bare name is no real definition
  }
  const tools = toolsOfParts([['', content]], path);
  if (tools[0]?.[1] === content && !isTool(content)) {
    refuse(path, '', `it has no array of tools; expected ${FORMS}`);
  }
  return tools;
}

const withoutNulls = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));

/** A definition from a model API or a Python object, whose unset fields are `null`, as MCP has it. */
function inMcpSpelling(tool: unknown): unknown {
  if (!isObject(tool) || tool.inputSchema !== undefined) return tool;
  const { input_schema: inputSchema = null, output_schema: outputSchema = null, ...rest } = tool;
  if (isObject(rest.annotations)) rest.annotations = withoutNulls(rest.annotations);
  return withoutNulls({ ...rest, inputSchema, outputSchema: rest.outputSchema ?? outputSchema });
}

function problemOf(tool: unknown): string | undefined {
  if (!isObject(tool)) return 'expected a tool definition, which is an object';
  if (typeof tool.name !== 'string') return 'the tool has no name';
  if (!isObject(tool.inputSchema)) return `the tool "${tool.name}" has no inputSchema object`;
  try {
    jsonCopy(tool);
  } catch (error) {
    return messageOf(error);
  }
  return undefined;
}

/** The tool definitions in a file, in order. */
export function readCatalog(path: string): JsonObject[] {
  const tools = placedTools(path);
  if (tools.length === 0) refuse(path, '', 'it holds no whole tool definition');
  const places = new Map<unknown, string>();
  return tools.map(([place, given]) => {
    const value = inMcpSpelling(given);
    const problem = problemOf(value);
    if (problem) refuse(path, place, problem);
    const tool = value as JsonObject & { name: string };
    const first = places.get(tool.name);
    if (first !== undefined) {
      refuse(path, place, `${first} is named "${tool.name}" too; keep one of them`);
    }
    places.set(tool.name, place);
    return tool;
  });
}
