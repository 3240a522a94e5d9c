import { expect, test } from 'vitest';
import { addDays, dayIn, startOfDay } from '../../src/domain/days.js';
import { DAY, later, MINUTE } from '../../src/domain/time.js';
import { startApp } from '../support/app.js';
import { briefFor, builtAs, TEXTS } from '../support/brief.js';
import type { Json } from '../support/meta.js';
import { planning } from './launch/planning.js';

test('an uncertain ad is not published again while the others are still in review', async () => {
  const app = await startApp();
  const brief = await briefFor(app.meta, app.account, 'Doubt');
  const { imageHash } = await app.meta.assets(app.account.externalId);
  const ads = ['One', 'Two'].map((name) => ({ name, media: [`image:${imageHash}`] }));
  const adSets = [{ targeting: { countries: ['US'] }, ads }];
  const source = {
    defaults: { ad: { pageId: brief.pageId, link: brief.destinationUrl } },
    campaigns: [{ name: 'Doubt', objective: 'traffic', dailyBudget: 20, adSets }],
  };
  const { draftId } = await app.agent.call('campaign_drafts', {
    operation: 'save',
    adAccountId: app.account.id,
    source,
  });
  await app.agent.call('campaign_drafts', { operation: 'validate', draftId });
  const publish = () => app.agent.call('campaigns_publish_draft', { draftId });
  const proposal = await publish();
  await app.meta.configure({ reviewDelaySeconds: 5 * 3600 });
  await app.meta.inject({ kind: 'drop_request', method: 'POST', path: '/ads$' });
  await app.decide(proposal);
  await app.clock.advance(11 * MINUTE);
  await expect
    .poll(() => app.agent.status(proposal))
    .toMatchObject({ status: 'verifying', preview: { rowsByState: { uncertain: 1 } } });

  await expect(publish()).rejects.toThrow(/already_creating.*is uncertain/);
});

test('a launch that stopped is finished in its own ad set, not in that of an earlier launch of the same name', async () => {
  const app = await startApp();
  const launch = async (countries: string[]) =>
    app.agent.call('campaigns_launch', { ...(await briefFor(app.meta, app.account, 'Twin')), ...TEXTS, countries });
  expect((await app.approve(launch(['US']))).status).toBe('landed');
  await app.clock.advance(MINUTE);
  const second = await launch(['CA']);
  await app.meta.inject({ kind: 'refusal', method: 'POST', path: '/ads$' });
  expect((await app.approve(second)).status).toBe('partial');

  const retry = await app.approve(app.agent.call('campaigns_publish_draft', { draftId: second.draftId }));
  expect(retry).toMatchObject({ status: 'landed', preview: { title: 'Create 1 ad, paused' } });
  const { adSets, ads } = await builtAs(app.meta, app.account, 'Twin');
  expect(adSets.map(({ id }) => ads.filter((ad) => ad.adset_id === id).length)).toEqual([3, 3]);
});

test('what has stopped being possible is not prepared again', async () => {
  const app = await startApp();
  const { launch, oneAdSet, image } = await planning(app);
  const ad = { media: [image] };
  const [campaign, adSet] = [await app.campaign('Bestsellers'), await app.adSet('Backpacks')];
  const room = 50 - (await app.meta.list(`${adSet.entityId}/ads`, 'id')).length;
  const into = (ads: object[]) => ({ campaigns: [{ id: campaign.entityId, adSets: [{ id: adSet.entityId, ads }] }] });
  const filling = await launch(into(Array(room).fill(ad)));
  const brief = await launch(oneAdSet('Brief', [ad], { endAt: later(app.clock.now(), 2 * DAY).toISOString() }));
  await app.approve(launch(into([{ ...ad, name: 'Meanwhile' }])));
  await app.clock.advance(DAY + MINUTE);

  const publish = ({ actionId }: Json) => app.agent.call('campaigns_publish_draft', { draftId: actionId });
  await expect(publish(filling)).rejects.toThrow(`has room for ${room - 1} more ads, not ${room}`);
  await expect(publish(brief)).rejects.toThrow(/ends too soon/);
  await app.meta.post(adSet.entityId, { status: 'ARCHIVED' });
  await expect(publish(filling)).rejects.toThrow(/is archived/);
});

test('preparing again keeps what the approver was to be told, and an activation is asked for afresh', async () => {
  const app = await startApp();
  const brief = { ...(await briefFor(app.meta, app.account, 'Told')), ...TEXTS, options: { carousels: true } };
  const visitor = await app.signIn();
  const first = await app.agent.call('campaigns_launch', brief);
  expect(first.preview.notes).toContainEqual(expect.stringContaining('other ratios'));
  await app.clock.advance(DAY + MINUTE);
  const { location } = await visitor.submit(`${first.approvalUrl}/prepare-again`);
  const second = await app.agent.status({ actionId: location?.split('/').at(-1) ?? '' });
  expect(second).toMatchObject({ status: 'awaiting_approval', preview: { notes: first.preview.notes } });

  await app.approve(second);
  await app.setPolicy({ dailyBudgetCeiling: 'USD 10' });
  const input = { accountId: app.account.id, launchId: first.launchId };
  const blocked = await app.agent.call('campaigns_launch_activate', input);
  expect((await visitor.open(blocked.approvalUrl)).html).toContain('Ask the agent to activate the launch again');
  expect((await visitor.submit(`${blocked.approvalUrl}/prepare-again`)).status).toBe(409);
});

test('the same brief is not built again on the day it starts, and a changed one names the first', async () => {
  const app = await startApp();
  const schedule = addDays(dayIn(app.account.timeZone, app.clock.now()), 1);
  const brief = { ...(await briefFor(app.meta, app.account, 'Dated')), ...TEXTS, schedule };
  const first = await app.approve(app.agent.call('campaigns_launch', brief));
  await app.clock.advance(startOfDay(app.account.timeZone, schedule).getTime() - app.clock.now().getTime() + MINUTE);

  await expect(app.agent.call('campaigns_launch', brief)).rejects.toThrow(/no_change/);
  const changed = await app.agent.call('campaigns_launch', { ...brief, headline: 'Lighter packs' });
  expect(changed.preview.notes).toContainEqual(expect.stringContaining(`The launch ${first.actionId} is also called`));
});
