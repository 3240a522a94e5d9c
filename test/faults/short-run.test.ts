import { expect, test } from 'vitest';
import { testCleanup } from '../support/app.js';
import { KINDS } from './cases.js';
import { FAULTS } from './faults.js';
import { runFaultSuite } from './suite.js';

test('every fault, once on each kind of proposal: no duplicate, no unapproved write, no false landed, nothing stuck', async () => {
  const options = { seed: 'ci', faults: FAULTS, proposals: 1, perKind: { each: 1, all: 1 } };
  const report = await runFaultSuite(options, testCleanup());
  expect(report.violations).toEqual([]);
  expect(report.outcomes).toHaveLength(FAULTS.length * KINDS.length);
}, 1_200_000);
