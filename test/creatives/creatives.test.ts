import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { AdAccount } from '../../src/domain/access/account.js';
import { present } from '../../src/domain/collections.js';
import { addDays, dayIn } from '../../src/domain/days.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { editStandard } from '../../src/services/reporting/edit-standard.js';
import { type App, startApp } from '../support/app.js';
import { GOOGLE, GoogleSide } from '../support/google.js';
import type { Json } from '../support/meta.js';

const cleanup = new Cleanup();
let app: App;
let stories: AdAccount;
/** Every Meta ad, as the sandbox has it. */
let ads: Json[];

const STATUSES = ['ACTIVE', 'PAUSED', 'ARCHIVED', 'CAMPAIGN_PAUSED', 'ADSET_PAUSED', 'DISAPPROVED'];
const RESULTS: Record<string, [kind: string, actionType: string]> = {
  OUTCOME_SALES: ['purchases', 'omni_purchase'],
  OUTCOME_LEADS: ['leads', 'lead'],
  OUTCOME_TRAFFIC: ['linkClicks', 'link_click'],
};

async function adsOf(account: AdAccount) {
  const { meta, clock } = app;
  const today = dayIn(account.timeZone, clock.now());
  const insights = (from: number, to: number) =>
    meta.list(`${account.externalId}/insights`, 'ad_id,spend,impressions,clicks,frequency,actions', {
      level: 'ad',
      time_range: { since: addDays(today, from), until: addDays(today, to) },
      filtering: [{ field: 'ad.effective_status', operator: 'IN', value: STATUSES }],
    });
  const [whole, recent, earlier] = [await insights(-14, -1), await insights(-7, -1), await insights(-28, -22)];
  const fields = 'name,status,campaign{objective},adset{targeting},creative{object_story_spec}';
  return (await meta.list(`${account.externalId}/ads`, fields, { effective_status: STATUSES })).flatMap((ad) => {
    const own = (rows: Json[]) => rows.find(({ ad_id }) => ad_id === ad.id);
    const row = own(whole);
    if (!row && ad.status === 'ARCHIVED') return [];
    const { link_data: link, video_data: video } = ad.creative.object_story_spec ?? {};
    const [kind, actionType] = present(RESULTS[ad.campaign.objective], 'objective');
    return {
      ...{ ...ad, account, link, kind, row, recent: own(recent), earlier: own(earlier) },
      asset: video?.video_id ?? (link?.child_attachments ? undefined : link?.image_hash),
      cents: Math.round(Number(row?.spend ?? 0) * 100),
      results: Number(row?.actions?.find(({ action_type }: Json) => action_type === actionType)?.value ?? 0),
    };
  });
}

beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 5, googleAccounts: 1 } }, cleanup);
  stories = present(app.accounts[1], 'second account');
  ads = (await Promise.all(app.accounts.filter(({ platform }) => platform === 'meta').map(adsOf))).flat();
});
afterAll(() => cleanup.run());

const total = (rows: Json[], key: string) => rows.reduce((sum, row) => sum + row[key], 0);
const named = (name: string) => ads.find((ad) => ad.name.startsWith(name));
const clickRate = ({ clicks, impressions }: Json) => clicks / impressions;
const heroChange = () => Math.round((clickRate(named('Hero').recent) / clickRate(named('Hero').earlier) - 1) * 100);

describe('creative_insights', () => {
  test('each asset adds up its ads across accounts, with currencies and kinds of result apart', async () => {
    const { assets, assetCount, totals, repeated } = await app.agent.call('creative_insights', { limit: 100 });
    expect(assetCount).toBe(new Set(ads.flatMap(({ asset }) => asset ?? [])).size);
    expect(assets).toHaveLength(assetCount);
    for (const asset of assets) {
      const own = ads.filter((ad) => ad.asset === asset.assetId);
      expect(asset).toMatchObject({ adCount: own.length, accountCount: new Set(own.map((ad) => ad.account)).size });
      const goals = new Set(own.filter(({ row }) => row).map(({ account, kind }) => account.currency + kind));
      expect(asset.performance).toHaveLength(goals.size);
      for (const { currency, resultKind, spend, results } of asset.performance) {
        const alike = own.filter(({ account, kind }) => account.currency === currency && kind === resultKind);
        expect([spend, results]).toEqual([total(alike, 'cents') / 100, total(alike, 'results')]);
      }
    }
    expect(totals).toHaveLength(4);
    for (const { currency, spend, ungroupedSpend = 0 } of totals) {
      const own = ads.filter(({ account }) => account.currency === currency);
      expect(spend).toBe(total(own, 'cents') / 100);
      expect(ungroupedSpend).toBe(
        total(
          own.filter(({ asset }) => !asset),
          'cents',
        ) / 100,
      );
    }
    expect(repeated[0].adCount).toBe(Math.max(...assets.map(({ adCount }: Json) => adCount)));
    expect(repeated[0].accountCount).toBeGreaterThan(1);
  });

  test('a winner is one whose share of the results is far beyond its share of the spend, on the page or not', async () => {
    const { winners, assets } = await app.agent.call('creative_insights', { accountIds: [stories.id], limit: 1 });
    const cohort = ads.filter(({ account, kind, asset }) => account === stories && kind === 'purchases' && asset);
    const expected = [...new Set(cohort.map(({ asset }) => asset))].filter((asset) => {
      const own = cohort.filter((ad) => ad.asset === asset);
      const [share, all] = [total(own, 'cents') / total(cohort, 'cents'), total(cohort, 'results')];
      return (total(own, 'results') - all * share) / Math.sqrt(all * share * (1 - share)) > 3.29;
    });
    expect(assets).toHaveLength(1);
    expect(expected).toContain(named('Trail test video').asset);
    expect(winners.map(({ assetId }: Json) => assetId).sort()).toEqual(expected.sort());
  });

  test('a client whose results all cost more makes no loser of its assets, and no winner of the others', async () => {
    const [cheap, dear] = app.accounts.filter(({ platform, currency }) => platform === 'meta' && currency === 'USD');
    async function verdicts() {
      const { assets } = await app.agent.call('creative_insights', { accountIds: [cheap?.id, dear?.id], limit: 100 });
      return assets.flatMap(({ assetId, performance }: Json) =>
        performance.map(({ resultKind, verdict }: Json) => `${assetId} ${resultKind} ${verdict}`).sort(),
      );
    }
    const scaleSpend = (operator: '*' | '/') =>
      app.deps.db
        .updateTable('dailyMetrics')
        .set((row) => ({ spend: row('spend', operator, '20') }))
        .where('accountId', '=', present(dear, 'second account in dollars').id)
        .execute();
    const before = await verdicts();
    expect(before.join()).toMatch(/cheaper|dearer|no_clear_difference/);
    await scaleSpend('*');
    onTestFinished(async () => void (await scaleSpend('/')));
    expect(await verdicts()).toEqual(before);
  });

  test('it finds the tired image and no other, and reads metadata from names', async () => {
    const { fatigued, assets, answer } = await app.agent.call('creative_insights');
    const hero = named('Hero');
    expect(fatigued).toMatchObject([
      {
        assetId: hero.asset,
        verdict: 'fatigued',
        clickRateChangePercent: heroChange(),
        frequency: expect.closeTo(Number(hero.recent.frequency), 1),
      },
    ]);
    expect(answer).toContain(`fallen by ${-heroChange()}%`);
    const assetOf = (name: string) => assets.find(({ assetId }: Json) => assetId === named(name).asset);
    expect(assetOf('Hero')).toMatchObject({
      metadata: { angle: ['durability'], creator: ['studio'] },
      missingMetadata: [],
    });
    expect(assetOf('Trail test video')).toMatchObject({
      type: 'video',
      missingMetadata: ['product', 'persona', 'creator'],
    });
  });

  test('a limited member sees only their own use of a shared image', async () => {
    const { agent } = await app.addMember('member', { accountIds: [app.account.id] });
    const { assets, totals } = await agent.call('creative_insights');
    expect(totals).toMatchObject([{ adCount: ads.filter(({ account }) => account === app.account).length }]);
    for (const asset of assets) expect(asset).toMatchObject({ accountCount: 1, accountIds: [app.account.id] });
  });
});

describe('creative_market_evidence', () => {
  test("pages through every ad with the platform's figures, copy and configured countries", async () => {
    const seen: Json[] = [];
    for (let offset = 0; offset !== null; ) {
      const input = { accountIds: [app.account.id, stories.id], offset };
      const { body, result } = await app.agent.raw('creative_market_evidence', { input });
      expect(JSON.stringify(body).length).toBeLessThan(40_000);
      seen.push(...result.ads);
      offset = result.nextOffset;
    }
    const expected = ads.filter(({ account }) => account === app.account || account === stories);
    expect(seen.map(({ id }) => id).sort()).toEqual(expected.map(({ id }) => id).sort());
    for (const { id, account, adset, link, row, cents, results } of expected) {
      const shown = seen.find((ad) => ad.id === id);
      expect(shown).toMatchObject({
        currency: account.currency,
        configuredCountries: adset.targeting.geo_locations.countries,
      });
      expect([shown.spend, shown.results]).toEqual(row ? [cents / 100, results] : [undefined, undefined]);
      if (link) expect(shown.primaryText).toBe(link.message);
    }
    const impressions = seen.map((ad) => ad.impressions ?? 0);
    expect(impressions).toEqual(impressions.toSorted((a, b) => b - a));
  });

  test('gives the period and the age of the data, and names the ids that it cannot find', async () => {
    const adIds = [named('Trail test video').id, '123'];
    const yesterday = addDays(dayIn(stories.timeZone, app.clock.now()), -1);
    expect(await app.agent.call('creative_market_evidence', { adIds })).toMatchObject({
      ads: [{ videoId: named('Trail test video').asset }],
      adIdsNotFound: ['123'],
      accounts: [{ id: stories.id, from: addDays(yesterday, -13), to: yesterday, syncedAt: expect.any(String) }],
    });
    const narrowed = await app.agent.call('creative_market_evidence', { adIds, accountIds: [app.account.id] });
    expect(narrowed).toMatchObject({ ads: [], adIdsNotFound: adIds });
  });
});

describe('creative_review', () => {
  const review = (name: string, input: object = {}) =>
    app.agent.call('creative_review', { language: 'en', adIds: [named(name).id], ...input });

  test('keeps facts, hypotheses and unknowns apart', async () => {
    const {
      ads: [hero],
      answer,
    } = await review('Hero');
    expect(hero).toMatchObject({
      imageHash: named('Hero').asset,
      goal: { objective: 'sales', conversionEvent: 'purchase' },
      spend: named('Hero').cents / 100,
      versusAdGroup: 'not_enough_data',
      hypotheses: [expect.stringContaining('may be tired')],
      unknowns: [expect.stringContaining('not enough data')],
    });
    expect(hero.facts).toContain(`Its click rate fell by ${-heroChange()}% in three weeks.`);
    expect(await review('Hero', { responseMode: 'answer' })).toEqual({
      answer,
      adCount: 1,
      adIdsNotFound: [],
      nextOffset: null,
      sandbox: true,
    });
  });

  test('copy_test changes the order and nothing else, and never of a rejected ad', async () => {
    expect((await review('Trail test video', { focus: 'copy_test' })).copyTest).toMatchObject({
      control: ['Three days of rain and rock. Shipping is free.'],
      variant: ['Shipping is free. Three days of rain and rock.'],
    });
    for (const name of ['Partner socks', 'Outlet post']) {
      const { copyTest, answer } = await review(name, { focus: 'copy_test' });
      expect([copyTest, answer]).toEqual([undefined, expect.stringContaining('No test is proposed')]);
    }
  });

  test('market_transfer keeps the asset and the copy, and prepares nothing', async () => {
    const { id, asset, link } = named('Hero');
    expect((await review('Hero', { focus: 'market_transfer', destination: 'Canada' })).transfer).toMatchObject({
      destination: 'Canada',
      alreadyTargetedBy: [],
      keep: [{ adId: id, imageHash: asset, headline: link.name, primaryText: link.message }],
    });
    expect((await review('Hero', { destination: 'allemagne' })).transfer.alreadyTargetedBy).toEqual([id]);
    await expect(review('Hero', { focus: 'market_transfer' })).rejects.toThrow('destination: name the market');
    expect((await app.agent.call('actions_recent')).actions).toEqual([]);
  });

  test.for(['review', 'copy_test', 'market_transfer'])('%s is all in French', async (focus) => {
    const input = { language: 'fr', focus, destination: 'Belgique', accountIds: [stories.id], limit: 30 };
    const { answer, limits, ads, copyTest, transfer } = await app.agent.call('creative_review', input);
    const said = [
      answer,
      limits,
      copyTest?.method,
      copyTest?.hypothesis,
      transfer?.toCheck,
      ...ads.map((ad: Json) => [ad.facts, ad.hypotheses, ad.unknowns]),
    ];
    expect(said.flat(2).join(' ').replace(/«.*?»/g, '')).not.toMatch(/\b(the|is|was|of|and|for|its)\b/i);
    expect(ads.length).toBeGreaterThan(10);
  });
});

test("Google's ads have its figures, their campaign's countries, and a fall that no frequency explains", async () => {
  const account = present(
    app.accounts.find(({ platform }) => platform === 'google_ads'),
    'Google account',
  );
  const today = dayIn(account.timeZone, app.clock.now());
  const truth = await new GoogleSide(app.meta.url).search(
    GOOGLE.us,
    `SELECT campaign.name, ad_group_ad.ad.id, ad_group_ad.ad.responsive_search_ad.headlines, metrics.cost_micros, metrics.conversions
     FROM ad_group_ad WHERE segments.date BETWEEN '${addDays(today, -14)}' AND '${addDays(today, -1)}' AND metrics.impressions > 0`,
  );
  const evidence = await app.agent.call('creative_market_evidence', { accountIds: [account.id], limit: 100 });
  expect(evidence.ads.filter((ad: Json) => ad.impressions)).toHaveLength(truth.length);
  for (const { adGroupAd, metrics } of truth)
    expect(evidence.ads.find(({ id }: Json) => id === adGroupAd.ad.id)).toMatchObject({
      spend: metrics.costMicros / 1e6,
      conversions: expect.closeTo(metrics.conversions, 1),
      configuredCountries: expect.arrayContaining(['US']),
    });

  const hero = truth
    .filter(({ campaign }) => campaign.name === 'Evergreen - Hero')
    .map(({ adGroupAd }) => adGroupAd.ad);
  const reviewed = await app.agent.call('creative_review', { language: 'en', adIds: hero.map(({ id }) => id) });
  expect(reviewed.ads.map(({ fatigue }: Json) => fatigue.verdict)).toContain('declining');

  const { ad } = truth.find(({ adGroupAd }) => adGroupAd.ad.responsiveSearchAd).adGroupAd;
  const [first, second, ...rest] = ad.responsiveSearchAd.headlines.map(({ text }: Json) => text);
  const { copyTest } = await app.agent.call('creative_review', { language: 'en', focus: 'copy_test', adIds: [ad.id] });
  expect(copyTest).toMatchObject({ variant: [second, first, ...rest], method: expect.stringContaining('pin') });

  const insights = await app.agent.call('creative_insights', { accountIds: [account.id] });
  expect(insights).toMatchObject({
    assets: [],
    answer: expect.stringContaining('not enough data'),
    notes: [expect.stringContaining('Google')],
  });
});

test("fatigue follows the workspace's standard", async () => {
  const edit = (clickRateDropPercent: number) =>
    editStandard(app.deps, { workspaceId: app.workspace.id, values: { clickRateDropPercent }, actor: 'operator' });
  await edit(80);
  onTestFinished(async () => void (await edit(25)));
  expect((await app.agent.call('creative_insights')).fatigued).toEqual([]);
  const review = await app.agent.call('creative_review', { language: 'en', adIds: [named('Hero').id] });
  expect(review.ads[0].fatigue.verdict).toBe('steady');
});
