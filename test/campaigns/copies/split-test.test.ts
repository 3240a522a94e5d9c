import { expect, test } from 'vitest';
import { DAY } from '../../../src/domain/time.js';
import { issueSignInLink } from '../../../src/services/access/auth.js';
import { SANDBOX_OWNER } from '../../../src/services/access/people.js';
import { setFreeze } from '../../../src/services/changes/freeze.js';
import { type App, startApp } from '../../support/app.js';
import { useBrowser } from '../../support/browser.js';
import type { Json } from '../../support/meta.js';
import { AD_SET, createdBy, creativeOf, statusesOf, withoutId } from './support.js';

const open = useBrowser();

const splitTest = (app: App, { accountId, entityId }: Json, more: object): Promise<Json> =>
  app.agent.propose('campaigns_split_test', { accountId, entityId, name: 'A <b>test</b>', ...more });
const testOf = async (app: App, proposal: Json): Promise<Json> =>
  ((await app.agent.status(proposal)) as Json).splitTest;
const studies = (app: App) =>
  app.meta.list(`${app.account.externalId}/ad_studies`, 'type,cells{name,treatment_percentage,adsets{id},ads{id}}');

async function pressLaunch(app: App, proposal: Json) {
  await (await app.signIn()).submit(`${proposal.splitTest.url}/launch`);
  return app.agent.status({ actionId: (await testOf(app, proposal)).launchActionId });
}

test('variants are created paused, a second approval launches them, and the page gives the result with its range', async () => {
  const app = await startApp();
  const a = await app.adSet('Backpacks');
  const proposal = await splitTest(app, a, {
    variable: 'audience',
    variants: [{ ageMax: 40 }],
    shares: [60, 40],
    durationDays: 10,
  });
  expect(proposal.splitTest).toMatchObject({
    stage: 'preparing',
    variants: [{ label: 'A', entityId: a.entityId }, { label: 'B' }],
  });
  const built = await app.approve(proposal);
  const [b = ''] = createdBy(built, 'ad_group');
  const parts = [b, ...createdBy(built, 'ad')];
  const [ofA, ofB] = await Promise.all(
    [a.entityId, b].map(async (id) => withoutId(await app.meta.get(id, { fields: AD_SET }))),
  );
  expect(ofB).toEqual({ ...ofA, daily_budget: '5333', targeting: { ...ofA.targeting, age_max: 40 } });
  expect(await statusesOf(app, parts)).toEqual(['PAUSED', 'PAUSED', 'PAUSED']);

  const { page, press, text } = await open(app.ready.signInUrl);
  await page.goto(proposal.approvalUrl);
  await page.getByRole('link', { name: "Open the test's page" }).click();
  expect(await text()).toMatch(/Split test: A <b>test<\/b>.*Oldest age: 40/s);
  await press('Review the launch');
  expect(await text()).toContain('+USD 53.33');
  expect(await studies(app)).toEqual([]);
  await press('Approve the ticked changes');
  await page.getByText('Landed', { exact: true }).waitFor();
  const [study, ...more] = await studies(app);
  expect(more).toEqual([]);
  expect(study.cells.data.map((cell: Json) => [cell.treatment_percentage, cell.adsets.data[0].id])).toEqual([
    [60, a.entityId],
    [40, b],
  ]);
  expect(await statusesOf(app, parts)).toEqual(['ACTIVE', 'ACTIVE', 'ACTIVE']);
  expect(await testOf(app, proposal)).toMatchObject({
    stage: 'running',
    studyId: study.id,
    verdict: 'not_enough_data',
  });

  app.clock.advanceWithoutTimers(13 * DAY);
  const result = await testOf(app, proposal);
  const { from: since, to: until } = result.period;
  expect([result.stage, (Date.parse(until) - Date.parse(since)) / DAY + 1]).toEqual(['finished', 10]);
  for (const { entityId, spend, results, metric } of result.variants) {
    const [row] = await app.meta.list(`${entityId}/insights`, 'spend,actions', { time_range: { since, until } });
    const purchases = Number(row.actions.find(({ action_type }: Json) => action_type === 'omni_purchase').value);
    expect([spend, results]).toEqual([Number(row.spend), purchases]);
    expect(metric.value).toBeCloseTo(row.spend / purchases, 1);
    expect(metric.low < metric.value && metric.value < metric.high).toBe(true);
  }
  const later = await open(await issueSignInLink(app.auth, SANDBOX_OWNER));
  await later.page.goto(result.url);
  expect(result.answer).toContain(await later.page.locator('.notice').first().innerText());
  expect(await later.text()).toContain(`USD ${result.variants[1].metric.low.toFixed(2)} to `);
  expect(await later.page.getByRole('button', { name: /Review/ }).count()).toBe(0);
});

test('a launch obeys the freeze, cannot be approved in part, and makes one study whatever is lost or repeated', async () => {
  const app = await startApp({ sandbox: { metaAccounts: 2 } });
  const a = await app.ad('Visitors');
  const proposal = await splitTest(app, a, {
    variable: 'ad_text',
    variants: [{ headline: 'B' }, { primaryText: 'C' }],
  });
  expect((await app.decide(proposal, { excludedRowIds: [proposal.preview.rows[0].id] })).body.message).toContain(
    'Keep them all',
  );
  const ads = createdBy(await app.approve(proposal), 'ad');
  const expected = await creativeOf(app, a.entityId);
  expected.object_story_spec.link_data.name = 'B';
  expect(await creativeOf(app, ads[0] ?? '')).toEqual(expected);

  const path = proposal.splitTest.url;
  const outsider = await app.signIn((await app.addMember('admin', { accountIds: [app.accounts[1]?.id ?? ''] })).email);
  expect((await outsider.open(path)).status).toBe(404);
  const member = await app.signIn((await app.addMember('member')).email);
  expect((await member.submit(`${path}/launch`)).status).toBe(403);

  const freeze = (frozen: boolean) =>
    setFreeze(app.deps, { workspaceId: app.workspace.id, accountIds: null, frozen, actor: 'operator' });
  await freeze(true);
  expect(await pressLaunch(app, proposal)).toMatchObject({
    status: 'blocked',
    reasons: expect.arrayContaining([expect.objectContaining({ code: 'frozen' })]),
  });
  await freeze(false);
  const { launchActionId: blocked } = await testOf(app, proposal);
  expect((await (await app.signIn()).submit(`${app.ready.url}/actions/${blocked}/prepare-again`)).status).toBe(409);

  const owner = await app.signIn();
  await Promise.all([1, 2, 3].map(() => owner.submit(`${path}/launch`)));
  expect(
    (await app.agent.call('jobs_status', { kind: 'action' })).jobs.filter(
      ({ status }: Json) => status === 'awaiting_approval',
    ),
  ).toHaveLength(1);
  const launch = await pressLaunch(app, proposal);
  expect((await app.decide(launch, { excludedRowIds: ['study'] })).body.message).toContain('Keep them all');

  // The study's reply is lost, and one variant is refused.
  await app.meta.inject({ kind: 'drop_reply', method: 'POST', path: 'ad_studies' });
  await app.meta.inject({ kind: 'refusal', method: 'POST', path: ads[1] });
  expect((await app.approve(launch)).status).toBe('partial');
  expect((await testOf(app, proposal)).caveats.join()).toContain('Variant C is not delivering');
  const rest = await app.approve(pressLaunch(app, proposal));
  expect([rest.status, rest.preview.rowCount]).toEqual(['landed', 1]);
  expect((await owner.submit(`${path}/launch`)).status).toBe(409);

  const [study, ...more] = await studies(app);
  expect([study.type, more]).toEqual(['SPLIT_TEST_V2', []]);
  expect(study.cells.data.map((cell: Json) => [cell.treatment_percentage, cell.ads.data[0].id])).toEqual([
    [34, a.entityId],
    [33, ads[0]],
    [33, ads[1]],
  ]);
  expect(await statusesOf(app, ads)).toEqual(['ACTIVE', 'ACTIVE']);
});

test('each variable changes only its own settings, and a test that could not be fair is refused', async () => {
  const app = await startApp();
  const [capped, shared, ad] = [await app.adSet('Jackets'), await app.adSet('Broad'), await app.ad('Backpacks')];
  const settings = async (id = '') => withoutId(await app.meta.get(id, { fields: AD_SET }));
  const built = async (target: Json, variable: string, ...variants: object[]) =>
    createdBy(await app.approve(splitTest(app, target, { variable, variants })), target.entityType);

  const [higher, uncapped] = await built(capped, 'bidding', { bid: 30 }, { bidStrategy: 'lowest_cost_without_cap' });
  const ofA = await settings(capped.entityId);
  expect(await settings(higher)).toEqual({ ...ofA, bid_amount: 3000 });
  expect(await settings(uncapped)).toEqual({ ...ofA, bid_amount: undefined, bid_strategy: 'LOWEST_COST_WITHOUT_CAP' });

  const [stories] = await built(shared, 'placements', { placements: ['instagram_story'] });
  const broad = await settings(shared.entityId);
  expect(await settings(stories)).toEqual({
    ...broad,
    targeting: { ...broad.targeting, publisher_platforms: ['instagram'], instagram_positions: ['story'] },
  });

  const expected = await creativeOf(app, ad.entityId);
  const { link_data: data } = expected.object_story_spec;
  const own = data.image_hash;
  data.image_hash = (await app.meta.list(`${app.account.externalId}/adimages`, 'hash')).find(
    ({ hash }) => hash !== own,
  ).hash;
  const [other = ''] = await built(ad, 'creative', { assetId: `image:${data.image_hash}` });
  expect(await creativeOf(app, other)).toEqual(expected);

  await app.meta.post((await app.adSet('Interested in hiking')).entityId, {
    end_time: new Date(Date.now() + 5 * DAY).toISOString(),
  });
  await app.meta.post((await app.adSet('Untested')).entityId, { status: 'PAUSED' });
  const audience = { variable: 'audience', variants: [{ ageMax: 40 }] };
  const refusals: [Json, object, RegExp][] = [
    [capped, { ...audience, variants: [{ ageMax: 40, bid: 3 }] }, /variants\[0\]: bid cannot change here/],
    [
      capped,
      { ...audience, variants: [{ ageMax: 41 }, { ageMax: 41 }] },
      /variants\[1\]: it is the same as variants\[0\]/,
    ],
    [capped, { ...audience, variants: [{ ageMin: 60, ageMax: 30 }] }, /variants\[0\]\.ageMin: must not be above/],
    [capped, { ...audience, shares: [95, 5] }, /invalid_shares/],
    [ad, audience, /wrong_level: entityId: .*Give its ad set/],
    [ad, { variable: 'creative', variants: [{ assetId: `image:${own}` }] }, /the same as variant A/],
    [ad, { variable: 'search_ad_text', variants: [{}] }, /not_supported/],
    [
      shared,
      { variable: 'bidding', variants: [{ bidStrategy: 'cost_cap', bid: 9 }] },
      /variants\[0\]\.bidStrategy: .*owns the budget/,
    ],
    [await app.adSet('Interested in hiking'), audience, /not_running: .* ends at/],
    [await app.adSet('Untested'), audience, /not_running: .* is paused/],
    [await app.adSet('Readers'), { ...audience, metric: 'conversion_rate' }, /invalid_metric/],
  ];
  for (const [target, more, message] of refusals) await expect(splitTest(app, target, more)).rejects.toThrow(message);
});
