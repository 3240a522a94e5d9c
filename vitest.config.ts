import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/sequencer.js';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Tests run real servers. The limits only catch a hang: nothing here asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 50 } },
    // More than two cores' worth, since many tests spend their time waiting for a timer or a server.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    // Each test has its own database and servers. Loading the product anew for each file would only cost seconds.
    isolate: false,
    // A larger young generation, in which most of what a test allocates dies uncopied.
    execArgv: ['--max-semi-space-size=64'],
    restoreMocks: true,
  },
});
