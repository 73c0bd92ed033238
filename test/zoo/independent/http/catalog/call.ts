import type { Entry, Failure, Json } from '../types.js';
import type { Link } from '../wire/link.js';
import { paramHeaders } from '../wire/mirror.js';
import { checkFor, type Check } from './schemas.js';

type Options = {
  checkInput?: boolean;
  mirror?: typeof paramHeaders;
  outputCheck?: (tool: Entry) => Check | undefined;
};

export const ownCheck = (tool: Entry) =>
  (tool.outputSchema ?? null) === null ? undefined : checkFor(tool.outputSchema);

export async function callTool(
  link: Link,
  tools: Entry[],
  name: string,
  args: Json = {},
  options: Options = {},
) {
  const { checkInput, mirror = paramHeaders, outputCheck = ownCheck } = options;
  const tool = tools.find((entry) => entry.name === name);
  if (!tool) throw new Error(`no tool is named ${name}`);
  const check = outputCheck(tool);
  if (checkInput && tool.inputSchema) checkFor(tool.inputSchema)(args);
  const send = async () => {
    const { modern, capabilities, request } = await link.session();
    const needsTask =
      !modern &&
      capabilities.tasks?.requests?.tools?.call &&
      tool.execution?.taskSupport === 'required';
    if (needsTask) throw new Error(`${name} runs only as a task`);
    return request(
      'tools/call',
      { name, arguments: args },
      { headers: modern ? mirror(tool, args) : {} },
    );
  };
  // A 404 means that the call did not run, so it is safe to send once more.
  const result = await send().catch((error: Failure) =>
    error.status === 404 ? send() : Promise.reject(error),
  );
  if (result.isError !== true) check?.(result.structuredContent);
  return result;
}
