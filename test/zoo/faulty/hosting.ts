import type { Endpoint, Entry, ListKind } from '#model';
import { Client } from '../client/client.js';
import { Host, sanitised, type Target } from '../client/host.js';
import type { Page, Walk } from '../client/walker.js';
import type { Route } from '../rpc/session.js';
import { bug } from './bug.js';

/** Hosts and gateways that confuse their servers. */
export const hosting = [
  bug(
    'keeps the first server with a name',
    {
      id: 'catalog-incomplete/same-name',
      shownBy: 'same-name-on-two-servers',
      field: 'duplicates across servers',
    },
    class extends Host {
      protected override join(lists: (Entry[] | undefined)[]) {
        const taken = new Set<string>();
        const isNew = ({ name }: Entry) => !taken.has(name) && taken.add(name);
        return super.join(lists.map((entries) => entries?.filter(isNew)));
      }
    },
  ),
  bug(
    'skips the servers after a failed one',
    { id: 'catalog-incomplete/broken-neighbour', shownBy: 'number-cursor' },
    class extends Host {
      protected override join(lists: (Entry[] | undefined)[]) {
        return super.join(
          lists.includes(undefined) ? lists.slice(0, lists.indexOf(undefined)) : lists,
        );
      }
    },
  ),
  bug(
    'fails when one server fails',
    { id: 'catalog-refused/broken-neighbour', shownBy: 'broken-neighbour' },
    class extends Host {
      override async list(kind: ListKind) {
        return this.join(await Promise.all(this.members.map((member) => member.list(kind))));
      }
    },
  ),
  bug(
    'throws when two servers share a name',
    {
      id: 'catalog-refused/same-name',
      shownBy: 'same-name-on-two-servers',
      field: 'duplicates across servers',
    },
    class extends Host {
      override async list(kind: ListKind) {
        const answer = await super.list(kind);
        const names = this.members.flatMap((member) => member.peek(kind).map(({ name }) => name));
        if (kind === 'tools' && new Set(names).size < names.length) throw new Error('name clash');
        return answer;
      }
    },
  ),
  bug(
    'hides that a server failed',
    {
      id: 'catalog-incomplete/server-left-out',
      shownBy: 'page-always-fails',
      field: 'failed page',
    },
    class extends Host {
      override async list(kind: ListKind) {
        const answer = await super.list(kind);
        return Array.isArray(answer) ? answer : answer.entries;
      }
    },
  ),
  bug(
    'routes by the bare name',
    {
      id: 'call-misrouted/wrong-server',
      shownBy: 'same-name-on-two-servers',
      field: 'duplicates across servers',
    },
    class extends Host {
      protected override targetOf(alias: string) {
        const target = super.targetOf(alias);
        const lists = (member: Client) =>
          member.peek('tools').some((it) => it.name === target?.name);
        return target && { ...target, server: this.members.findIndex(lists) };
      }
    },
  ),
  bug(
    'lets sanitised names collide',
    { id: 'call-misrouted/wrong-tool', shownBy: 'separators-names', field: 'tool name' },
    class extends Host {
      protected override newAlias(target: Target) {
        return sanitised(target);
      }
    },
  ),
  bug(
    'reads the name back out of a shortened alias',
    { id: 'tool-uncallable/odd-name', shownBy: 'long-names', field: 'tool name' },
    class extends Host {
      protected override targetOf(alias: string) {
        const target = super.targetOf(alias);
        return target && { ...target, name: target.name.slice(0, alias.length - 's0_'.length) };
      }
    },
  ),
  bug(
    'shares one cursor among its servers',
    { id: 'cursor-altered/foreign', shownBy: 'two-paginating-servers', field: 'gateway cursor' },
    class extends Host {
      private cursor: unknown;
      protected override newMember(endpoint: Endpoint, route: Route): Client {
        const keep = (cursor: unknown) => (this.cursor = cursor ?? this.cursor);
        const kept = () => this.cursor;
        return new (class extends Client {
          protected override addPage(walk: Walk, page: Page) {
            keep(page.next);
            super.addPage(walk, page);
          }
          protected override async requestPage(walk: Walk, cursor: unknown) {
            await new Promise(setImmediate);
            return super.requestPage(walk, cursor === undefined ? undefined : kept());
          }
        })(endpoint, route);
      }
    },
  ),
];
