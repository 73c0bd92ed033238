import { LISTS, META, MODERN } from '#model';
import type { Finding, Json, JsonObject, Report, Scenario, Step, VersionEvent } from '#model';
import { ServerState, openSession, receive, type Exchange } from '#server';
import type { Reply } from './program/types.mjs';
import { wireCode } from './wires.js';

export type Request = { method: string; cursor?: Json; name?: string };
/** What moves a server on: a request, or the start of a step, counted from 1. */
export type Input = Request | number;

/** One server of a finding, as its client met it. */
export interface Source {
  finding: Finding;
  client: Report['client'];
  steps: Step[];
  script: Scenario;
  server: number;
}

export interface Recorder {
  state: ServerState;
  versions: VersionEvent[];
  /** What the server says as a client connects. */
  greetings: Reply[];
  take(input: Input): Reply;
}

const FLAGS = Object.values(LISTS).map(({ capability }) => [`${capability}ListChanged`, true]);

/** The engine after these inputs, with one client that writes down all that it is sent. */
export function startRecorder(source: Source, inputs: Input[]): Recorder {
  const { finding, client, steps, script, server } = source;
  const revision = script.revision ?? client.revision;
  const modern = revision >= MODERN;
  const _meta = { [META.protocolVersion]: revision, [META.clientCapabilities]: {} };
  const versions: VersionEvent[] = [];
  let reply: Reply = { method: '' };

  const effect = (...call: [string, ...unknown[]]): unknown => (reply.effects ??= []).push(call);
  const state = new ServerState(script, [], server, (event) => {
    versions.push(event);
    if (event.list === finding.subject.list && event.version > 0) effect('change');
  });
  function send(message: JsonObject): void {
    const { jsonrpc: _, id, ...answer } = message;
    const last = reply.effects?.at(-1);
    if (id !== undefined) Object.assign(reply, answer);
    else if (reply.method === 'subscriptions/listen') effect('send', message);
    else if (last?.[1] === message) last[2] = Number(last[2]) + 1;
    else effect('notify', message, 1);
  }
  const { effects, hasHeaders } = wireCode(client.wire);
  const possible = effects.filter((name) => name !== 'endSession' || !modern);
  const exchange: Exchange = { send, hangUp: () => effect('hangUp') };
  for (const name of possible) Object.assign(exchange, { [name]: effect.bind(null, name) });
  if (hasHeaders && finding.rule === 'tool-metadata-lost') {
    // No Mcp-Param header is among them, so a client gets the refusal from which it may learn.
    const headers = (): Record<string, string | undefined> => ({
      'mcp-protocol-version': revision,
      'mcp-method': reply.method,
      'mcp-name': reply.name,
    });
    exchange.header = (name) => headers()[name];
  }
  const session = openSession(state, client.wire, exchange);
  session.initialized = !modern;

  function take(input: Input): Reply {
    if (typeof input === 'number') {
      const step = steps[input - 1];
      reply = { method: 'advance' };
      state.triggers.step = input;
      if (step?.do === 'change' && server === 0) state.change(step);
      return reply;
    }
    const { method, ...fields } = input;
    const start = state.history.length;
    // The engine reads of these what the method needs.
    const params: JsonObject = {
      protocolVersion: revision,
      notifications: Object.fromEntries(FLAGS),
      arguments: finding.subject.call?.arguments ?? {},
      ...(modern && { _meta }),
      ...fields,
    };
    reply = { ...input };
    state.spent.clear();
    receive(state, session, { jsonrpc: '2.0', id: 'SUBSCRIPTION', method, params }, exchange);
    const sent = state.history.slice(start).find((event) => event.type === 'page');
    return { ...input, ...(sent && { page: sent.index + 1 }), ...reply };
  }

  const methods = modern ? ['server/discover', 'subscriptions/listen'] : ['initialize', 'ping'];
  const greetings = methods.map((method) => take({ method }));
  inputs.forEach(take);
  return { state, versions, greetings, take };
}
