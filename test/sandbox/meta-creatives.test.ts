import { expect, test } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { ACT, LINK, NEW_AD_SET, openLaunch } from './meta-launch.js';

const texts = (...all: string[]) => all.map((text) => ({ text }));
const saying = (words: string) => ({ error_user_msg: expect.stringContaining(words) });

const plainFeed = (hashes: string[]) => ({
  ad_formats: ['SINGLE_IMAGE'],
  images: ['square', 'tall'].map((name, at) => ({ hash: hashes[at], adlabels: [{ name }] })),
  bodies: texts('One'),
  link_urls: [{ website_url: LINK }],
});
const RULES = [
  {
    customization_spec: { publisher_platforms: ['instagram'], instagram_positions: ['story'] },
    image_label: { name: 'tall' },
  },
  { customization_spec: {}, image_label: { name: 'square' } },
];
const placementFeed = (hashes: string[]) => ({
  ...plainFeed(hashes),
  optimization_type: 'PLACEMENT',
  asset_customization_rules: RULES,
});

test('creatives that Meta refuses are refused, under validate_only too', async () => {
  const { meta, errorOf, page_id, hashes, linkCreative } = await openLaunch();
  const placed = (changes: object) => ({
    object_story_spec: { page_id },
    asset_feed_spec: { ...placementFeed(hashes), ...changes },
  });
  const worded = (feed: object, link = {}) => ({
    ...linkCreative(link),
    asset_feed_spec: { optimization_type: 'DEGREES_OF_FREEDOM', ...feed },
  });
  const cards = (count: number) => ({ child_attachments: Array(count).fill({ link: LINK, image_hash: hashes[1] }) });
  const [, stuck] = await meta.list(`${ACT}/advideos`, 'id');
  const sharingALabel = texts('a', 'b', 'c').map((body) => ({ ...body, adlabels: [{ name: 'all' }] }));
  const labelledRules = RULES.map((rule) => ({ ...rule, body_label: { name: 'all' } }));
  const cases: [Record<string, unknown>, object][] = [
    [linkCreative(cards(1)), {}],
    [linkCreative(cards(11)), {}],
    [linkCreative({ headline: 'x' }), { message: expect.stringContaining('headline') }],
    [linkCreative({ picture: LINK }), { error_subcode: 1_443_051 }],
    [
      {
        ...linkCreative(),
        degrees_of_freedom_spec: { creative_features_spec: { magic: { enroll_status: 'OPT_OUT' } } },
      },
      {},
    ],
    [worded({ bodies: texts('x'.repeat(1025)) }), {}],
    [worded({ titles: texts(...'abcdef') }), {}],
    [worded({ bodies: texts('a', 'b'), images: [{ hash: hashes[0] }] }), saying('only texts')],
    [worded({ bodies: texts('a', 'b') }, cards(2)), saying('carousel')],
    [placed({ bodies: texts('a', 'b', 'c') }), { error_subcode: 1_885_878 }],
    [placed({ asset_customization_rules: labelledRules }), { error_subcode: 2_446_173 }],
    [placed({ asset_customization_rules: RULES.slice(1) }), saying('two rules')],
    [placed({ link_urls: [] }), saying('link_urls')],
    [placed({ videos: [{ video_id: stuck.id, thumbnail_hash: hashes[0] }] }), { error_subcode: 1_885_252 }],
    [{ ...placed({}), ...linkCreative() }, { error_subcode: 1_443_048 }],
    [{ object_story_id: `${page_id}_1` }, saying('post')],
  ];
  const outcome = (params: object) =>
    errorOf('POST', `${ACT}/adcreatives`, { ...params, execution_options: ['validate_only'] });
  for (const [params, expected] of cases) expect(await outcome(params)).toMatchObject({ code: 100, ...expected });
  for (const params of [linkCreative(cards(10)), worded({ bodies: texts(...'abcde') }), placed({})])
    expect(await outcome(params)).toEqual({ status: 200 });
  const takingTurns = placed({ bodies: sharingALabel, asset_customization_rules: labelledRules });
  expect(await outcome(takingTurns)).toEqual({ status: 200 });
  await meta.configure({ metaOneTextPerRule: true });
  expect(await outcome(takingTurns)).toMatchObject({ error_subcode: 1_885_878 });
  expect(await meta.writes({ type: 'creative' })).toEqual([]);
});

test('a plain feed goes only in a dynamic ad set, alone, and a refused ad leaves no inline creative', async () => {
  const { meta, page_id, hashes, addAd, addAdSet, linkCreative } = await openLaunch();
  const dynamic = { object_story_spec: { page_id }, asset_feed_spec: plainFeed(hashes) };
  const adset_id = await addAdSet({ is_dynamic_creative: true });
  await expect(addAd(dynamic)).rejects.toThrow('1885998');
  await expect(addAd(linkCreative(), { adset_id })).rejects.toThrow('only a dynamic creative');
  expect(await addAd(linkCreative(), { execution_options: ['validate_only'] })).toBeUndefined();
  expect(await meta.writes({ type: 'creative' })).toEqual([]);

  const { creative } = await meta.get(await addAd(dynamic, { adset_id }), { fields: 'creative{asset_feed_spec}' });
  expect(creative.asset_feed_spec).toEqual(dynamic.asset_feed_spec);
  await expect(addAd(dynamic, { adset_id })).rejects.toThrow('holds one ad');
});

test("a Page's post, or the post behind another ad, keeps its id in a new ad", async () => {
  const { meta, page_id, addAd, linkCreative } = await openLaunch();
  const postOf = async (ad: string) =>
    (await meta.get(ad, { fields: 'creative{effective_object_story_id}' })).creative.effective_object_story_id;
  const [published] = await meta.list(`${page_id}/published_posts`, 'id');
  const unpublished = await postOf(await addAd(linkCreative({ message: 'Liked by many' })));
  await expect(meta.get(unpublished)).rejects.toThrow('A Page access token is required');
  const access_token = await meta.field(page_id, 'access_token');
  expect(await meta.get(unpublished, { fields: 'message,is_published', access_token })).toMatchObject({
    message: 'Liked by many',
    is_published: false,
  });
  for (const object_story_id of [published.id, unpublished])
    expect(await postOf(await addAd({ object_story_id }))).toBe(object_story_id);
});

test("a live ad's creative can be swapped, which sends it to review", async () => {
  const { meta, create, linkCreative } = await openLaunch({ reviewDelaySeconds: 60 });
  const [ad, id] = [await meta.idOf(ACT, 'ads', 'Readers'), await create('adcreatives', linkCreative())];
  await meta.post(ad, { creative: { creative_id: id } });
  expect(await meta.get(ad, { fields: 'creative,status,effective_status' })).toMatchObject({
    creative: { id },
    status: 'ACTIVE',
    effective_status: 'IN_PROCESS',
  });
});

test('a creative can be made to keep only its first ratio', async () => {
  const { meta, page_id, hashes, create } = await openLaunch({ metaKeepsFirstRatio: true });
  const sent = placementFeed(hashes);
  const id = await create('adcreatives', { object_story_spec: { page_id }, asset_feed_spec: sent });
  expect(await meta.field(id, 'asset_feed_spec')).toEqual({
    ...sent,
    images: sent.images.slice(0, 1),
    asset_customization_rules: RULES.slice(1),
  });
});

test('an ad set is held to the minimum budgets and to known locales', async () => {
  const { meta, time, addAdSet } = await openLaunch();
  const [{ min_daily_budget_imp: imp, min_daily_budget_high_freq: clicks }] = await meta.list(
    `${ACT}/minimum_budgets`,
    '',
  );
  const tenDays = { daily_budget: undefined, end_time: (time.now + 10 * DAY) / 1000 };
  for (const [least, changes] of [
    [imp, (daily_budget: number) => ({ daily_budget })],
    [clicks, (daily_budget: number) => ({ daily_budget, billing_event: 'LINK_CLICKS' })],
    [10 * imp, (lifetime_budget: number) => ({ ...tenDays, lifetime_budget })],
  ] as const) {
    await expect(addAdSet(changes(least - 1))).rejects.toThrow('1885272');
    await addAdSet(changes(least));
  }
  await expect(addAdSet({ targeting: { ...NEW_AD_SET.targeting, locales: [6, 99_999] } })).rejects.toThrow(
    'locale 99999',
  );
});

test('new ads share their budget from the day after they are switched on, and perform by their creative', async () => {
  const { meta, time, adset_id, addAd, linkCreative } = await openLaunch();
  const ads = [];
  for (const message of ['One', 'Two', 'Three', 'One', 'Paused'])
    ads.push(await addAd(linkCreative({ message }), { status: 'PAUSED' }));
  await addAd(linkCreative({ message: 'A guaranteed cure' }));
  for (const ad of ads.slice(0, 4)) await meta.post(ad, { status: 'ACTIVE' });
  time.now += 31 * DAY;

  const rows = await meta.list(`${adset_id}/insights`, 'ad_id,spend,ctr', { level: 'ad' });
  expect(rows.map(({ ad_id }) => ad_id)).toEqual(ads.slice(0, 4));
  const budgetUse = rows.reduce((total, { spend }) => total + Number(spend), 0) / (30 * 100);
  expect(budgetUse).toBeCloseTo(0.95, 1);
  const rates = rows.map(({ ctr }) => Number(ctr));
  expect(rows[0].ctr / rows[3].ctr).toBeCloseTo(1, 1);
  expect(Math.max(...rates) / Math.min(...rates)).toBeGreaterThan(1.15);
});

test('a split test is made on the business, read on the account, and held to its rules', async () => {
  const { meta, time, errorOf, adset_id, campaign_id, addAdSet, addAd, linkCreative } = await openLaunch();
  const path = `${(await meta.field(ACT, 'business')).id}/ad_studies`;
  const other = await addAdSet();
  const cells = (...held: object[]) =>
    held.map((members, at) => ({ name: `Cell ${at}`, treatment_percentage: 50, ...members }));
  const [start_time, end_time] = [time.now / 1000 + 3600, (time.now + 7 * DAY) / 1000];
  const first = { adsets: [adset_id] };
  const study = { name: 'Test', type: 'SPLIT_TEST', start_time, end_time, cells: cells(first, { adsets: [other] }) };
  const ads = cells({ ads: [await addAd(linkCreative())] }, { ads: [await addAd(linkCreative())] });
  for (const changes of [
    { end_time: start_time },
    { cells: cells(first) },
    { cells: cells(first, first) },
    { cells: cells(first, { campaigns: [campaign_id] }) },
    { cells: cells(first, { adsets: [other], treatment_percentage: 51 }) },
    { cells: ads },
    { cells: ads, type: 'SPLIT_TEST_V2' },
  ])
    expect(await errorOf('POST', path, { ...study, ...changes })).toMatchObject({ code: 100 });
  expect(await errorOf('POST', `${ACT}/ad_studies`, study)).toMatchObject({ error_subcode: 33 });

  const { id } = await meta.post(path, study);
  expect(await meta.list(`${ACT}/ad_studies`, 'start_time,cells{treatment_percentage,adsets}')).toMatchObject([
    {
      id,
      start_time: '2030-03-20T21:00:00+0000',
      cells: { data: [adset_id, other].map((id) => ({ adsets: { data: [{ id }] } })) },
    },
  ]);
  const creativeTest = {
    cooldown_start_time: start_time,
    observation_end_time: end_time,
    creative_test_config: { daily_budget: 1000 },
  };
  await meta.post(path, { ...study, ...creativeTest, type: 'SPLIT_TEST_V2', cells: ads });
  await meta.post(id, { name: 'Renamed' });
  await meta.request('DELETE', id);
  expect(await meta.list(path, 'name,canceled_time')).toEqual([
    { id, name: 'Renamed', canceled_time: '2030-03-20T20:00:00+0000' },
    { id: expect.any(String), name: 'Test' },
  ]);
});
