import { expect, test } from 'vitest';
import { DAY } from '../../../src/domain/time.js';
import { testCleanup } from '../../support/app.js';
import { GOOGLE } from '../../support/google.js';
import { experimentOn, outcome, startGoogle } from './rig.js';

const { us } = GOOGLE;

test('a draft is hidden and spends nothing, and its trial takes its share once it is scheduled', async () => {
  const { google, time } = await startGoogle(testCleanup(), { reviewDelaySeconds: 60 });
  const setUp = async (campaign: string, name?: string, count = 3) => {
    const mutateOperations = experimentOn(await google.nameOf(us, 'campaign', campaign), name).slice(0, count);
    return google.request(`customers/${us}/googleAds:mutate`, { mutateOperations });
  };
  expect(outcome(await setUp('Generic - Bags'))).toMatch(/SHARED_BUDGET/);
  expect(outcome(await setUp('Remarketing'))).toMatch(/INVALID_CAMPAIGN_CHANNEL_TYPE/);
  expect(outcome(await setUp('Top sellers', 'One arm', 2))).toMatch(/SUM_TRIAL_ARM/);

  const { resourceName } = (await setUp('Top sellers')).body.mutateOperationResponses[0].experimentResult;
  const copies = (rest = '') =>
    google.search(
      us,
      `SELECT campaign.experiment_type, metrics.cost_micros FROM campaign WHERE campaign.name LIKE 'Top sellers%' AND segments.date DURING YESTERDAY ${rest}`,
    );
  expect(await copies()).toHaveLength(1);
  expect(await copies('PARAMETERS include_drafts=true')).toMatchObject([
    {},
    { campaign: { experimentType: 'DRAFT' }, metrics: { costMicros: '0' } },
  ]);

  expect(outcome(await google.request(`${resourceName}:scheduleExperiment`, {}))).toBe('200');
  expect(await google.field(resourceName, 'experiment.status')).toBe('INITIATED');
  expect(outcome(await google.request(`${resourceName}:scheduleExperiment`, {}))).toMatch(/INVALID_STATUS/);
  expect(outcome(await setUp('Top sellers', 'Another'))).toMatch(/OVERLAPPING/);
  time.ms += 2 * DAY;
  expect((await copies()).map(({ metrics }) => metrics.costMicros)).toEqual(['35000000', '35000000']);
  await google.request(`${resourceName}:endExperiment`, {});
  time.ms += 2 * DAY;
  expect((await copies()).map(({ metrics }) => metrics.costMicros)).toEqual(['70000000', '0']);
});
