import { expect, test } from 'vitest';
import { present } from '../../../src/domain/collections.js';
import { accountAgent, actionOn, copyOf, uploadOf } from '../../support/account-agent.js';
import { startApp } from '../../support/app.js';
import { GOOGLE, GoogleSide } from '../../support/google.js';

test("a token for a Google account does all that is not Meta's alone", async () => {
  const app = await startApp({ sandbox: { googleAccounts: 1 } });
  const google = new GoogleSide(app.meta.url);
  const agent = await accountAgent(
    app,
    present(
      app.accounts.find(({ platform }) => platform === 'google_ads'),
      'Google account',
    ),
  );
  const scope = { destination_id: null, dataset_id: null };
  expect(await agent.call('get_account_state')).toMatchObject({
    scope,
    ad_account: { platform: 'google_ads', external_id: GOOGLE.us },
  });
  expect(await agent.call('get_signal_health')).toMatchObject({ scope, status: 'not_configured', events: null });
  expect(await agent.call('get_performance')).toMatchObject({
    scope,
    gateway_verified: null,
    measurability: { reason: 'no_history' },
  });
  for (const [name, args] of [
    ['get-creative-library', {}],
    ['upload-asset', uploadOf()],
    ['duplicate-ad-with-creative', copyOf({ entityId: '1' }, 'video:1')],
  ] as const)
    await expect(agent.call(name, args)).rejects.toThrow(/^wrong_platform/);

  const campaign = await google.nameOf(GOOGLE.us, 'campaign', 'Top sellers');
  const budget = await google.field(campaign, 'campaign.campaign_budget');
  const cents = Number(await google.field(budget, 'campaign_budget.amount_micros')) / 10_000 - 150;
  const [{ adGroup }] = await google.search(
    GOOGLE.us,
    "SELECT ad_group.id FROM ad_group WHERE ad_group.status = 'ENABLED' LIMIT 1",
  );
  const proposal = agent.propose([
    actionOn({ entityType: 'campaign', entityId: campaign.replace(/.*\//, '') }, 'adjust_budget', {
      new_daily_budget_minor: cents,
    }),
    actionOn({ entityType: 'ad_group', entityId: adGroup.id }, 'set_status', { status: 'paused' }),
  ]);
  expect((await app.approve(proposal)).status).toBe('landed');
  expect(await google.field(budget, 'campaign_budget.amount_micros')).toBe(`${cents}0000`);
  expect(await google.field(adGroup.resourceName, 'ad_group.status')).toBe('PAUSED');
});
