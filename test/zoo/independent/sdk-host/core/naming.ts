import { createHash } from 'node:crypto';

export type Naming = (server: number, tool: string) => string;

export const prefixed: Naming = (server, tool) => `mcp__server${server}__${tool}`;

/** Fits a model API's 64 plain characters. A name that has to be changed ends in a digest of the original. */
export const modelSafe =
  (needsDigest = (name: string) => name.length > 64 || /[^\w-]/.test(name)): Naming =>
  (server, tool) => {
    const full = prefixed(server, tool);
    if (!needsDigest(full)) return full.slice(0, 64);
    const digest = createHash('sha256').update(JSON.stringify(full)).digest('hex').slice(0, 10);
    return `${full.replace(/[^\w-]/g, '_').slice(0, 53)}_${digest}`;
  };
