import { ERROR_CODES, MODERN, REORDER_MS, type Action, type Point } from '#model';
import { InFlight } from './in-flight.js';
import type { Exchange, Request, Session } from './link.js';
import { whenListening } from './own-messages.js';
import type { ServerState } from './state.js';

type Plays = {
  [Do in Action['do']]: (flight: InFlight, action: Action & { do: Do }) => Promise<unknown> | void;
};

const PLAY_ACTION: Plays = {
  wait: (flight, { ms }) => flight.delay(ms),
  reorder(flight, { replies = 1, ms = REORDER_MS }) {
    const { replyListeners } = flight.state;
    let onReply: () => void;
    const overtaken = new Promise<void>((resolve) => {
      onReply = () => {
        if (--replies === 0) resolve();
      };
      replyListeners.add(onReply);
    });
    return flight.delay(ms, overtaken).finally(() => replyListeners.delete(onReply));
  },
  progress: (flight, { progress, total, message }) => flight.progress(progress, total, message),
  log: (flight, { level, data, logger }) => flight.log(level, data, logger),
  notify: (flight, { method, params }) => flight.notify(method, params),
  request(flight, { method, params, wait = true }) {
    if (flight.whyNotAsk(method)) return undefined;
    // The client's refusal is in the history, and the script goes on.
    const answered = flight.ask(method, params).catch(() => undefined);
    return wait ? answered : undefined;
  },
  'close-stream': ({ request }) => request.exchange.closeStream?.(),
  // It stays in flight, so that a cancellation shows.
  silence: () => new Promise(() => {}),
  close(flight) {
    flight.abort('close');
    flight.request.exchange.hangUp();
  },
  'http-status'(flight, { status, headers }) {
    const { request } = flight;
    flight.abort('http-status');
    if (request.exchange.refuse) request.exchange.refuse(status, headers);
    else request.fail(ERROR_CODES.internal, `The request failed with status ${status}`);
  },
  restart: ({ state }, action) => state.restart(action),
};

async function playActions(flight: InFlight, actions: Action[]): Promise<void> {
  for (const action of actions) {
    if (!flight.isOpen) return;
    const waiting = (
      PLAY_ACTION[action.do] as (flight: InFlight, action: Action) => Promise<unknown> | void
    )(flight, action);
    // Only a wait ends the turn, so that messages which follow each other can share a chunk.
    if (waiting) await waiting.catch(() => undefined);
  }
}

/** The actions and the hold that a request sets off, if any. `play` resolves when its reply is due. */
export function intercept(
  state: ServerState,
  request: Request,
  point: Point,
): { flight: InFlight; play(): Promise<unknown> } | undefined {
  const { triggers } = state;
  if (!triggers.intercepts) return undefined;
  const at = { ...point, method: request.method };
  const [actions, keep] = [triggers.takeActions(at), triggers.takeHold(at)];
  if (!actions && !keep) return undefined;
  const flight = new InFlight(state, request);
  return {
    flight,
    play: () => Promise.all([keep?.(flight.signal), playActions(flight, actions ?? [])]),
  };
}

function pointOf({ method, params: { name, uri } }: Request): Point {
  if (method === 'tools/call' && typeof name === 'string') return { tool: name };
  if (method === 'prompts/get' && typeof name === 'string') return { prompt: name };
  return method === 'resources/read' && typeof uri === 'string' ? { resource: uri } : {};
}

/** Serves a request as it arrives, and sends the reply once its actions and its hold are over. */
export function serveScripted(
  state: ServerState,
  request: Request,
  serve: (state: ServerState, request: Request) => void,
): void {
  const script = intercept(state, request, pointOf(request));
  if (!script) return serve(state, request);
  const { flight } = script;
  const served = new Promise<() => void>((resolve) => {
    const standIn: Request = {
      ...request,
      answer: (result) => resolve(() => flight.answer(result)),
      fail: (...error) => resolve(() => flight.fail(...error)),
    };
    InFlight.behind.set(standIn, flight);
    serve(state, standIn);
  });
  void Promise.all([served, script.play()]).then(([reply]) => reply());
}

/** Plays what a client's notification sets off, on the channel for the server's own messages. */
export function playUnasked(state: ServerState, session: Session, method: string): void {
  if (!state.triggers.intercepts) return;
  const exchange: Exchange = {
    send: (message) => whenListening(session, (channel) => channel.send(message)),
    hangUp: () => whenListening(session, (channel) => channel.hangUp()),
    closeStream: () => whenListening(session, (channel) => channel.closeStream?.()),
  };
  const unanswered = { id: method, answer() {}, fail() {} };
  const modern = session.revision === MODERN;
  const script = intercept(
    state,
    { ...unanswered, method, params: {}, modern, session, exchange },
    {},
  );
  void script?.play().then(() => script.flight.end());
}
