import { UsageError, isObject, jsonCopy, messageOf, parseScenario, type JsonObject } from '#model';
import { readJsonFile } from '#report';

const FORMS = 'a recorded scenario, a tools/list result, a JSON-RPC response with one, or an array';

/** The tools in a file, each with its place there. */
function placedTools(content: unknown, path: string): [place: string, tool: unknown][] {
  const placed = (tools: unknown[], place: string): [string, unknown][] =>
    tools.map((tool, index) => [`${place}[${index}]`, tool]);
  if (Array.isArray(content)) return placed(content, '');
  if (!isObject(content)) throw new UsageError(`${path}: expected ${FORMS}`);
  const { tools, result } = content;
  if (Array.isArray(tools)) return placed(tools, 'tools');
  if (isObject(result) && Array.isArray(result.tools)) return placed(result.tools, 'result.tools');
  if (content.error !== undefined) {
    throw new UsageError(`${path}: this is a JSON-RPC error response, which lists no tools`);
  }
  if (content.pagewalk === undefined && !isObject(tools)) {
    throw new UsageError(`${path}: it has no array of tools; expected ${FORMS}`);
  }
  const pages = parseScenario(content, path).tools?.pages ?? [];
  return pages
    .flatMap((page, index) => placed(page.items, `tools.pages[${index}].items`))
    .filter(([, item]) => typeof item !== 'string'); // a bare name is no real definition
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

/** The tool definitions in a file, unchanged and in order. */
export function readCatalog(path: string): JsonObject[] {
  const tools = placedTools(readJsonFile(path), path);
  if (tools.length === 0) throw new UsageError(`${path}: it holds no whole tool definition`);
  const places = new Map<unknown, string>();
  return tools.map(([place, value]) => {
    const problem = problemOf(value);
    if (problem) throw new UsageError(`${path}: ${place}: ${problem}`);
    const tool = value as JsonObject & { name: string };
    const first = places.get(tool.name);
    if (first !== undefined) {
      throw new UsageError(
        `${path}: ${place}: ${first} is named "${tool.name}" too; keep one of them`,
      );
    }
    places.set(tool.name, place);
    return tool;
  });
}
