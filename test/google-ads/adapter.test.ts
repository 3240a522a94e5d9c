import { Agent } from 'undici';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import type { AccountProfile } from '../../src/domain/access/account.js';
import { ENTITY_LEVELS, type EntityRef } from '../../src/domain/campaigns/entity.js';
import { present } from '../../src/domain/collections.js';
import { dayIn, daysBefore } from '../../src/domain/days.js';
import { instantOf } from '../../src/domain/local-time.js';
import { addUp } from '../../src/domain/reporting/figures.js';
import { DAY, later, systemClock } from '../../src/domain/time.js';
import { objectiveOf } from '../../src/providers/google-ads/entities.js';
import { urlTagsOf } from '../../src/providers/google-ads/url-tags.js';
import type { AccountClient, AdPlatform, Page, PageRequest, Usage } from '../../src/providers/platform.js';
import { BREAKDOWNS, TARGETING_KINDS } from '../../src/providers/research.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { createLog } from '../../src/runtime/log.js';
import { createPlatforms } from '../../src/runtime/platforms.js';
import { readSettings } from '../../src/runtime/settings.js';
import { startSandbox } from '../../src/sandbox/server.js';
import { GOOGLE, GoogleSide } from '../support/google.js';
import type { Json } from '../support/meta.js';
import { machineEnvironment } from '../support/servers.js';
import { protoComplaintsAbout } from './recorded.js';
import { googleAt, startRecorder } from './setup.js';

const cleanup = new Cleanup();
const access = { secret: { refreshToken: 'sandbox' }, baseUrl: null };
const period = daysBefore(dayIn('America/New_York', new Date()), 20);
const usages: Usage[] = [];
const permit = () => {};
let google: GoogleSide;
let recorder: Awaited<ReturnType<typeof startRecorder>>;
let platform: AdPlatform;
let profile: AccountProfile;
let client: AccountClient;

beforeAll(async () => {
  const sandbox = await startSandbox({ metaAccounts: 1, googleAccounts: 1 });
  cleanup.add(sandbox.close);
  google = new GoogleSide(sandbox.url);
  recorder = await startRecorder(sandbox.url, cleanup);
  const dispatcher = new Agent();
  cleanup.add(() => dispatcher.destroy());
  const env = { ...machineEnvironment(), ...googleAt(recorder.url), COUNTERSIGN_GOOGLE_ADS_DEVELOPER_TOKEN: 'dev' };
  const settings = readSettings(env);
  platform = present(
    createPlatforms(settings, dispatcher, { clock: systemClock, log: createLog(settings) }).google_ads,
    'adapter',
  );
  profile = present((await platform.discover(access)).accounts[0], 'account');
  client = platform.open(access, profile, { draw: async () => {}, report: async (usage) => void usages.push(usage) });
});
afterEach(() => {
  recorder.rewrite = undefined;
  expect(protoComplaintsAbout(recorder.seen.splice(0))).toEqual([]);
});
afterAll(() => cleanup.run());

async function all<T>(list: (page: PageRequest) => Promise<Page<T>>, cursor: string | null = null): Promise<T[]> {
  const { items, next } = await list({ cursor, pageSize: 500 });
  return next ? [...items, ...(await all(list, next))] : items;
}

const named = async (type: (typeof ENTITY_LEVELS)[number], name: string) =>
  present(
    (await all((page) => client.listEntities(type, page))).find(({ fields }) => fields.name === name),
    name,
  );
const refTo = async (...args: Parameters<typeof named>): Promise<EntityRef> => ({
  type: args[0],
  id: (await named(...args)).id,
});

/** Changes the rows of queries on these resources. */
function rewriteRows(changes: Record<string, (rows: Json[]) => Json[]>) {
  recorder.rewrite = ({ body }, answer) => {
    const change = changes[/ FROM (\w+)/.exec(body.query)?.[1] ?? ''];
    return change && { status: 200, body: { results: change(answer.results ?? []) } };
  };
}

test('every breakdown of every level adds up to its total, and what Google lacks is refused by name', async () => {
  const [account] = await client.report({ level: 'account', period });
  const [{ metrics }] = await google.search(
    GOOGLE.us,
    `SELECT metrics.cost_micros, metrics.clicks FROM customer WHERE segments.date BETWEEN '${period.from}' AND '${period.to}'`,
  );
  expect(account).toMatchObject({ name: 'Demo shop US', spend: metrics.costMicros, clicks: Number(metrics.clicks) });
  for (const level of ['account', 'campaign', 'ad_group'] as const) {
    for (const breakdown of BREAKDOWNS) {
      const sums = addUp(await client.report({ level, period, breakdown }));
      expect([level, breakdown, sums.spend, sums.clicks]).toEqual([level, breakdown, account?.spend, account?.clicks]);
      expect(sums.purchases).toBeCloseTo(account?.purchases ?? 0, 1);
    }
  }
  const segmentsBy = async (breakdown: 'age' | 'country') =>
    (await client.report({ level: 'account', period, breakdown })).map(({ segment }) => segment).sort();
  expect(await segmentsBy('country')).toEqual(['CA', 'US']);
  expect(await segmentsBy('age')).toEqual([
    '18-24',
    '25-34',
    '35-44',
    '45-54',
    '55-64',
    '65+',
    'not reported',
    'unknown',
  ]);

  const ads = await client.report({ level: 'ad', period });
  expect(ads.find(({ name }) => name.startsWith('Last season'))).toMatchObject({ removed: true });
  const ids = ads.slice(0, 2).map(({ entityId }) => entityId);
  expect(await client.report({ level: 'account', period, entities: { level: 'ad', ids } })).toMatchObject([
    { entityId: GOOGLE.us, spend: addUp(ads.slice(0, 2)).spend },
  ]);
  await expect(client.report({ level: 'ad', period, breakdown: 'age' })).rejects.toThrow(/^breakdown: /);
  await expect(client.report({ level: 'ad', period, attributionWindows: ['1d_click'] })).rejects.toThrow(
    /^attributionWindows: /,
  );
});

test('targeting is looked up by name, and a query stays text', async () => {
  const queries = { 'custom-audience': 'past', interest: 'Camping', language: 'fr', location: 'France' };
  const found = await Promise.all(TARGETING_KINDS.map((kind) => client.findTargeting(kind, queries[kind])));
  expect(found.map(([first]) => first)).toMatchObject([
    { name: 'Past customers', size: 5600 },
    { id: '80401', type: 'in_market' },
    { id: '1002', name: 'French' },
    { id: '2250', type: 'country' },
  ]);
  for (const query of ["x' AND user_interest.name LIKE '", '%', 'back\\'])
    expect(await client.findTargeting('interest', query)).toEqual([]);
  await expect(client.findTargeting('location', undefined)).rejects.toThrow(/^query: /);
});

test('the log tells who changed what, with the values, and shows our writes', async () => {
  const campaign = await refTo('campaign', 'Bestsellers');
  const ad = await refTo('ad', 'Stay dry all day');
  const before = new Date();
  await client.update(ad, { status: 'paused' }, permit);
  const now = new Date();
  const edits = await all((page) => client.listEdits(later(now, -28 * DAY), now, page));
  expect(edits.find(({ actor }) => actor === 'colleague@example.com')).toMatchObject({
    via: 'Google Ads',
    entityType: 'campaign',
    entityId: campaign.id,
    entityName: 'Bestsellers',
    summary: 'Changed campaign budget: amount',
    before: { dailyBudget: '90000000' },
    after: { dailyBudget: '120000000' },
  });
  const ours = { entityId: ad.id, via: 'Google Ads API', before: { status: 'active' }, after: { status: 'paused' } };
  expect(edits.at(-1)).toMatchObject(ours);
  expect(await all((page) => client.listEdits(before, now, page))).toMatchObject([ours]);
});

test('an ad in two ad groups is one ad with the figures of both, and is not written to', async () => {
  const ad = await refTo('ad', 'Grip on any ground');
  const days = async () =>
    (await all((page) => client.listDailyMetrics('ad', period, page))).filter((row) => row.entityId === ad.id);
  const once = await days();
  const copyOf = (row: Json) => ({ ...row, adGroup: { ...row.adGroup, id: '7', name: 'Other' } });
  rewriteRows({ ad_group_ad: (rows) => [...rows, ...rows.filter((row) => row.adGroupAd.ad.id === ad.id).map(copyOf)] });

  expect((await all((page) => client.listEntities('ad', page))).filter(({ id }) => id === ad.id)).toHaveLength(1);
  expect(await days()).toMatchObject(once.map(({ day, clicks }) => ({ day, clicks: 2 * clicks, adGroupId: null })));
  expect(await client.read(ad)).toMatchObject({ adGroupNames: ['Other', 'Trail shoes'] });
  await expect(client.update(ad, { status: 'paused' }, permit)).rejects.toThrow('several ad groups');
});

test('a total budget, a portfolio target, a city and a shared list of negatives are read', async () => {
  const { id } = await refTo('campaign', 'Spring launch');
  const [campaign, sharedSet] = [{ id }, { id: '5' }];
  rewriteRows({
    campaign: (rows) =>
      rows.map((row) => ({
        ...row,
        campaignBudget: { ...row.campaignBudget, period: 'CUSTOM_PERIOD', totalAmountMicros: '900000000' },
        accessibleBiddingStrategy: { targetCpa: { targetCpaMicros: '12000000' } },
      })),
    campaign_criterion: () => [
      { campaign, campaignCriterion: { location: { geoTargetConstant: 'geoTargetConstants/1006094' } } },
    ],
    geo_target_constant: () => [{ geoTargetConstant: { id: '1006094', countryCode: 'FR' } }],
    campaign_shared_set: () => [{ campaign, sharedSet }],
    shared_criterion: () => [
      { sharedSet, sharedCriterion: { keyword: { text: 'cheap $& used', matchType: 'EXACT' } } },
    ],
  });
  expect((await named('campaign', 'Spring launch')).fields).toMatchObject({
    dailyBudget: null,
    lifetimeBudget: '900000000',
    targetCpa: '12000000',
    countries: ['FR'],
    negativeKeywords: ['[cheap $& used]'],
  });
});

test("Google's refusal names the field, and creating is refused without a request", async () => {
  const campaign = await refTo('campaign', 'Bestsellers');
  await expect(client.update(campaign, { dailyBudget: '100000001' }, permit)).rejects.toMatchObject({
    kind: 'refused',
    message: expect.stringMatching(
      /NON_MULTIPLE_OF_MINIMUM_CURRENCY_UNIT, field campaign_budget_operation.update.amount_micros, request /,
    ),
  });
  await expect(client.update(campaign, { lifetimeBudget: '1000000000' }, permit)).rejects.toMatchObject({
    kind: 'refused',
  });
  const sent = recorder.seen.length;
  await expect(client.create({ type: 'campaign', fields: {}, marker: 'm' }, permit)).rejects.toThrow(
    'Use google_ads_build',
  );
  expect(recorder.seen).toHaveLength(sent);
});

const failure = (errorCode: object, more = {}) => ({
  error: { message: 'Failed', details: [{ requestId: 'r1', errors: [{ errorCode, message: 'No.', ...more }] }] },
});
const quota = (rateScope: string) =>
  failure(
    { quotaError: 'RESOURCE_EXHAUSTED' },
    { details: { quotaErrorDetails: { rateScope, retryDelay: '40591s' } } },
  );

test.each([
  [429, quota('DEVELOPER'), 'throttled', 40_591_000, 40_591_000],
  [429, quota('ACCOUNT'), 'throttled', 40_591_000, undefined],
  [409, failure({ databaseError: 'CONCURRENT_MODIFICATION' }), 'throttled', 2000, undefined],
  [400, failure({ internalError: 'DEADLINE_EXCEEDED' }), 'unknown', undefined, undefined],
  [503, { error: { message: 'Unavailable', status: 'UNAVAILABLE' } }, 'unknown', undefined, undefined],
  [200, {}, 'unknown', undefined, undefined],
  [400, failure({ mutateError: 'RESOURCE_NOT_FOUND' }), 'not_found', undefined, undefined],
  [403, failure({ authorizationError: 'ACTION_NOT_PERMITTED' }), 'refused', undefined, undefined],
])('a write that gets HTTP %i (case %#) is classified, and sent once', async (status, body, kind, wait, block) => {
  const campaign = present(await client.read(await refTo('campaign', 'Spring launch')), 'campaign');
  recorder.rewrite = () => ({ status, body });
  const sent = recorder.seen.length;
  const error = await client.update(campaign, { status: 'paused' }, permit).catch((thrown) => thrown);
  expect([error.kind, error.details.retryAfterMs, usages.at(-1)?.blockedForMs]).toEqual([kind, wait, block]);
  expect(recorder.seen).toHaveLength(sent + 1);
});

test('a write whose token could not be had is known not to have left', async () => {
  const campaign = present(await client.read(await refTo('campaign', 'Spring launch')), 'campaign');
  const secret = { refreshToken: 'sandbox', clientId: 'sandbox', clientSecret: 'sandbox-client-secret' };
  const fresh = platform.open({ secret, baseUrl: null }, profile, { draw: async () => {}, report: async () => {} });
  await google.inject({ kind: 'drop_reply', path: 'oauth/token' });
  await expect(fresh.update(campaign, { status: 'active' }, permit)).rejects.toMatchObject({ kind: 'unsent' });
});

test.each([
  [[{ finalUrlSuffix: 'a=1' }, { finalUrlSuffix: 'b=2', trackingUrlTemplate: '{lpurl}?c=3' }], 'a=1&c=3'],
  [[{ trackingUrlTemplate: '{lpurl}' }, { trackingUrlTemplate: '{lpurl}?c=3' }], null],
  [[{ trackingUrlTemplate: 'https://clicks.example.com/?u={lpurl}%3Fa%3D1%26b%3D2&own=1' }], 'a=1&b=2'],
  [[{ trackingUrlTemplate: 'https://clicks.example.com/?u={lpurl}&utm_source=x' }], null],
])('the nearest suffix and template give the URL tags (case %#)', (levels, tags) => {
  expect(urlTagsOf(...levels)).toBe(tags);
});

test('the objective is what the campaign bids for', () => {
  const strategies = ['TARGET_SPEND', 'TARGET_IMPRESSION_SHARE', 'TARGET_CPV', 'TARGET_CPA', 'MANUAL_CPC'];
  expect(strategies.map((type) => objectiveOf(type)).join()).toBe(
    'traffic,awareness,awareness,conversions,conversions',
  );
});

test("a time is read on the account's clock, on either side of a change of the clocks", () => {
  expect(['2027-03-14 00:00:00', '2027-03-14 03:30:00'].map((local) => instantOf(local, 'America/New_York'))).toEqual([
    '2027-03-14T05:00:00.000Z',
    '2027-03-14T07:30:00.000Z',
  ]);
});

test("updates of every level and every read agree with Google's protos, and carry the developer token", async () => {
  const refs = await Promise.all([
    refTo('campaign', 'Generic - Bags'),
    refTo('ad_group', 'Footwear'),
    refTo('ad_group', 'Demo shop reviews'),
    refTo('ad', 'Rated by our customers'),
  ]);
  for (const ref of refs)
    await client.update(ref, { status: 'paused', ...(ref.type !== 'ad' && { name: `Renamed ${ref.id}` }) }, permit);
  await client.update(refs[2], { bid: '500000' }, permit);
  await client.update(await refTo('campaign', 'Top sellers'), { status: 'paused', dailyBudget: '60000000' }, permit);
  for (const level of ['account', ...ENTITY_LEVELS] as const)
    await all((page) => client.listDailyMetrics(level, period, page));
  expect(await client.readProfile()).toEqual({ ...profile, loginCustomerId: undefined });
  expect(await client.listAssets('pixel')).toMatchObject([{ name: 'Purchase' }, { name: 'Newsletter sign-up' }]);

  const calls = recorder.seen.filter(({ path, body }) => path.includes('/v26/') && body);
  const operations = new Set(calls.flatMap(({ body }) => body.mutateOperations?.flatMap(Object.keys) ?? []));
  expect([...operations].sort().join()).toBe(
    'adGroupAdOperation,adGroupOperation,assetGroupOperation,campaignBudgetOperation,campaignOperation',
  );
  expect(calls.every(({ headers }) => headers['developer-token'] === 'dev')).toBe(true);
});
