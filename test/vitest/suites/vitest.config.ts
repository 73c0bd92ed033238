import { defineConfig } from 'vitest/config';
import root from '../../../vitest.config.js';

// Suites that test-client.test.ts runs in a vitest of their own, with its default time-outs.
export default defineConfig({
  resolve: root.resolve!,
  test: { include: ['test/vitest/suites/*.suite.ts'] },
});
