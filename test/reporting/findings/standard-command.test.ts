import { expect, test } from 'vitest';
import { startApp } from '../../support/app.js';

test('the operator shows, sets and unsets the standard of a running server', async () => {
  const { agent, cli } = await startApp();
  const standard = (...args: string[]) => cli(['standard', ...args]);
  const thinAdSets = async () =>
    JSON.stringify(await agent.call('findings_review', { family: 'creative' })).includes('too_few_ads');

  expect(await thinAdSets()).toBe(false);
  expect((await standard('set', 'minAdsPerAdSet=2', 'disabledRules=outside_edit, insecure_link')).stdout).toMatch(
    /^Standard version 1.*disabledRules +outside_edit,insecure_link +workspace.*minAdsPerAdSet +2 +workspace/s,
  );
  expect(await thinAdSets()).toBe(true);
  expect(await standard('set', 'maxFrequency=often')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('maxFrequency: '),
  });
  await standard('unset', 'minAdsPerAdSet');
  expect(JSON.parse((await standard('show', '--json')).stdout)).toMatchObject({
    version: 2,
    settings: { minAdsPerAdSet: 1 },
  });
});
