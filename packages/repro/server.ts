import { madeUpDefinition, markerIn } from '#model';
import { literal, verbatim, type Code } from './code.js';
import type { Fields } from './program/types.mjs';
import type { RecordedServer } from './recording.js';
import { wireCode } from './wires.js';

export const serverName = (number: number): string =>
  number === 0 ? 'server' : `neighbour${number}`;

const { inputSchema, outputSchema } = madeUpDefinition('tools', 'NAME');

/** Made-up tools differ only in name and marker, so one function stands for them all. */
export const TOOL_FUNCTION = `const tool = (name, marker) => ({
  name,
  description: \`\${marker} Made up by pagewalk.\`,
  inputSchema: ${literal(inputSchema)},
  outputSchema: ${literal(outputSchema).replace("'NAME'", 'name')},
});`;

/** A server as the constant `name`, and the adapter's way to it as `${name}Endpoint`. */
export function serverCode(recorded: RecordedServer, name = serverName(recorded.server)): Code {
  const { script, server, client, replies, isPlain } = recorded;
  function shorten(tool: Fields): unknown {
    const isMadeUp =
      typeof tool?.name === 'string' &&
      literal(tool) === literal(madeUpDefinition('tools', tool.name, server));
    return isMadeUp
      ? verbatim(`tool(${literal(tool.name)}, '${markerIn(tool.description)}')`)
      : tool;
  }
  const rows = replies.map((reply) => {
    const { result } = reply;
    const row = Array.isArray(result?.tools)
      ? { ...reply, result: { ...result, tools: result.tools.map(shorten) } }
      : reply;
    return `${literal(row, literal(row).length > 200 ? 116 : Infinity)},`.replace(/^/gm, '  ');
  });
  const { method, serve } = wireCode(client.wire);
  const options = { split: !!script.splitFrames, sse: script.replies === 'sse' };
  const values = options.split || options.sse ? `${name}, ${literal(options)}` : name;
  return [
    `const ${name} = ${isPlain ? 'replay' : 'replayScenes'}([`,
    rows,
    server > 0 ? `], ${server});` : ']);',
    `const ${name}Endpoint = { ${method}: () => ${serve}(${values}) };`,
  ];
}
