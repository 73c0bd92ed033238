import type { Connection, Endpoint, Entry, ListKind } from '#model';
import type { Message } from '../rpc/channel.js';
import type { Route } from '../rpc/session.js';
import { Client } from './client.js';

export interface Target {
  server: number;
  name: string;
}

const MAX_NAME = 64;

/** A right host: it joins several servers under prefixed names, and reports failure as a status. */
export class Host implements Connection {
  static readonly neighbours = 2;
  protected readonly members: Client[];
  /** An alias is never given out twice, so a call cannot follow it to another tool. */
  private readonly aliases = new Map<string, string>();
  private readonly targets = new Map<string, Target>();

  constructor(endpoint: Endpoint, route: Route, neighbours: Endpoint[]) {
    this.members = [endpoint, ...neighbours].map((each) => this.newMember(each, route));
  }

  async connect(): Promise<void> {
    await Promise.allSettled(this.members.map((member) => member.connect()));
  }

  async list(kind: ListKind): ReturnType<Connection['list']> {
    const outcomes = await Promise.allSettled(this.members.map((member) => member.list(kind)));
    const lists = outcomes.map((outcome) => ('value' in outcome ? outcome.value : undefined));
    const entries = this.join(lists);
    return lists.includes(undefined) ? { entries, incomplete: true } : entries;
  }

  peek(kind: ListKind): Entry[] {
    return this.join(this.members.map((member) => member.peek(kind)));
  }

  async refresh(kind: ListKind): Promise<void> {
    await Promise.allSettled(this.members.map((member) => member.refresh(kind)));
  }

  async call(alias: string, args: Message): Promise<Message> {
    const target = this.targetOf(alias);
    const member = target && this.members[target.server];
    if (!member) throw new Error(`unknown tool ${alias}`);
    return member.call(target.name, args);
  }

  async close(): Promise<void> {
    await Promise.all(this.members.map((member) => member.close()));
  }

  protected newMember(endpoint: Endpoint, route: Route): Client {
    return new Client(endpoint, route);
  }

  /** `undefined` stands for a server that failed. */
  protected join(lists: (Entry[] | undefined)[]): Entry[] {
    const renamed = lists.flatMap((entries = [], server) =>
      entries.map((entry) => ({
        ...entry,
        name: this.aliasOf({ server, name: entry.name }),
        description: `[server ${server}] ${entry.description ?? ''}`,
      })),
    );
    return renamed.sort((left, right) => (left.name < right.name ? 1 : -1));
  }

  protected aliasOf(target: Target): string {
    const key = `${target.server} ${target.name}`;
    let alias = this.aliases.get(key);
    if (alias === undefined) {
      alias = this.newAlias(target);
      this.aliases.set(key, alias);
      this.targets.set(alias, target);
    }
    return alias;
  }

  protected newAlias(target: Target): string {
    const plain = sanitised(target);
    let alias = plain;
    for (let copy = 2; this.targets.has(alias); copy++) {
      alias = `${plain.slice(0, MAX_NAME - 8)}_${copy}`;
    }
    return alias;
  }

  protected targetOf(alias: string): Target | undefined {
    return this.targets.get(alias);
  }
}

/** A name that model providers accept. Two tools may share it. */
export function sanitised({ server, name }: Target): string {
  return `s${server}_${name.replaceAll(/\W/g, '_')}`.slice(0, MAX_NAME);
}
