import { LISTS, LIST_KINDS, type Json, type ListKind } from '#model';
import type { Reply } from './program/types.mjs';
import { startRecorder, type Input, type Recorder, type Request, type Source } from './recorder.js';

export const MAX_SCENES = 200;

interface Scenes {
  scenes: Reply[][];
  /** The steps at whose start the server changes, or arms a fault or a change. */
  advances: number[];
  /** The server in the last scene. */
  last: Recorder;
}

/** Finds each state, or scene, that a client can bring the server into, and the replies in it. */
export function recordScenes(source: Source): Scenes {
  const { script, server, steps } = source;
  const points = [...(script.faults ?? []), ...(script.changes ?? [])].map(({ at }) => at);
  const advances = steps.flatMap((step, index) => {
    const arms = points.some((point) => point.step === index + 1);
    return arms || (step.do === 'change' && server === 0) ? [index + 1] : [];
  });
  /** For each scene, the inputs that lead to it. */
  const paths: Input[][] = [[]];
  const numbers = new Map<string, number>();
  const scenes: Reply[][] = [];
  let recorder = startRecorder(source, []);

  /** Takes an input, and takes it back if it leads out of the scene: if it uses up a trigger. */
  function probe(input: Input, path: Input[]): Reply {
    const before = JSON.stringify(recorder.state.triggers);
    const reply = recorder.take(input);
    const after = JSON.stringify(recorder.state.triggers);
    if (after === before) {
      path.push(input);
      return reply;
    }
    const key = after + JSON.stringify(recorder.versions);
    const nextScene = numbers.get(key) ?? paths.push([...path, input]) - 1;
    numbers.set(key, nextScene);
    recorder = startRecorder(source, path);
    return { ...reply, nextScene };
  }

  /** Follows the cursors from a request to the end, to a reply that was seen, or past the script. */
  function walk(first: Request, path: Input[], seen = new Set<string>()): Reply[] {
    const lengths = recorder.versions.map(({ pages }) => pages.length);
    const scripted = Math.max(...lengths, ...points.map(({ page }) => page));
    const replies: Reply[] = [];
    for (let reply = probe(first, path); !seen.has(JSON.stringify(reply));) {
      seen.add(JSON.stringify(reply));
      const cursor = reply.result?.nextCursor as Json | undefined;
      if (typeof cursor !== 'string' || reply.nextScene !== undefined) return [...replies, reply];
      if ((reply.page ?? 0) > scripted) return [...replies, { ...reply, endless: true }];
      replies.push(reply);
      reply = probe({ method: first.method, cursor }, path);
    }
    return replies;
  }

  /** What the cursors of earlier scenes lead to, if that is special, and then a walk from the top. */
  function repliesOf(list: ListKind, path: Input[]): Reply[] {
    const { method } = LISTS[list];
    const pages = recorder.state.history.filter((event) => event.type === 'page');
    const cursors = new Set(pages.filter((page) => page.list === list).map(({ next }) => next));
    const seen = new Set<string>();
    const old = [...cursors].flatMap((cursor) =>
      typeof cursor === 'string' ? walk({ method, cursor }, path, seen) : [],
    );
    const fresh = walk({ method }, path);
    const isUsual = (reply: Reply): boolean =>
      JSON.stringify(reply) === JSON.stringify(fresh.find(({ cursor }) => cursor === reply.cursor));
    return old.every(isUsual) ? fresh : [...old, ...fresh];
  }

  for (const path of paths) {
    if (scenes.length > MAX_SCENES) break;
    recorder = startRecorder(source, path);
    const replies = LIST_KINDS.flatMap((list) => (script[list] ? repliesOf(list, path) : []));
    const next = advances.find((step) => step > recorder.state.triggers.step);
    scenes.push(next === undefined ? replies : [...replies, probe(next, path)]);
  }
  return { scenes, advances, last: recorder };
}
