import type { ClientUnderTest } from '#kit';

export type Server = Parameters<ClientUnderTest['connect']>[0];
export type Kind = 'tools' | 'prompts' | 'resources' | 'resourceTemplates';
export type Json = Record<string, unknown>;

export interface Item {
  name: string;
  description?: string;
  uri?: string;
  uriTemplate?: string;
  inputSchema?: Json;
  outputSchema?: Json;
  execution?: { taskSupport?: string };
}

/** What the agent loop needs from one server. */
export interface Manager {
  list(kind: Kind): Promise<Item[]>;
  refresh(kind: Kind): Promise<void>;
  call(name: string, args: Json): Promise<unknown>;
  close(): Promise<void>;
}
