import type { ServerResponse } from 'node:http';
import type { Framing, JsonObject } from '#model';
import { frameWriter, type FrameWriter } from './frames.js';
import type { ServerState } from './state.js';

const HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' };
const NEWLINES = { lf: '\n', crlf: '\r\n', cr: '\r' };

type Field = [name: string, value: string];

function spell(fields: Field[], { newline = 'lf', comments, terse }: Framing): string {
  const lines = fields
    .filter(([name, value]) => !(terse && name === 'event' && value === 'message'))
    .map(([name, value]) => `${name}:${terse ? '' : ' '}${value}`);
  const all = comments
    ? [': keep-alive', '', ...lines.flatMap((line) => [line, ': data: {}'])]
    : lines;
  return [...all, '', ''].join(NEWLINES[newline]);
}

/** One stream of server-sent events. If it is resumable, it may outlive its HTTP response. */
export class EventStream {
  isOpen = false;
  /** The server has closed the response, and expects the client to come back. */
  awaitsResumption = false;
  private hasEnded = false;
  private writer: FrameWriter;
  private readonly framing: Framing;
  /** Set if events have ids, which are this number and their own. */
  private number: number | undefined;
  private readonly events: string[] = [];

  /** `resumable` holds the streams of the session, where the wire has resumption. */
  constructor(
    private readonly state: ServerState,
    private response: ServerResponse,
    private readonly resumable?: EventStream[],
  ) {
    this.framing = state.script.framing ?? {};
    this.writer = frameWriter(response, state);
  }

  open(): void {
    if (this.isOpen) return;
    this.isOpen = true;
    this.begin();
    const { priming, resumable } = this.framing;
    if (priming || resumable) this.number = this.resumable?.push(this);
    if (priming) this.prime();
  }

  send(message: JsonObject | JsonObject[]): void {
    this.emit('message', JSON.stringify(message, null, this.framing.multiline ? 1 : undefined));
  }

  emit(type: string, data: string): void {
    this.open();
    this.write([['event', type], ...data.split('\n').map((line): Field => ['data', line])]);
  }

  end(): void {
    this.hasEnded = true;
    this.endResponse();
  }

  destroy(): void {
    const { response } = this;
    this.writer.after(() => response.destroy());
  }

  /** Ends in the middle of an event. */
  drop(): void {
    this.open();
    this.writer.write('event: message\ndata: {"jsonrpc":"2.0","result":{');
    this.end();
  }

  /** Ends the response, but not the stream. */
  suspend(): void {
    this.open();
    // A client can resume only after an event with an id on this very response.
    this.prime();
    this.awaitsResumption = true;
    this.endResponse();
  }

  /** Goes on in another response, after the first `seen` events. */
  resume(response: ServerResponse, seen: number): void {
    this.endResponse();
    this.response = response;
    this.writer = frameWriter(response, this.state);
    this.awaitsResumption = false;
    this.begin();
    for (const event of this.events.slice(seen)) this.writer.write(event);
    if (this.hasEnded) this.endResponse();
  }

  private begin(): void {
    const { bom, retryMs } = this.framing;
    if (!this.response.headersSent) this.response.writeHead(200, HEADERS).flushHeaders();
    if (bom) this.writer.write('\uFEFF');
    if (retryMs !== undefined) this.writer.write(spell([['retry', String(retryMs)]], this.framing));
  }

  private prime(): void {
    if (this.number !== undefined) this.write([['data', '']]);
  }

  private write(fields: Field[]): void {
    if (this.hasEnded) return;
    if (this.number !== undefined)
      fields.unshift(['id', `${this.number}-${this.events.length + 1}`]);
    const event = spell(fields, this.framing);
    if (this.number !== undefined) this.events.push(event);
    if (this.awaitsResumption || this.response.writableEnded) return;
    this.writer.write(event);
    // Node holds a write back until the next tick, so a later reply would overtake it.
    this.response.socket?.uncork();
  }

  private endResponse(): void {
    const { response } = this;
    this.writer.after(() => response.end());
  }
}

/** Resumes the stream that a `Last-Event-ID` names, if it names one. */
export function resumeStream(
  streams: EventStream[],
  lastEventId: unknown,
  response: ServerResponse,
): EventStream | undefined {
  const [, number, seen] = /^(\d+)-(\d+)$/.exec(String(lastEventId)) ?? [];
  const stream = streams[Number(number) - 1];
  stream?.resume(response, Number(seen));
  return stream;
}
