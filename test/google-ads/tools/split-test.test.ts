import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY } from '../../../src/domain/time.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { testCleanup } from '../../support/app.js';
import { GOOGLE } from '../../support/google.js';
import type { Json } from '../../support/meta.js';
import { startRecordedApp } from '../recorded.js';
import { writesFromNow } from '../setup.js';

const accountId = GOOGLE.us;
const HEADLINES = ['Boots for the long way', 'Dry feet all day', 'Try them for 30 days'];

async function start(cleanup = testCleanup()) {
  const app = await startRecordedApp(cleanup);
  const testOf = async (proposal: Json): Promise<Json> => ((await app.agent.status(proposal)) as Json).splitTest;
  return {
    ...app,
    testOf,
    split: async (type: Parameters<typeof app.find>[0], name: string, more: object): Promise<Json> =>
      app.agent.propose('campaigns_split_test', {
        accountId,
        entityId: (await app.find(type, name)).entityId,
        name: "Spring's test",
        ...more,
      }),
    async pressLaunch(proposal: Json) {
      await (await app.signIn()).submit(`${proposal.splitTest.url}/launch`);
      return app.agent.status({ actionId: (await testOf(proposal)).launchActionId });
    },
    experiments: async () =>
      (
        await app.google.search(
          accountId,
          'SELECT experiment.status, experiment.start_date, experiment.end_date FROM experiment',
        )
      ).map(({ experiment }) => experiment),
    trials: (fields = 'campaign.id') =>
      app.google.search(accountId, `SELECT ${fields} FROM campaign WHERE campaign.experiment_type = 'EXPERIMENT'`),
    async expectReported({ variants, period }: Json, from: string, id: string) {
      for (const { entityId, spend, results } of variants) {
        const [{ metrics }] = await app.google.search(
          accountId,
          `SELECT metrics.cost_micros, metrics.conversions FROM ${from} WHERE ${id} = ${entityId} AND segments.date BETWEEN '${period.from}' AND '${period.to}'`,
        );
        expect([spend > 0, spend, results]).toEqual([true, metrics.costMicros / 1e6, metrics.conversions]);
      }
    },
  };
}

test('an experiment is set up once without spending, starts on a second approval, and gives its result', async () => {
  const app = await start();
  const a = await app.google.nameOf(accountId, 'ad_group_ad', 'Our best-selling boots');
  const headlinesOfA = () => app.google.field(a, 'ad_group_ad.ad.responsive_search_ad.headlines');
  const before = await headlinesOfA();
  const proposal = await app.split('ad_group_ad', 'Our best-selling boots', {
    variable: 'search_ad_text',
    variants: [{ headlines: HEADLINES }],
    shares: [60, 40],
    durationDays: 10,
  });
  expect(await app.google.writes()).toEqual([]);
  for (const _ of ['experiment', 'treatment'])
    await app.google.inject({ path: 'googleAds:mutate', kind: 'drop_reply' });
  expect(await app.approve(proposal)).toMatchObject({ status: 'landed' });
  expect([await app.experiments(), await app.trials()]).toMatchObject([[{ status: 'SETUP' }], []]);
  expect(await app.google.writes({ type: 'ad_group_ad', op: 'create' })).toHaveLength(1);
  expect(await headlinesOfA()).toEqual(before);
  expect(await app.testOf(proposal)).toMatchObject({ stage: 'ready', method: 'experiment' });

  const launch = await app.pressLaunch(proposal);
  expect(await app.experiments()).toMatchObject([{ status: 'SETUP' }]);
  await app.google.inject({ path: 'scheduleExperiment', kind: 'drop_reply' });
  expect(await app.approve(launch)).toMatchObject({ status: 'landed' });
  const [{ status, startDate, endDate }] = await app.experiments();
  expect([status, (await app.trials()).length]).toEqual(['ENABLED', 1]);
  expect(await app.testOf(proposal)).toMatchObject({ stage: 'running', verdict: 'not_enough_data', caveats: [] });

  app.clock.advanceWithoutTimers(12 * DAY);
  const result = await app.testOf(proposal);
  expect(result).toMatchObject({ stage: 'finished', period: { from: startDate, to: endDate } });
  expect(Date.parse(endDate) - Date.parse(startDate)).toBe(9 * DAY);
  await app.expectReported(result, 'ad_group_ad', 'ad_group_ad.ad.id');
  expect(result.variants[1].spend / result.variants[0].spend).toBeCloseTo(40 / 60, 1);
  const page = await (await app.signIn()).open(result.url);
  expect(page.html).toContain('40% of the audience');
  expect(app.protoComplaints()).toEqual([]);
});

test('a bidding test changes only the trial, and undoing a launch ends it, before or after its start', async () => {
  const app = await start();
  const launched = async (campaign: string, more: object) => {
    const proposal = await app.split('campaign', campaign, { name: campaign, ...more });
    await app.approve(proposal);
    return { proposal, launch: await app.approve(await app.pressLaunch(proposal)) };
  };
  const undo = ({ actionId }: Json) => app.approve(app.agent.call('actions_undo', { actionId }));
  const bidding = await launched('Bestsellers', {
    variable: 'bidding',
    variants: [{ bidStrategy: 'maximize_conversions', targetCpa: 22.5 }],
  });
  expect(await app.trials('campaign.maximize_conversions.target_cpa_micros')).toMatchObject([
    { campaign: { maximizeConversions: { targetCpaMicros: '22500000' } } },
  ]);
  const base = await app.google.nameOf(accountId, 'campaign', 'Bestsellers');
  expect(await app.google.field(base, 'campaign.maximize_conversion_value.target_roas')).toBe(3.5);

  const networks = await launched('Top sellers', { variable: 'placements', variants: [{ searchPartners: true }] });
  expect(await undo(networks.launch)).toMatchObject({ status: 'landed' });
  app.clock.advanceWithoutTimers(4 * DAY);
  await app.expectReported(await app.testOf(bidding.proposal), 'campaign', 'campaign.id');
  expect(await undo(bidding.launch)).toMatchObject({ status: 'landed' });
  expect(await app.experiments()).toMatchObject([{ status: 'HALTED' }, { status: 'REMOVED' }]);
  expect(await app.testOf(bidding.proposal)).toMatchObject({
    stage: 'finished',
    caveats: expect.arrayContaining([expect.stringContaining('ended early')]),
  });
  expect(app.protoComplaints()).toEqual([]);
});

describe('in campaigns of one account', () => {
  const cleanup = new Cleanup();
  let app: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    app = await start(cleanup);
  });
  afterAll(() => cleanup.run());

  test('where Google has no experiment, the variants are paused ads beside A, and the result says so', async () => {
    const { images } = await app.agent.call('google_ads_library', { accountId });
    const wide = images.items.filter(
      ({ name, usableAs }: Json) => usableAs.includes('landscapeImages') && !name.startsWith('Made for'),
    );
    const variants = wide.slice(0, 3).map(({ assetId }: Json) => ({ images: [assetId] }));
    const proposal = await app.split('ad_group_ad', 'Made for the outdoors', {
      variable: 'google_creative',
      variants,
      durationDays: 5,
    });
    expect(JSON.stringify(proposal.preview)).toContain('neither even nor random');
    await app.approve(proposal);
    const ready = await app.testOf(proposal);
    const ads = async () => {
      const ids = ready.variants.slice(1).map(({ entityId }: Json) => entityId);
      const query = `SELECT ad_group_ad.status, ad_group_ad.ad.demand_gen_multi_asset_ad.marketing_images FROM ad_group_ad WHERE ad_group_ad.ad.id IN (${ids})`;
      return (await app.google.search(accountId, query)).map(({ adGroupAd: { status, ad } }) => [
        status,
        ad.demandGenMultiAssetAd.marketingImages[0].asset.replace(/.*\//, ''),
      ]);
    };
    expect(await ads()).toEqual(variants.map(({ images }: Json) => ['PAUSED', images[0]]));
    await app.approve(await app.pressLaunch(proposal));
    expect(await ads()).toEqual(variants.map(({ images }: Json) => ['ENABLED', images[0]]));

    app.clock.advanceWithoutTimers(8 * DAY);
    const result = await app.testOf(proposal);
    expect(result).toMatchObject({
      stage: 'finished',
      method: 'rotation',
      caveats: expect.arrayContaining([expect.stringContaining('Google chose')]),
    });
    await app.expectReported(result, 'ad_group_ad', 'ad_group_ad.ad.id');
    expect(app.protoComplaints()).toEqual([]);
  });

  test('refuses, by field, a test that Google could not run, and a launch whose draft was edited', async () => {
    const writes = await writesFromNow(app.google);
    const text = (...variants: object[]) => ({ variable: 'search_ad_text', variants });
    const target = { variable: 'bidding', variants: [{ targetCpa: 20 }] };
    const boots = ['ad_group_ad', 'Our best-selling boots'] as const;
    const cases: [...Parameters<typeof app.split>, RegExp][] = [
      [
        ...boots,
        text({ headlines: ['x'.repeat(31), 'B', 'C'], path2: 'y'.repeat(16) }),
        /variants\[0\].headlines\[0\].*variants\[0\].path2/s,
      ],
      [...boots, text({ headlines: ['Buy now!!', 'B', 'C'] }), /variants\[0\]: Google Ads said.*SYMBOLS/],
      [...boots, text({ path1: 'shop' }), /the same as variant A/],
      [...boots, text({ path1: 'a' }, { path1: 'b' }), /room for 1/],
      [...boots, text({ targetCpa: 3 }), /targetCpa cannot change here/],
      [...boots, { ...text({ path1: 'a' }), variable: 'audience' }, /audience is for Meta/],
      [...boots, target, /Give its campaign/],
      ['ad_group_ad', 'Backpacks for', { ...text({ path1: 'a' }), shares: [50, 50] }, /shares: .*shared budget/],
      [
        'ad_group_ad',
        'Still thinking',
        { variable: 'google_creative', variants: [{ images: ['404'] }] },
        /images\[0\]: the account has no such/,
      ],
      ['campaign', 'Bestsellers', target, /targetCpa: maximize_conversion_value does not take it/],
      [
        'campaign',
        'Top sellers',
        { ...target, variants: [{ targetCpa: 20 }, { targetCpa: 30 }] },
        /variants: .*two sides/,
      ],
      ['campaign', 'Spring launch', target, /is paused/],
      ['campaign', 'All products', target, /Performance Max/],
    ];
    for (const [type, name, more, message] of cases) await expect(app.split(type, name, more)).rejects.toThrow(message);
    expect(await writes()).toEqual([]);

    const proposal = await app.split('ad_group', 'Hiking tips', target);
    await app.approve(proposal);
    await expect(app.split('campaign', 'Top sellers', target)).rejects.toThrow(/name: .*DUPLICATE_EXPERIMENT_NAME/);
    const edited = (await writes()).find(({ type }) => type === 'ad_group');
    await app.google.edit(edited?.resourceName ?? '', { targetCpaMicros: '90000000' });
    expect((await (await app.signIn()).submit(`${proposal.splitTest.url}/launch`)).html).toContain(
      'Variant B was edited',
    );
  });

  test('a launch that Google accepts and then fails is not taken for a running test', async () => {
    const proposal = await app.split('campaign', 'Partner promo', {
      name: 'Doomed',
      variable: 'bidding',
      variants: [{ targetCpa: 20 }],
    });
    await app.approve(proposal);
    const launch = await app.pressLaunch(proposal);
    await app.decide(launch);
    await expect.poll(async () => (await app.agent.status(launch)).status, { timeout: 20_000 }).toBe('verifying');
    await app.clock.advance(app.deps.timing.searchMs);
    expect(await app.agent.finished(launch)).toMatchObject({ status: 'unverified' });
    expect(await app.testOf(proposal)).toMatchObject({ stage: 'ready' });
    expect(JSON.stringify((await app.pressLaunch(proposal)).preview)).toContain('An earlier launch failed');
  });
});
