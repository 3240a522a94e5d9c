import { expect, test } from 'vitest';
import { DAY, later, MINUTE } from '../../../src/domain/time.js';
import { type App, startApp } from '../../support/app.js';
import { FOLDERS } from '../../support/drive.js';
import type { Json } from '../../support/meta.js';
import { planning } from './planning.js';

const CREATIVE =
  'creative{object_story_spec,object_story_id,asset_feed_spec,url_tags,degrees_of_freedom_spec,contextual_multi_ads}';

/** By name, as Meta has them. */
async function built({ meta }: App, type: 'campaign' | 'adset' | 'ad', fields: string): Promise<Record<string, Json>> {
  const nodes = await Promise.all(
    (await meta.writes({ type })).map(({ id }) => meta.get(id, { fields: `name,status,${fields}` })),
  );
  return Object.fromEntries(nodes.map((node) => [node.name, node]));
}

test('every format is built paused and verified, named and tagged by templates, with each file sent once', async () => {
  const app = await startApp();
  const { launch, filesIn, image, pageId, pixelId, defaults } = await planning(app);
  const files = await filesIn(FOLDERS.tidy);
  const [post] = await app.meta.list(`${pageId}/published_posts`, 'id');
  const [audience] = await app.meta.list(`${app.account.externalId}/customaudiences`, 'id');
  const ads = [
    { media: [image], displayLink: 'example.com', enhancements: true },
    { media: files('Unboxing_1x1'), primaryTexts: ['One', 'Two', 'Three'], displayLink: 'example.com' },
    { media: files('Hero'), headlines: ['First', 'Second'], callToAction: 'Shop now' },
    { media: files('Unboxing') },
    {
      cards: [
        { media: image, headline: 'Left', link: 'https://shop.example.com/left' },
        { media: files('Unboxing_1x1')[0] },
      ],
    },
    { postId: post.id },
  ];
  const targeting = { countries: ['DE'], languages: ['de'], genders: ['female'], excludedAudiences: [audience.id] };
  const proposal = await launch({
    naming: { adSet: '{countries} {season}', ad: '{n} {format}' },
    variables: { season: 'Winter & snow' },
    defaults: { ad: { ...defaults.ad, urlTags: 'utm_campaign={adset}&utm_content={{ad.id}}' } },
    campaigns: [
      {
        name: 'Boots',
        objective: 'sales',
        adSets: [
          {
            dailyBudget: 12.5,
            pixelId,
            targeting,
            beneficiary: 'Demo store',
            placements: ['instagram_feed', 'facebook_reels'],
            ads,
          },
        ],
      },
    ],
  });
  expect(proposal.preview.title).toBe('Create campaign "Boots", 1 ad set and 6 ads, paused');
  expect(await app.meta.writes()).toEqual([]);
  expect(await app.approve(proposal)).toMatchObject({ reasons: [], status: 'landed' });

  expect((await built(app, 'adset', 'daily_budget,targeting,dsa_payor'))['DE Winter & snow']).toMatchObject({
    status: 'PAUSED',
    daily_budget: '1250',
    dsa_payor: 'Demo store',
    targeting: {
      genders: [2],
      locales: [5],
      excluded_custom_audiences: [{ id: audience.id }],
      instagram_positions: ['stream'],
      facebook_positions: ['facebook_reels'],
      targeting_automation: { advantage_audience: 0 },
    },
  });
  const made = await built(app, 'ad', `conversion_domain,${CREATIVE}`);
  expect(Object.keys(made).sort()).toEqual(['1 image', '2 video', '3 image', '4 video', '5 carousel', '6 post']);
  for (const [name, { status, conversion_domain, creative }] of Object.entries(made)) {
    expect([status, conversion_domain]).toEqual(['PAUSED', 'example.com']);
    expect(creative.url_tags).toBe('utm_campaign=DE%20Winter%20%26%20snow&utm_content={{ad.id}}');
    expect(JSON.stringify(creative).includes('OPT_IN')).toBe(name === '1 image');
  }
  expect(made['2 video'].creative.asset_feed_spec.bodies).toEqual([
    { text: 'One' },
    { text: 'Two' },
    { text: 'Three' },
  ]);
  expect(made['4 video'].creative.asset_feed_spec.videos).toHaveLength(3);
  const { images, asset_customization_rules: rules } = made['3 image'].creative.asset_feed_spec;
  const inStories = rules.find((rule: Json) => rule.customization_spec.instagram_positions?.includes('story'));
  const { hash } = images.find((one: Json) => one.adlabels[0].name === inStories.image_label.name);
  expect(await app.meta.list(`${app.account.externalId}/adimages`, 'name', { hashes: [hash] })).toMatchObject([
    { name: 'Hero_9x16.png' },
  ]);
  expect(made['5 carousel'].creative.object_story_spec.link_data.child_attachments).toMatchObject([
    { name: 'Left', link: 'https://shop.example.com/left' },
    {
      name: 'Warm and dry',
      link: defaults.ad.link,
      video_id: made['2 video'].creative.object_story_spec.video_data.video_id,
    },
  ]);
  expect(made['6 post'].creative.object_story_id).toBe(post.id);
  expect(new Set((await app.meta.writes({ type: 'video' })).map(({ id }) => id)).size).toBe(3);
});

test('a copy keeps all that its overrides do not name', async () => {
  const app = await startApp();
  const { meta, account } = app;
  const { launch, filesIn, image, pageId } = await planning(app);
  const campaignId = (await app.campaign('Retargeting')).entityId;
  const [{ id: instagram }] = await meta.list(`${account.externalId}/instagram_accounts`, 'id');
  const { id: campaign } = await meta.post(`${account.externalId}/campaigns`, {
    ...{
      name: 'Old',
      objective: 'OUTCOME_TRAFFIC',
      status: 'PAUSED',
      special_ad_categories: [],
      is_adset_budget_sharing_enabled: false,
    },
  });
  const { id: adSet } = await meta.post(`${account.externalId}/adsets`, {
    ...{ name: 'Source', campaign_id: campaign, daily_budget: 900, bid_strategy: 'LOWEST_COST_WITHOUT_CAP' },
    ...{ optimization_goal: 'LANDING_PAGE_VIEWS', billing_event: 'IMPRESSIONS' },
    targeting: {
      geo_locations: { countries: ['US', 'CA'] },
      device_platforms: ['mobile'],
      age_max: 50,
      targeting_automation: { advantage_audience: 0 },
    },
  });
  const link_data = {
    link: 'https://shop.example.com/old',
    message: 'Old text',
    name: 'Old headline',
    image_hash: image.slice(6),
    call_to_action: { type: 'SIGN_UP' },
  };
  const { id: ad } = await meta.post(`${account.externalId}/ads`, {
    ...{ name: 'Template', adset_id: adSet },
    creative: {
      object_story_spec: { page_id: pageId, instagram_user_id: instagram, link_data },
      url_tags: 'utm_source=meta',
      degrees_of_freedom_spec: { creative_features_spec: { image_touchups: { enroll_status: 'OPT_OUT' } } },
    },
  });
  const files = await filesIn(FOLDERS.tidy);
  const ads = [
    {},
    { name: 'Video', media: files('Unboxing_1x1') },
    { name: 'Ratios', media: files('Hero'), primaryTexts: ['New text'] },
  ];
  const outcome = await app.approve(
    launch({
      defaults: { ad: { copyOf: ad } },
      campaigns: [
        { id: campaign, adSets: [{ copyOf: adSet, targeting: { ageMax: 40 }, ads }] },
        { id: campaignId, adSets: [{ copyOf: adSet, name: 'Under a budget', ads: [] }] },
      ],
    }),
  );
  expect(outcome).toMatchObject({
    reasons: [],
    status: 'landed',
    preview: { notes: [expect.stringContaining('budget is not copied')] },
  });
  expect((await built(app, 'adset', 'daily_budget,optimization_goal,targeting'))['Source - Copy']).toMatchObject({
    ...{ status: 'PAUSED', daily_budget: '900', optimization_goal: 'LANDING_PAGE_VIEWS' },
    targeting: { geo_locations: { countries: ['US', 'CA'] }, device_platforms: ['mobile'], age_max: 40 },
  });
  const made = await built(app, 'ad', CREATIVE);
  const { object_story_spec: _, id: __, ...settings } = made.Template.creative;
  for (const name of ['Template - Copy', 'Video', 'Ratios'])
    expect(made[name].creative).toMatchObject({ ...settings, object_story_spec: { instagram_user_id: instagram } });
  expect(made['Template - Copy'].creative.object_story_spec).toEqual(made.Template.creative.object_story_spec);
  expect(made.Video.creative.object_story_spec.video_data).toMatchObject({
    ...{ message: 'Old text', title: 'Old headline' },
    call_to_action: { type: 'SIGN_UP', value: { link: link_data.link } },
  });
  expect(made.Ratios.creative.asset_feed_spec).toMatchObject({
    bodies: [{ text: 'New text' }],
    titles: [{ text: 'Old headline' }],
  });
});

test('every broken rule is found before approval, at once and by path', async () => {
  const app = await startApp();
  const { draft, image, oneAdSet, filesIn } = await planning(app);
  const files = await filesIn(FOLDERS.tidy);
  const campaignId = (await app.campaign('Retargeting')).entityId;
  const [adSet] = await app.meta.list(`${campaignId}/adsets`, 'id,ads{id}');
  const room = 50 - adSet.ads.data.length;
  const ad = { media: [image] };
  const wrongAds = [
    { ...ad, headlines: ['Fine', 'x'.repeat(256)], primaryTexts: ['y'.repeat(1025)] },
    { media: [...files('Hero_1x1'), ...files('Lifestyle_1x1')] },
    { media: files('Hero'), descriptions: ['One', 'Two'] },
    { media: ['video:1'], urlTags: 'utm_term={colour}' },
  ];
  const endAt = later(app.clock.now(), 10 * DAY).toISOString();
  const { faults, plan } = await draft({
    campaigns: [
      {
        id: campaignId,
        adSets: [
          { id: adSet.id, ads: Array(room + 1).fill(ad) },
          { dailyBudget: 10, optimizationGoal: 'link_clicks', ads: [] },
        ],
      },
      {
        name: 'New',
        objective: 'traffic',
        adSets: [
          { dailyBudget: 0.05, targeting: { countries: ['FR'], languages: ['Elvish'] }, ads: wrongAds },
          { ads: [] },
          { lifetimeBudget: 2, endAt, ads: [] },
        ],
      },
      { name: 'Wide', objective: 'traffic', dailyBudget: 500, adSets: Array(201).fill({ ads: [] }) },
      { id: '1', adSets: [] },
    ],
  });
  expect(plan.rows).toEqual([]);
  expect(faults.map(({ path, code }) => `${path} ${code}`)).toEqual([
    `campaigns[0].adSets[0].ads[${room}] ad_set_full`,
    'campaigns[0].adSets[1].dailyBudget budget_owned_elsewhere',
    'campaigns[1].adSets[0].targeting.languages[0] invalid_campaign',
    'campaigns[1].adSets[0].dailyBudget amount_too_low',
    'campaigns[1].adSets[0].beneficiary beneficiary_required',
    'campaigns[1].adSets[0].ads[0].primaryTexts[0] text_too_long',
    'campaigns[1].adSets[0].ads[0].headlines[1] text_too_long',
    'campaigns[1].adSets[0].ads[1].media[1] ratio_repeated',
    'campaigns[1].adSets[0].ads[2].descriptions format_conflict',
    'campaigns[1].adSets[0].ads[3].media[0] asset_not_found',
    'campaigns[1].adSets[0].ads[3].urlTags unknown_placeholder',
    'campaigns[1].adSets[1].dailyBudget budget_required',
    'campaigns[1].adSets[2].lifetimeBudget amount_too_low',
    'campaigns[2].adSets[200] campaign_full',
    'campaigns[3].id entity_not_found',
  ]);
  expect(faults[1]?.message).toMatch(/the campaign "Retargeting.*" owns the budget/);

  const mixed = oneAdSet('Mixed', [
    { media: [...files('Hero_1x1'), ...files('Hero_9x16')], primaryTexts: ['One', 'Two', 'Three'] },
  ]);
  expect((await draft(mixed)).faults).toEqual([]);
  await app.meta.configure({ metaOneTextPerRule: true });
  expect((await draft(mixed)).faults).toEqual([
    {
      path: 'campaigns[0].adSets[0].ads[0]',
      code: 'format_conflict',
      message: expect.stringMatching(
        /1:1 and 9:16 together with 3 primary texts.*Meta said.*Keep the ratios.*keep the texts.*an ad for each/,
      ),
    },
  ]);
  expect(await app.meta.writes()).toEqual([]);
});

test('an ad of which Meta keeps one ratio is not verified, names the others, and is not built twice', async () => {
  const app = await startApp();
  const { launch, draft, filesIn, oneAdSet, image } = await planning(app);
  const description = oneAdSet('Boots', [
    { name: 'Hero', media: (await filesIn(FOLDERS.tidy))('Hero') },
    { media: [image] },
  ]);
  const proposal = await launch(description);
  await app.meta.configure({ metaKeepsFirstRatio: true });
  await app.decide(proposal);
  await app.agent.waitingFor(proposal, 'mismatch');
  await app.clock.advance(20 * MINUTE);

  const { status, preview } = await app.agent.finished(proposal);
  expect(status).toBe('unverified');
  expect(preview.rows.filter(({ state }) => state !== 'verified')).toMatchObject([
    { entityName: 'Hero', state: 'unverified', reason: expect.stringContaining('4:5 and 9:16 are missing') },
  ]);
  expect((await draft(description)).plan).toMatchObject({
    rows: [],
    notes: expect.arrayContaining([expect.stringMatching(/"Hero".*was not verified/)]),
  });
});

test('resuming builds only what is missing, in a full ad set and whatever has changed since', async () => {
  const app = await startApp();
  const { launch, oneAdSet, image } = await planning(app);
  const ads = Array.from({ length: 30 }, (_, index) => ({ key: `ad ${index}`, media: [image] }));
  const describe = (name: string) => ({
    campaigns: oneAdSet(name, ads, { key: 'set' }).campaigns.map((one) => ({ ...one, key: 'top' })),
  });
  const first = await launch(describe('Boots'));
  await expect(launch(describe('Boots'), { resumes: [first.actionId] })).rejects.toThrow(/awaiting_approval/);
  await app.meta.inject({ kind: 'refusal', method: 'POST', path: '/ads$', times: 2 });
  expect((await app.approve(first)).status).toBe('partial');
  const [campaign] = await app.meta.writes({ type: 'campaign' });
  await app.meta.post(campaign?.id as string, { status: 'ACTIVE' });

  const second = await launch(describe('Renamed'), { resumes: [first.actionId] });
  expect(second.preview.rows.map(({ entityType }) => entityType)).toEqual(['ad', 'ad']);
  expect((await app.approve(second)).status).toBe('landed');
  expect(await app.meta.list(`${campaign?.id}/ads`, 'status')).toMatchObject(Array(30).fill({ status: 'PAUSED' }));
  await expect(launch(describe('Renamed'), { resumes: [first.actionId, second.actionId] })).rejects.toThrow(
    /nothing to create/,
  );

  // Those that it made itself do not count twice towards the 50.
  const [adSet] = await app.meta.writes({ type: 'adset' });
  const more = {
    campaigns: [{ id: campaign?.id, adSets: [{ id: adSet?.id, ads: Array(20).fill({ media: [image] }) }] }],
  };
  const third = await launch(more);
  await app.meta.inject({ kind: 'refusal', method: 'POST', path: '/ads$' });
  await app.approve(third);
  expect((await app.approve(launch(more))).preview).toMatchObject({ rowsByState: { verified: 1 } });
  expect(await app.meta.list(`${adSet?.id}/ads`, 'id')).toHaveLength(50);
});
