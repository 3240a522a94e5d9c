import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { CHANNELS } from '../../src/domain/campaigns/google-ads/build/description.js';
import { indexBy } from '../../src/domain/collections.js';
import type { ProposalSummary } from '../../src/mcp/proposal-summary.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { GOOGLE, updateOf } from '../support/google.js';
import type { Json } from '../support/meta.js';
import { type BuildingApp, SEARCH_AD, startBuildingApp } from './builds.js';
import { rawCampaign, statusesIn } from './raw-campaign.js';

const cleanup = new Cleanup();
let app: BuildingApp;
beforeAll(async () => {
  app = await startBuildingApp(cleanup);
});
afterEach(() => expect(app.protoComplaints()).toEqual([]));
afterAll(() => cleanup.run());

const accountId = GOOGLE.us;
const raw = (id: string) => rawCampaign(app.search, id);
const createdIn = ({ preview }: ProposalSummary, type: string) =>
  preview.rows[0]?.created?.find((one) => one.type === type)?.id ?? '';
const refusalOf = (description: object) => app.build(description).then(JSON.stringify, (error: Error) => error.message);

const unordered = (value: object) =>
  JSON.stringify(value)
    .split(/[{}[\],]/)
    .sort();

async function land(proposal: ProposalSummary | Promise<ProposalSummary>) {
  const done = await app.approve(proposal);
  expect([done.status, done.reasons]).toEqual(['landed', []]);
  return done;
}

const resource = (image: string) => ({ asset: `customers/${accountId}/assets/${image.replace('image:', '')}` });

const EXPECTED: Record<string, () => Json> = {
  search: () => ({
    campaign: [{ campaign: { biddingStrategyType: 'MANUAL_CPC', finalUrlSuffix: 'utm_source=google' } }],
    campaign_asset: { length: 3 },
    campaign_criterion: { length: 5 },
    ad_group: [{ adGroup: { type: 'SEARCH_STANDARD', cpcBidMicros: '1250000' } }],
    ad_group_criterion: { length: 4 },
    ad_group_ad: [
      {
        adGroupAd: {
          ad: { responsiveSearchAd: { path1: 'boots', headlines: [{ pinnedField: 'HEADLINE_1' }, {}, {}] } },
        },
      },
    ],
  }),
  display: () => ({
    campaign: [{ campaign: { targetSpend: { cpcBidCeilingMicros: '800000' } } }],
    ad_group_ad: [
      {
        adGroupAd: {
          ad: {
            responsiveDisplayAd: {
              marketingImages: [resource(app.images.landscape)],
              squareMarketingImages: [resource(app.images.square)],
              logoImages: [resource(app.images.wideLogo)],
              squareLogoImages: [resource(app.images.logo)],
            },
          },
        },
      },
    ],
  }),
  demand_gen: () => ({
    campaign: [{ campaign: { maximizeConversions: { targetCpaMicros: '12000000' } } }],
    campaign_criterion: { length: 3 },
    ad_group_ad: { length: 2 },
  }),
  performance_max: () => ({
    campaign: [{ campaign: { brandGuidelinesEnabled: true, maximizeConversionValue: { targetRoas: 3.5 } } }],
    campaign_asset: { length: 2 },
    asset_group_asset: { length: 20 },
    asset_group_signal: { length: 4 },
  }),
};

test.each(CHANNELS)('a %s campaign is built paused, read back, edited, duplicated and undone', async (type) => {
  const name = `Winter ${type}`;
  const proposal = await app.build(app.samples[type](name));
  expect([proposal.status, await app.campaignsNamed(name)]).toEqual(['awaiting_approval', []]);
  const built = await land(proposal);
  const id = createdIn(built, 'campaign');
  const original = await raw(id);
  expect(original).toMatchObject(EXPECTED[type]?.());
  expect(await statusesIn(app.search, id)).toEqual(['PAUSED']);
  const settings =
    'campaign.contains_eu_political_advertising, campaign_budget.explicitly_shared, campaign_budget.amount_micros';
  expect(await app.search(`SELECT ${settings} FROM campaign WHERE campaign.id = ${id}`)).toMatchObject([
    {
      campaign: { containsEuPoliticalAdvertising: 'DOES_NOT_CONTAIN_EU_POLITICAL_ADVERTISING' },
      campaignBudget: { explicitlyShared: false, amountMicros: '25500000' },
    },
  ]);
  expect(JSON.stringify(await app.agent.call('campaigns_structure', { accountId, campaignId: id }))).toContain('Boots');

  const copyId = createdIn(await land(app.duplicate(id)), 'campaign');
  expect(await app.campaignsNamed(`${name} - Copy`)).toMatchObject([{ id: copyId }]);
  expect([await raw(copyId), await statusesIn(app.search, copyId)]).toEqual([original, ['PAUSED']]);

  const subject =
    type === 'performance_max' ? { assetGroupId: createdIn(built, 'asset_group') } : { adId: createdIn(built, 'ad') };
  const changes = [
    { campaignId: id, add: { languages: ['fr'] } },
    { ...subject, remove: { headlines: ['Free returns'] }, add: { headlines: ['Made to last'] } },
  ];
  const edited = await land(app.agent.propose('google_ads_edit', { accountId, changes }));
  expect(JSON.stringify(await raw(id))).toMatch(/languageConstants\/1002.*Made to last/);
  await expect(app.undo(built)).rejects.toThrow(/^changed_since/);
  await land(app.undo(edited));
  expect(unordered(await raw(id))).toEqual(unordered(original));

  const undo = await land(app.undo(built));
  expect([await app.campaignsNamed(name), (await app.agent.status(built)).status]).toEqual([[], 'reverted']);
  expect(await raw(copyId)).toEqual(original);
  await expect(app.undo(undo)).rejects.toThrow(/cannot bring back/);
});

test('a copy has all that a running campaign holds, of every type, and says what differs', async () => {
  const seeded = await app.search(
    "SELECT campaign.id, campaign.name, campaign.advertising_channel_type, campaign.bidding_strategy, campaign_budget.explicitly_shared FROM campaign WHERE campaign.status = 'ENABLED'",
  );
  const sorts = indexBy(seeded.toReversed(), ({ campaign, campaignBudget }) =>
    [campaign.advertisingChannelType, campaign.biddingStrategy, campaignBudget.explicitlyShared].join(),
  );
  expect(sorts.size).toBeGreaterThan(4);
  for (const { campaign, campaignBudget } of sorts.values()) {
    const copied = await land(app.duplicate(campaign.id));
    const id = createdIn(copied, 'campaign');
    expect([await raw(id), await statusesIn(app.search, id)]).toEqual([await raw(campaign.id), ['PAUSED']]);
    expect(copied.preview.notes.join().includes('shares its budget')).toBe(Boolean(campaignBudget.explicitlyShared));
  }
});

test('a copy keeps a schedule, a radius and a watched audience, and what was paused stays so when it is activated', async () => {
  const { campaign, adGroups } = app.samples.search('Local');
  const built = await land(app.build({ campaign, adGroups: [...adGroups, { name: 'Off', bid: 1, ads: [SEARCH_AD] }] }));
  const [id, source] = [
    createdIn(built, 'campaign'),
    `customers/${accountId}/campaigns/${createdIn(built, 'campaign')}`,
  ];
  const criterion = (create: object) => ({ campaignCriterionOperation: { create: { campaign: source, ...create } } });
  const tracking = { finalMobileUrls: ['https://m.example.com/'], urlCustomParameters: [{ key: 'ad', value: '7' }] };
  const targetRestrictions = [{ targetingDimension: 'AUDIENCE', bidOnly: true }];
  const group = `customers/${accountId}/adGroups/${createdIn(built, 'ad_group')}`;
  await app.google.mutate(accountId, [
    criterion({
      adSchedule: { dayOfWeek: 'MONDAY', startHour: 0, startMinute: 'ZERO', endHour: 17, endMinute: 'THIRTY' },
      bidModifier: 1.5,
    }),
    criterion({
      proximity: {
        radius: 12.5,
        radiusUnits: 'MILES',
        geoPoint: { latitudeInMicroDegrees: 40_700_000, longitudeInMicroDegrees: -74_000_000 },
      },
    }),
    {
      adOperation: {
        update: { resourceName: `customers/${accountId}/ads/${createdIn(built, 'ad')}`, ...tracking },
        updateMask: 'finalMobileUrls,urlCustomParameters',
      },
    },
    updateOf(source, { targetingSetting: { targetRestrictions } }),
    updateOf(group, { status: 'ENABLED' }),
    updateOf(`${group.replace('adGroups', 'adGroupAds')}~${createdIn(built, 'ad')}`, { status: 'ENABLED' }),
  ]);
  const copied = await land(app.duplicate(id));
  const copy = await raw(createdIn(copied, 'campaign'));
  expect(copy).toEqual(await raw(id));
  expect(copy).toMatchObject({
    campaign: [{ campaign: { targetingSetting: { targetRestrictions } } }],
    campaign_criterion: { length: 7 },
  });
  expect(JSON.stringify(copied.preview.rows[0]?.changes)).toMatch(/bids times 1.5.*m\.example\.com.*ad=7/);
  const { preview } = await app.agent.call('campaigns_launch_activate', { accountId, launchId: copied.actionId });
  expect(preview.rows.map((row: Json) => row.entityName).sort()).toEqual(['Boots', 'Local - Copy', 'Winter boots']);
  expect((await app.duplicate(id)).preview.rows[0]?.entityName).toBe('Local - Copy 2');
});

test('groups go under a campaign and ads into a group, and an undo removes only those', async () => {
  const campaign = { id: (await app.find('campaign', 'Brand')).entityId };
  const before = await raw(campaign.id);
  const [{ adGroup }] = await app.search(`SELECT ad_group.id FROM ad_group WHERE campaign.id = ${campaign.id}`);
  const adGroups = [
    { name: 'Gloves', bid: 1, keywords: ['gloves'], ads: [SEARCH_AD] },
    { id: adGroup.id, ads: [SEARCH_AD] },
  ];
  const built = await land(app.build({ campaign, adGroups }));
  const adIds = built.preview.rows[0]?.created?.filter(({ type }) => type === 'ad').map(({ id }) => id);
  const adStatuses = async () =>
    (
      await app.search(
        `SELECT ad_group.status, ad_group_ad.status FROM ad_group_ad WHERE ad_group_ad.ad.id IN (${adIds})`,
      )
    )
      .map(({ adGroup, adGroupAd }) => `${adGroupAd.status} in ${adGroup.status}`)
      .sort();
  expect(await adStatuses()).toEqual(['PAUSED in ENABLED', 'PAUSED in PAUSED']);
  expect(await refusalOf({ campaign, adGroups })).toMatch(
    /adGroups\[0\]\.name: .* is there already.*\nadGroups\[1\]\.ads\[0\]: .* is there already/,
  );

  await land(app.undo(built));
  expect((await raw(campaign.id)).ad_group).toEqual(before.ad_group);
  expect(await adStatuses()).toEqual([expect.stringMatching(/in REMOVED/), 'REMOVED in ENABLED']);
});

test('an asset group joins a Performance Max campaign', async () => {
  const [
    {
      campaign: { id },
    },
  ] = await app.search(
    "SELECT campaign.id FROM campaign WHERE campaign.advertising_channel_type = 'PERFORMANCE_MAX' AND campaign.status = 'ENABLED'",
  );
  // It has no brand guidelines, so each of its asset groups holds the name and the logo.
  const campaign = { id, businessName: 'Demo Shop', logos: [app.images.logo] };
  const built = await land(app.build({ campaign, assetGroups: app.samples.performance_max('').assetGroups.slice(1) }));
  expect(
    await app.google.field(
      `customers/${accountId}/assetGroups/${createdIn(built, 'asset_group')}`,
      'asset_group.status',
    ),
  ).toBe('PAUSED');
});

test('every fault comes at once, by its path, and Google is not asked', async () => {
  const { campaign } = app.samples.display('Brand - Search');
  const ad = {
    headlines: ['冬のブーツ'.repeat(4), 'Twice', 'Twice'],
    images: [app.images.portrait, 'image:1'],
    path1: 'a',
  };
  const message = await refusalOf({
    campaign: {
      ...campaign,
      dailyBudget: 10.005,
      locations: ['US', 'XX'],
      languages: ['klingon'],
      targetRoas: 2,
      endDate: '2020-01-01',
    },
    adGroups: [{ name: 'A', bid: 1, keywords: ['[50% off]'], ads: [ad] }, { name: 'A' }],
  });
  const paths = message
    .replace('invalid_input: ', '')
    .split('\n')
    .map((line) => line.replace(/: .*/, ''));
  expect(new Set(paths)).toEqual(
    new Set([
      ...['name', 'dailyBudget', 'locations[1]', 'languages[0]', 'maxCpc', 'endDate'].map((path) => `campaign.${path}`),
      ...[
        'finalUrl',
        'path1',
        'images[0]',
        'images[1]',
        'images',
        'headlines[0]',
        'headlines[2]',
        'longHeadlines',
        'descriptions',
      ].map((path) => `adGroups[0].ads[0].${path}`),
      ...['adGroups[0].bid', 'adGroups[0].keywords[0]', 'adGroups[1]'],
    ]),
  );
  expect(app.recorder.seen.filter(({ path }) => path.endsWith(':mutate'))).toEqual([]);
});

test("Google's own objections come back at the input's paths", async () => {
  const { campaign, adGroups } = app.samples.demand_gen('Objected to');
  expect(await refusalOf({ campaign: { ...campaign, dailyBudget: 1 }, adGroups })).toMatch(
    /^platform_refused: campaign\.dailyBudget: .*BUDGET_BELOW_PER_DAY_MINIMUM/,
  );
  const loud = { ...SEARCH_AD, headlines: ['One', 'Buy now!!', 'Three'] };
  const message = await refusalOf({
    campaign: app.samples.search('Objected to').campaign,
    adGroups: [{ name: 'A', bid: 1, ads: [SEARCH_AD, loud] }],
  });
  expect(message).toMatch(/^platform_refused: adGroups\[0\]\.ads\[1\].*POLICY_FINDING/);
});

test('policy holds a new budget to the ceiling, and never approves a build by itself', async () => {
  const { campaign, adGroups } = app.samples.search('Too dear');
  const dear = await app.build({ campaign: { ...campaign, dailyBudget: 1e6 }, adGroups });
  expect([dear.status, dear.reasons[0]?.code]).toEqual(['blocked', 'above_ceiling']);
  await app.setPolicy({ mode: 'automatic' });
  expect((await app.build({ campaign, adGroups })).status).toBe('awaiting_approval');
  await app.setPolicy({ mode: 'ask' });
});

test('the review page shows all that will be built, as text', async () => {
  const { campaign, assetGroups } = app.samples.performance_max('<b>Review</b>');
  const proposal = await app.build({ campaign, assetGroups });
  const { html } = await (await app.signIn()).open(proposal.approvalUrl);
  for (const shown of [
    '&lt;b>Review',
    'USD 25.50',
    'United States',
    'English',
    'Warm and dry',
    'winter boots',
    'youtu.be/WinterBoots',
    '512x512',
  ])
    expect(html).toContain(shown);
  expect(html).not.toContain('<b>Review');
  expect(html).not.toContain('/thumbnails/');
});

test('a build is activated as a launch is, and can then no longer be undone', async () => {
  for (const type of ['search', 'performance_max'] as const) {
    const built = await land(app.build(app.samples[type](`Activated ${type}`)));
    const activation = await app.agent.call('campaigns_launch_activate', { accountId, launchId: built.actionId });
    expect(activation.preview.dailySpend).toEqual([{ currency: 'USD', before: 0, after: 25.5, change: 25.5 }]);
    await land(activation);
    expect(await statusesIn(app.search, createdIn(built, 'campaign'))).toEqual(['ENABLED']);
    await expect(app.undo(built)).rejects.toThrow(/^changed_since.*status is active, not paused/);
  }
});

test('an activation leaves out the search ads that their ad group has no room for', async () => {
  const campaign = { id: (await app.find('campaign', 'Top sellers')).entityId };
  const ads = ['One', 'Two'].map((first) => ({ ...SEARCH_AD, headlines: [first, ...SEARCH_AD.headlines] }));
  const adGroups = [{ id: (await app.find('ad_group', 'Hiking boots')).entityId, ads }];
  const { actionId: launchId } = await land(app.build({ campaign, adGroups }));
  const activation = await app.agent.call('campaigns_launch_activate', { accountId, launchId });
  expect(activation.preview).toMatchObject({
    rows: [{ entityName: 'One' }],
    notes: expect.arrayContaining([expect.stringMatching(/^Left out: the ad "Two".* 3 search ads/)]),
  });
  await land(activation);
});

test('resuming a search ad in a full ad group is refused when proposed, unless the batch pauses another', async () => {
  const { campaign, adGroups } = app.samples.search('Full group');
  const ads = ['One', 'Two', 'Three', 'Four'].map((first) => ({
    ...SEARCH_AD,
    headlines: [first, ...SEARCH_AD.headlines],
  }));
  const built = await land(app.build({ campaign, adGroups: [{ ...adGroups[0], ads: ads.slice(0, 3) }] }));
  const campaignId = createdIn(built, 'campaign');
  const structure = () => app.agent.call('campaigns_structure', { accountId, campaignId });
  const id = (await structure()).adGroups[0].id;
  await land(app.build({ campaign: { id: campaignId }, adGroups: [{ id, ads: ads.slice(3) }] }));
  const [first, second, third, fourth] = (await structure()).ads.map((ad: { id: string }) => ({
    accountId,
    entityType: 'ad',
    entityId: ad.id,
    status: 'ACTIVE',
  }));

  await expect(app.batch(first, second, third, fourth)).rejects.toThrow(/rows\[3\]: An ad group runs 3 search ads/);
  await land(app.batch(first, second, third));
  await expect(app.agent.propose('campaigns_set_status', fourth)).rejects.toThrow(/^too_many_ads.*Pause another/);
  await land(app.batch(fourth, { ...first, status: 'PAUSED' }));
});

test('a template fills in what a build leaves out, and a draft is validated and published once', async () => {
  const { campaign, adGroups } = app.samples.search('From a template');
  const save = async (view: string, payload: object, channel = 'Google Ads') =>
    (await app.agent.call('campaign_templates', { operation: 'create', name: view, channel, view, payload }))
      .templateId;
  const whole = await app.build({
    templateId: await save('campaigns', { campaign, adGroups }),
    campaign: { name: 'Spring' },
  });
  expect(whole.preview.title).toBe('Create Search campaign "Spring" with 1 ad group, 1 ad and 3 keywords, paused');
  const ads = await app.build({
    templateId: await save('ads', SEARCH_AD),
    campaign,
    adGroups: [{ name: 'A', bid: 1, ads: [{ path1: 'a' }, { path1: 'b' }] }],
  });
  expect(ads.preview.title).toContain('2 ads');
  expect(await refusalOf({ templateId: await save('ads', { colour: 'red' }), campaign })).toMatch(
    /^invalid_template.*colour/s,
  );
  expect(await refusalOf({ templateId: await save('ads', {}, 'Meta Ads'), campaign })).toMatch(/^wrong_platform/);

  const drafts = (operation: string, input: object) => app.agent.call('campaign_drafts', { operation, ...input });
  const { draftId } = await drafts('save', { adAccountId: accountId, source: { campaign } });
  expect(await drafts('validate', { draftId })).toMatchObject({ valid: false, faults: [{ path: 'adGroups' }] });
  await drafts('save', { adAccountId: accountId, draftId, source: { campaign, adGroups } });
  expect(await drafts('validate', { draftId })).toMatchObject({ valid: true, name: campaign.name });
  await land(app.agent.call('campaigns_publish_draft', { draftId }));
  await expect(app.agent.call('campaigns_publish_draft', { draftId })).rejects.toThrow(/is there already/);
  expect(await app.campaignsNamed(campaign.name)).toHaveLength(1);
});
