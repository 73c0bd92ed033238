import { fileURLToPath } from 'node:url';
import {
  builtInClient,
  worker,
  type BuiltInName,
  type BuiltInOptions,
} from '../../dist/adapters/index.js';
import type { ClientUnderTest } from '../../dist/kit/index.js';
import { PYTHON, ROOT, installFrameworks, installPython } from './install.js';

/** One column of the scoreboard. */
export interface Contender {
  /** Its name on the command line, and the folder of its results. */
  key: string;
  group: string;
  /** The name under which the root installs its SDK, if its reproductions import that SDK. */
  sdk?: string;
  /** Resolves to the reason if the client cannot be installed on this machine. */
  install?(): Promise<string | void>;
  load(): Promise<ClientUnderTest>;
}

const V1 = '@modelcontextprotocol/sdk';
const V2 = '@modelcontextprotocol/client';
// Only HTTP has the headers of 2026-07-28.
const MODERN = { era: 'modern', wire: 'http' } as const;
const OTHERS = 'Python SDK, frameworks and the reference registry';

const sdk = (
  key: string,
  name: BuiltInName,
  alias: string,
  options?: BuiltInOptions,
): Contender => ({
  key,
  group: 'TypeScript SDK',
  sdk: alias,
  load: () => builtInClient(name, { from: ROOT, package: alias, ...options }),
});

const framework = (key: string): Contender => ({
  key,
  group: OTHERS,
  install: installFrameworks,
  load: async () => (await import(new URL(`adapters/${key}.mjs`, import.meta.url).href)).default,
});

export const CONTENDERS: Contender[] = [
  sdk('sdk-1.30', 'sdk', V1),
  sdk('sdk-latest', 'sdk', 'sdk-latest'),
  sdk('sdk-latest-list-changed', 'sdk', 'sdk-latest', { listChanged: true }),
  sdk('client-2.0', 'sdk-v2', 'client200'),
  sdk('client-2.0-modern', 'sdk-v2', 'client200', MODERN),
  sdk('client-latest', 'sdk-v2', V2),
  sdk('client-latest-modern', 'sdk-v2', V2, MODERN),
  sdk('client-latest-list-changed', 'sdk-v2', V2, { listChanged: true }),
  {
    key: 'python',
    group: OTHERS,
    install: installPython,
    load: () => worker([PYTHON, fileURLToPath(new URL('../python/worker.py', import.meta.url))]),
  },
  ...['ai-sdk', 'langchain', 'openai-agents', 'mastra'].map(framework),
  { key: 'registry', group: OTHERS, load: () => builtInClient('registry', { from: ROOT }) },
];

export function contenderOf(key: string | undefined): Contender {
  const contender = CONTENDERS.find((candidate) => candidate.key === key);
  if (contender) return contender;
  const keys = CONTENDERS.map((candidate) => candidate.key).join(', ');
  throw new Error(`the scoreboard has no client "${key}"; choose from ${keys}`);
}
