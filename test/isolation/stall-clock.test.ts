import { describe, expect, it } from 'vitest';
import { paged } from '#model';
import { allowanceFor } from '../../packages/isolation/allowance.js';
import { StallClock, TICK_MS } from '../../packages/isolation/stall-clock.js';

/** The stall after some ticks, in each of which this much CPU and wall time passes. */
function stallAfter(ticks: number, each: { cpuMs: number; wallMs?: number; beats?: number }) {
  const clock = new StallClock();
  const { cpuMs, wallMs = TICK_MS, beats = 0 } = each;
  const stalls = Array.from({ length: ticks + 1 }, (_, tick) =>
    clock.tick({ beats: beats * tick, cpuMs: cpuMs * tick, wallMs: wallMs * tick }),
  );
  return stalls.at(-1);
}

describe('the stall clock', () => {
  it('stays at zero while the heart beats', () => {
    expect(stallAfter(100, { cpuMs: TICK_MS, beats: 1 })).toBe(0);
  });

  it('charges the same work alike on an idle and on a loaded machine', () => {
    expect(stallAfter(20, { cpuMs: 50 })).toBe(1000);
    expect(stallAfter(500, { cpuMs: 2 })).toBe(1000);
  });

  it('does not charge for a suspended machine, nor for helper threads', () => {
    expect(stallAfter(1, { cpuMs: 20, wallMs: 3_600_000 })).toBe(20);
    expect(stallAfter(20, { cpuMs: 200 })).toBe(1000);
  });

  it('runs slowly for a thread that is blocked without using the CPU', () => {
    expect(stallAfter(90, { cpuMs: 0 })).toBe(1000);
  });
});

it('allows a longer stall where there is more to compile', () => {
  const small = allowanceFor({ tools: paged(2) }, 1000);
  expect(small).toBeLessThan(1100);
  expect(allowanceFor({ tools: paged(2000) }, 1000)).toBeGreaterThan(10_000);
  expect(allowanceFor({ neighbours: [{ tools: paged(2000) }] }, 1000)).toBeGreaterThan(10_000);
  expect(allowanceFor({ tools: paged(2) }, 1)).toBeGreaterThanOrEqual(500);
});
