import { Client } from '../client/client.js';
import type { Walk } from '../client/walker.js';
import { SessionExpired, type Message } from '../rpc/channel.js';
import { Lines } from '../rpc/lines.js';
import { Session } from '../rpc/session.js';
import { bug } from './bug.js';

const over = (Class: typeof Session) =>
  class extends Client {
    protected override newSession() {
      return new Class(this.endpoint, this.route);
    }
  };

const readsWith = (Class: typeof Lines) =>
  over(
    class extends Session {
      override lines(onLine: (line: string) => void) {
        return new Class(onLine);
      }
    },
  );

const diesPast = (limit: number) =>
  readsWith(
    class extends Lines {
      private dead = false;
      protected override emit(line: string) {
        this.dead ||= line.length > limit;
        if (!this.dead) super.emit(line);
      }
    },
  );

const decodesEachChunk = readsWith(
  class extends Lines {
    protected override decode(chunk: Buffer) {
      return chunk.toString();
    }
  },
);

/** Handles one message at a time, and the next only when that handler is done. */
class SerialSession extends Session {
  private loop: Promise<unknown> = Promise.resolve();
  override receive(message: Message) {
    const isChange = message.method?.endsWith('/list_changed');
    const handle = () => (isChange ? this.onNotification(message.method) : super.receive(message));
    this.loop = this.loop.then(handle).catch(() => {});
  }
}

/** Faults below the lists: frames, sessions and the receive loop. */
export const wires = [
  bug(
    'reloads inside its receive loop',
    {
      id: 'client-hung/after-notification',
      shownBy: 'one-item.refresh',
      field: 'list_changed deadlock',
    },
    class extends over(SerialSession) {
      protected override onNotification(method: string) {
        super.onNotification(method);
        return method.includes('tools') && this.reload('tools');
      }
    },
  ),
  bug(
    'leaves requests pending when the connection ends',
    { id: 'client-hung/after-failure', shownBy: 'connection-closes' },
    over(
      class extends Session {
        override lose(error: Error) {
          this.lost ??= error;
        }
      },
    ),
  ),
  bug(
    'ignores error replies to a list',
    { id: 'client-hung/after-failure', shownBy: 'failed-refresh', field: 'failed page' },
    over(
      class extends Session {
        override receive(message: Message) {
          if (message.error?.code !== -32603) super.receive(message);
        }
      },
    ),
  ),
  bug(
    'waits for a close event that has already fired',
    { id: 'client-hung/on-close', shownBy: 'connection-closes' },
    class extends Client {
      private readonly sessions: Session[] = [];
      protected override newSession() {
        this.sessions.push(super.newSession());
        return this.sessions.at(-1)!;
      }
      override async close() {
        const missedEvent = this.sessions.some((session) => session.lost);
        await super.close();
        if (missedEvent) await new Promise(() => {});
      }
    },
  ),
  bug(
    'stops reading at a line of 64 KiB',
    {
      id: 'client-hung/large-frame',
      shownBy: 'large-page',
      field: 'big frame',
      route: { wire: 'stdio' },
      corpusOnly: true,
    },
    diesPast(64 * 1024),
  ),
  bug(
    'drops an SSE line of 1 MiB and waits',
    {
      id: 'client-hung/large-frame',
      shownBy: 'megabytes-in-one-line',
      field: 'big frame',
      route: { wire: 'http' },
      corpusOnly: true,
    },
    class extends diesPast(1024 * 1024) {
      protected override requestPage(walk: Walk, cursor: unknown) {
        return super.requestPage(walk, cursor).catch((error) => {
          if (!error.message.includes('without an answer')) throw error;
          return new Promise<never>(() => {});
        });
      }
    },
  ),
  bug(
    'decodes each stdio chunk by itself',
    {
      id: 'cursor-altered/other',
      shownBy: 'split-frames',
      field: 'split frame',
      route: { wire: 'stdio' },
    },
    decodesEachChunk,
  ),
  bug(
    'decodes each HTTP chunk by itself',
    {
      id: 'cursor-altered/other',
      shownBy: 'split-frames',
      field: 'split frame',
      route: { wire: 'http' },
    },
    decodesEachChunk,
  ),
  bug(
    'shows no tools once the session has expired',
    {
      id: 'catalog-incomplete/closed',
      shownBy: 'session-ends-between-walks',
      field: 'session expiry',
      route: { wire: 'http' },
    },
    class extends Client {
      protected override meansNoList(error: unknown, walk: Walk) {
        const isDead = error instanceof SessionExpired && walk.pages.length === 0;
        return isDead || super.meansNoList(error, walk);
      }
    },
  ),
];
