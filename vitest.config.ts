import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Without this, `#model` would follow the package's `imports` into the build.
  resolve: {
    alias: [{ find: /^#(\w+)$/, replacement: `${import.meta.dirname}/packages/$1/index.ts` }],
  },
  test: {
    include: ['test/**/*.test.ts', 'examples/*.test.ts'],
    // Generous on purpose: a time-out here only ends a stuck test, it never judges speed.
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
});
