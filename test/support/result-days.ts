import { expect } from 'vitest';

const TESTS_OF_FIGURES = [
  'automations/',
  'changes/history',
  'console/pages',
  'creatives/',
  'google-ads/mirror',
  'google-ads/tools/',
  'mcp/account/evidence',
  'reporting/',
  'runtime/retention',
  'sources/',
];

/** The first sync is half of an app's start, so the other tests get only two whole weeks and a day. */
export function resultDaysOfThisTest(): number {
  const { testPath } = expect.getState();
  return TESTS_OF_FIGURES.some((start) => testPath?.includes(`/test/${start}`)) ? 90 : 15;
}
