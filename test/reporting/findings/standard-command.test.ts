import { expect, test } from 'vitest';
import { Agent } from '../../support/agent.js';
import { testCleanup } from '../../support/app.js';
import { launchServer, runCli } from '../../support/cli.js';
import { scratchDirectory } from '../../support/servers.js';

test('the operator shows, sets and unsets the standard of a running server', async () => {
  const cleanup = testCleanup();
  const dataDir = `--data-dir=${await scratchDirectory(cleanup)}`;
  const { ready } = await launchServer(['start', '--port=0', dataDir], cleanup);
  const agent = await Agent.connect(ready.mcpUrl, ready.sandbox.workspaceKey, cleanup);
  const standard = (...args: string[]) => runCli(['standard', ...args, dataDir]);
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
}, 120_000);
