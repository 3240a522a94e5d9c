import { expect, test } from 'vitest';
import { testCleanup } from '../../support/app.js';
import { GOOGLE } from '../../support/google.js';
import { outcome, startGoogle } from './rig.js';

test('the planner merges close variants, pages its ideas, and takes one request a second', async () => {
  const { google, time } = await startGoogle(testCleanup());
  const ask = (method: string, body: object) => google.request(`customers/${GOOGLE.us}:generateKeyword${method}`, body);
  const { body } = await ask('HistoricalMetrics', { keywords: ['tents', 'Tent', 'a b c d e f'] });
  expect(body.results).toEqual([
    { text: 'a b c d e f' },
    { text: 'tent', closeVariants: ['tents'], keywordMetrics: expect.anything() },
  ]);
  expect(body.results[1].keywordMetrics.monthlySearchVolumes.at(-1)).toMatchObject({ year: '2026', month: 'DECEMBER' });

  const ideas = { keywordSeed: { keywords: ['tent'] }, pageSize: 4 };
  expect(outcome(await ask('Ideas', ideas))).toBe('429 quotaError.RESOURCE_EXHAUSTED');
  time.ms += 1000;
  expect((await ask('Ideas', ideas)).body).toMatchObject({
    results: { length: 4 },
    nextPageToken: '4',
    totalSize: '10',
  });
});
