import { spawnSync } from 'node:child_process';

export const WINDOWS = process.platform === 'win32';

/** Spawn options that make a process the root of a tree which `killTree` can end. */
export const OWN_TREE = { detached: !WINDOWS, windowsHide: true };

/** Ends a process that was started with `OWN_TREE`, and what it started. */
export function killTree(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // Every process of the group has ended already.
  }
}
