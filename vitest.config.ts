import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Tests run real servers. The limits only catch a hang: nothing here asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
    maxWorkers: 2,
    // Each test has its own database and servers. Loading the product anew for each file would only cost seconds.
    isolate: false,
    restoreMocks: true,
  },
});
