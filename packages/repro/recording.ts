import { neighboursOf } from '#cases';
import { UsageError, stepsOf, type Finding, type Item, type Report } from '#model';
import type { Reply } from './program/types.mjs';
import type { Source } from './recorder.js';
import { MAX_SCENES, recordScenes } from './scenes.js';
import { canServe } from './wires.js';

export interface RecordedServer extends Source {
  replies: Reply[];
  /** The items of every version of the list that the finding is about. */
  items: Item[];
  advances: number[];
  budget: number;
  /** It has no state, and answers each request in one way. */
  isPlain: boolean;
}

/** A finding's main server, and all its servers. */
export interface Recording extends RecordedServer {
  servers: RecordedServer[];
}

export function refuse({ id }: Finding, why: string): never {
  throw new UsageError(
    `cannot write a faithful stand-alone reproduction of ${id}: ${why}. ` +
      'Replay its scenario with `pagewalk check --scenario`, or serve it with `pagewalk serve`.',
  );
}

/** The server of the call that a finding is about, and whether other tools were called first. */
export function callsOf({ trace, subject }: Finding): { server: number; hasOthers: boolean } {
  const upToFault = trace.slice(0, trace.findIndex((line) => line.fault) + 1);
  const calls = upToFault.filter((line) => line.type === 'call');
  const hasOthers = !!subject.call && new Set(calls.map(({ tool }) => tool)).size > 1;
  return { server: calls.at(-1)?.server ?? 0, hasOthers };
}

export function recordServer(source: Source): RecordedServer {
  const { finding, script, steps } = source;
  const { list, call } = finding.subject;
  if (script.authorizations) refuse(finding, 'it takes several authorizations');
  if (script.onRequest?.length) refuse(finding, 'it takes the actions of `onRequest`');
  if (script.framing) refuse(finding, 'it takes a `framing` of its own');
  const { scenes, advances, last } = recordScenes(source);
  if (scenes.length > MAX_SCENES) refuse(finding, `its server has more than ${MAX_SCENES} states`);
  const numbered = scenes.map((replies, scene) => replies.map((reply) => ({ scene, ...reply })));
  const replies = [...last.greetings, ...(scenes.length > 1 ? numbered : scenes).flat()];
  const versions = last.versions.filter((version) => version.list === list);
  const items = versions.flatMap(({ pages }) => pages.flatMap((page) => page.items));
  for (const name of new Set(callsOf(finding).hasOthers ? items.map((one) => one.identity) : [])) {
    if (name !== call?.tool) replies.push(last.take({ method: 'tools/call', name }));
  }
  if (call) {
    last.state.armed = call.result;
    // It holds for any name, since the call may go astray.
    const { name: _, ...reply } = last.take({ method: 'tools/call', name: call.tool });
    replies.push(reply);
  }
  const requests = replies.map(({ method, cursor, name }) =>
    JSON.stringify([method, cursor, name]),
  );
  const isPlain =
    scenes.length === 1 &&
    new Set(requests).size === replies.length &&
    !replies.some(({ effects, endless }) => effects ?? endless) &&
    !steps.some((step) => step.do === 'hold');
  return { ...source, replies, items, advances, budget: last.state.budget, isPlain };
}

/** Plays a finding's scenario on the engine. */
export function record(finding: Finding, client: Report['client']): Recording {
  const { scenario, trace } = finding;
  if (finding.known) refuse(finding, 'a known finding is not shrunk, so run without the baseline');
  if (!canServe(client.wire))
    refuse(finding, `such a file has no server for the ${client.wire} wire`);
  // A host always gets its neighbours, and only the trace says how many.
  const heard = trace.map((line) => ('server' in line ? line.server : 0));
  const neighbours = neighboursOf(scenario, Math.max(scenario.neighbours?.length ?? 0, ...heard));
  const servers = [scenario, ...neighbours].map((script, server) =>
    recordServer({ finding, client, steps: stepsOf(scenario), script, server }),
  );
  return { ...(servers[0] as RecordedServer), servers };
}
