import { UsageError, messageOf, type Json, type JsonObject } from '#model';
import type { WiredServer } from '#server';
import { valuesOf } from '#values';

export type CallTool = (name: string, args: Record<string, unknown>) => unknown;

export const VALIDATED = 'validated';

interface Probe {
  tool: string;
  args: JsonObject;
  valid: Json;
  invalid: Json;
}

/** `undefined` for a tool that no result can be wrong for. Throws rather than skip a hard one. */
function probeFor({ name, inputSchema, outputSchema }: JsonObject): Probe | undefined {
  if (typeof name !== 'string' || outputSchema === undefined) return undefined;
  const [input, output] = [valuesOf(inputSchema), valuesOf(outputSchema)];
  if (input.valid === undefined || output.valid === undefined) {
    const reason = input.valid === undefined ? input.reason : output.reason;
    throw new UsageError(`toValidateToolsOf cannot probe ${JSON.stringify(name)}: ${reason}`);
  }
  // Whether a client must enforce a dialect's own keywords depends on the revision.
  const { dialect: _dialect, ...invalidValues } = output.invalid;
  const [invalid] = Object.values(invalidValues);
  if (invalid === undefined) return undefined;
  return { tool: name, args: input.valid as JsonObject, valid: output.valid, invalid };
}

async function outcomeOf(fake: WiredServer, call: CallTool, probe: Probe): Promise<string> {
  const attempt = async (structuredContent: Json): Promise<{ sent: boolean; error?: string }> => {
    const from = fake.history.length;
    const wasSent = (): boolean =>
      fake.history.slice(from).some((event) => event.type === 'call' && event.name === probe.tool);
    fake.arm({ structuredContent });
    try {
      await call(probe.tool, structuredClone(probe.args));
      return { sent: wasSent() };
    } catch (error) {
      return { sent: wasSent(), error: messageOf(error) };
    } finally {
      fake.arm(undefined);
    }
  };
  const [valid, invalid] = [await attempt(probe.valid), await attempt(probe.invalid)];
  const unsent = [valid, invalid].find(({ sent }) => !sent);
  if (unsent) return `the call never reached the server${unsent.error ? `: ${unsent.error}` : ''}`;
  if (valid.error !== undefined) return `rejected a valid result: ${valid.error}`;
  return invalid.error === undefined ? 'accepted an invalid result' : VALIDATED;
}

/** Calls each tool once with a valid and once with an invalid result, and says how it went. */
export async function probeTools(fake: WiredServer, call: CallTool): Promise<Map<string, string>> {
  const probes = fake.definitions('tools').flatMap((tool) => probeFor(tool) ?? []);
  if (probes.length === 0) {
    throw new UsageError('toValidateToolsOf: no tool has an outputSchema that a result can break');
  }
  const outcomes = new Map<string, string>();
  for (const probe of probes) {
    if (!outcomes.has(probe.tool)) outcomes.set(probe.tool, await outcomeOf(fake, call, probe));
  }
  return outcomes;
}
