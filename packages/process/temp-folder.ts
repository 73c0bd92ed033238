import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { guard } from './guard.js';

/** Makes an empty folder that does not outlive this process, however that ends. */
export function makeTempFolder(purpose: string): string {
  // Not `mkdtemp`: the guard has to know the name before the folder exists.
  const folder = resolve(tmpdir(), `pagewalk-${purpose}-${randomBytes(8).toString('hex')}`);
  // It is never released, because a late writer may make the folder again after its removal.
  guard({ folder });
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}

export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
