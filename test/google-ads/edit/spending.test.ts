import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { addDays, dayIn } from '../../../src/domain/days.js';
import { DAY } from '../../../src/domain/time.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { GOOGLE } from '../../support/google.js';
import { type EditApp, startEditApp } from './setup.js';

const cleanup = new Cleanup();
let app: EditApp;
beforeAll(async () => {
  app = await startEditApp(cleanup, { googleAccounts: 2 });
}, 120_000);
afterEach(() => expect(app.protoComplaints()).toEqual([]));
afterAll(() => cleanup.run());

const LANDED = { status: 'landed' };
const blockedBy = (code: string) => ({ status: 'blocked', reasons: [{ code }] });

test('neither two edits nor an undo leave a campaign in the whole world, unless it was there before', async () => {
  const campaignId = await app.idOf('campaign', 'Brand - Search');
  const edit = (change: object) => app.edit({ campaignId, ...change });
  const [noUs, noCanada] = [
    await edit({ remove: { locations: ['US'] } }),
    await edit({ remove: { locations: ['CA'] } }),
  ];
  expect(await app.approve(noUs)).toMatchObject(LANDED);
  expect(await app.approve(noCanada)).toMatchObject({
    status: 'blocked',
    reasons: [{ message: expect.stringContaining('whole world') }],
  });

  const britain = await app.approve(edit({ add: { locations: ['GB'] } }));
  expect(await app.approve(edit({ remove: { locations: ['CA'] } }))).toMatchObject(LANDED);
  await expect(app.undo(britain)).rejects.toThrow(/^changed_since.*whole world/);

  const remove = `customers/${GOOGLE.us}/campaignCriteria/${campaignId}~2826`;
  await app.google.mutate(GOOGLE.us, [{ campaignCriterionOperation: { remove } }]);
  const undo = await app.undo(await app.approve(edit({ add: { locations: ['FR'] } })));
  expect(undo.preview.notes).toEqual([expect.stringContaining('whole world before')]);
  expect(await app.approve(undo)).toMatchObject(LANDED);
});

test("an ad group's first target is measured against its campaign's", async () => {
  const adGroupId = await app.idOf('ad_group', 'Hiking tips');
  const tooHigh = await app.edit({ adGroupId, set: { targetCpa: 500 } });
  expect(tooHigh).toMatchObject(blockedBy('change_too_large'));
  expect(tooHigh.reasons[0]?.message).toMatch(/from USD 15.00 to USD 500.00/);
  expect(await app.approve(app.edit({ adGroupId, set: { targetCpa: 16 } }))).toMatchObject(LANDED);
  expect(await app.approve(app.edit({ adGroupId, set: { targetCpa: 0 } }))).toMatchObject(LANDED);
});

test('small moves of a target add up within the window', async () => {
  const campaign = await app.google.nameOf(GOOGLE.us, 'campaign', 'Top sellers');
  await app.google.edit(campaign, { maximizeConversions: { targetCpaMicros: '15000000' } });
  const [search, sales] = [await app.idOf('campaign', 'Top sellers'), await app.idOf('campaign', 'All products')];
  const cpa = (targetCpa: number) => ({ campaignId: search, set: { targetCpa } });
  const roas = (targetRoas: number) => ({ campaignId: sales, set: { targetRoas } });
  expect(await app.approve(app.edit(roas(3.5)))).toMatchObject(LANDED);
  expect(await app.approve(app.edit(cpa(19), roas(2.5)))).toMatchObject(LANDED);
  expect(await app.edit(roas(1.9))).toMatchObject(blockedBy('entity_increase_limit'));
  expect(await app.approve(app.edit(cpa(24), roas(2.1)))).toMatchObject(LANDED);
  expect(await app.edit(cpa(27))).toMatchObject(blockedBy('entity_increase_limit'));
  await app.clock.advance(DAY + 1);
  expect(await app.edit(cpa(27))).toMatchObject({ status: 'awaiting_approval' });
});

test('a date can neither squeeze a total budget past the ceiling, nor restart a campaign that has ended', async () => {
  const endDate = addDays(dayIn('America/New_York', app.clock.now()), 1);
  const changes = [{ campaignId: await app.idOf('campaign', 'Winter sale', GOOGLE.france), set: { endDate } }];
  await app.setPolicy({ dailyBudgetCeiling: 'EUR 300' });
  const squeezed = await app.agent.propose('google_ads_edit', { accountId: GOOGLE.france, changes });
  expect(squeezed).toMatchObject({ status: 'blocked', reasons: [{ code: 'above_ceiling' }] });

  const campaignId = await app.idOf('campaign', 'Bestsellers');
  const ending = await app.approve(app.edit({ campaignId, set: { endDate } }));
  await app.clock.advance(2 * DAY);
  await expect(app.edit({ campaignId, set: { endDate: 'none' } })).rejects.toThrow(/endDate: .* has ended/);
  await expect(app.undo(ending)).rejects.toThrow(/would start it spending/);
});
