import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    include: ['test/**/*.test.ts', 'examples/*.test.ts'],
    // Generous on purpose: a time-out here only ends a stuck test, it never judges speed.
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
});
