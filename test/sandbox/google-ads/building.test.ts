import { expect, test } from 'vitest';
import { png } from '../../../src/sandbox/drive/pictures.js';
import { testCleanup } from '../../support/app.js';
import { creationOf, GOOGLE, removalOf, updateOf } from '../../support/google.js';
import { checkBody } from '../../support/google-protos.js';
import type { Json } from '../../support/meta.js';
import { outcome, startGoogle } from './rig.js';

const { us } = GOOGLE;
const named = (path: string) => `customers/${us}/${path}`;
const [BUDGET, CAMPAIGN, GROUP, ASSET_GROUP] = [
  'campaignBudgets/-1',
  'campaigns/-2',
  'adGroups/-3',
  'assetGroups/-3',
].map(named);
const texts = (...all: string[]) => all.map((text) => ({ text }));
const finalUrls = ['https://shop.example.com/tents'];
const COPY = { headlines: texts('Tents', 'Light tents', 'Dry tents'), descriptions: texts('For two.', 'For four.') };

const campaign = (advertisingChannelType: string, fields: object = {}, budget: object = {}) => [
  creationOf('campaignBudget', { resourceName: BUDGET, amountMicros: '20000000', explicitlyShared: false, ...budget }),
  creationOf('campaign', {
    resourceName: CAMPAIGN,
    name: `New ${advertisingChannelType}`,
    status: 'PAUSED',
    advertisingChannelType,
    campaignBudget: BUDGET,
    maximizeConversions: {},
    containsEuPoliticalAdvertising: 'DOES_NOT_CONTAIN_EU_POLITICAL_ADVERTISING',
    networkSettings: advertisingChannelType === 'SEARCH' ? { targetGoogleSearch: true } : undefined,
    ...fields,
  }),
];
const group = creationOf('adGroup', { resourceName: GROUP, campaign: CAMPAIGN, name: 'Tents' });
const ad = (content: object) => creationOf('adGroupAd', { adGroup: GROUP, ad: { finalUrls, ...content } });
const keyword = (text: string, fields: object = {}) =>
  creationOf('adGroupCriterion', { adGroup: GROUP, keyword: { text, matchType: 'PHRASE' }, ...fields });
const search = (content: object = {}) => [
  ...campaign('SEARCH'),
  group,
  ad({ responsiveSearchAd: { ...COPY, ...content } }),
];

const asset = (id: number, content: object) =>
  creationOf('asset', { resourceName: named(`assets/-${id}`), ...content });
const image = (id: number, width: number, height: number, name = `Image ${id}`) =>
  asset(id, { name, imageAsset: { data: png({ width, height }, 'tent').toString('base64') } });
const IMAGES = [image(10, 1200, 628), image(11, 600, 600)];
const [WIDE, SQUARE] = [10, 11].map((id) => [{ asset: named(`assets/-${id}`) }]);
const PICTURED = { ...COPY, businessName: 'Demo Shop', marketingImages: WIDE, squareMarketingImages: SQUARE };
const FRANCE = { location: { geoTargetConstant: 'geoTargetConstants/2250' } };

const TEXT_SLOTS = ['HEADLINE', 'HEADLINE', 'HEADLINE', 'LONG_HEADLINE', 'DESCRIPTION', 'DESCRIPTION', 'BUSINESS_NAME'];
const link = (type: string, id: number, fieldType: string) =>
  creationOf(`${type}Asset`, {
    [type]: type === 'campaign' ? CAMPAIGN : ASSET_GROUP,
    asset: named(`assets/-${id}`),
    fieldType,
  });
const performanceMax = (brandOwner: string, fields: object = {}) => [
  ...campaign('PERFORMANCE_MAX', fields),
  ...IMAGES,
  ...TEXT_SLOTS.map((_, index) => asset(20 + index, { textAsset: { text: `Line ${index}` } })),
  creationOf('assetGroup', { resourceName: ASSET_GROUP, campaign: CAMPAIGN, name: 'Tents', finalUrls }),
  ...TEXT_SLOTS.slice(0, -1).map((fieldType, index) => link('assetGroup', 20 + index, fieldType)),
  link('assetGroup', 10, 'MARKETING_IMAGE'),
  link('assetGroup', 11, 'SQUARE_MARKETING_IMAGE'),
  link(brandOwner, 26, 'BUSINESS_NAME'),
  link(brandOwner, 11, 'LOGO'),
];

async function start() {
  const rig = await startGoogle(testCleanup(), { reviewDelaySeconds: 60 });
  const send = (mutateOperations: object[], options: object = {}) => {
    expect(checkBody('MutateGoogleAdsRequest', { mutateOperations })).toEqual([]);
    return rig.google.request(`customers/${us}/googleAds:mutate`, { mutateOperations, ...options });
  };
  const make = async (operations: object[]): Promise<string[]> =>
    (await rig.google.mutate(us, operations)).mutateOperationResponses.map(
      (one: Json) => (Object.values(one)[0] as Json).resourceName,
    );
  return { ...rig, send, make };
}

test('builds each type of campaign in one request, with temporary ids and defaults', async () => {
  const { google, make, time } = await start();
  const label = creationOf('label', { resourceName: named('labels/-5'), name: 'Built once' });
  const marked = [
    keyword('light tents', { resourceName: named('adGroupCriteria/-3~-4') }),
    label,
    creationOf('adGroupCriterionLabel', {
      adGroupCriterion: named('adGroupCriteria/-3~-4'),
      label: named('labels/-5'),
    }),
  ];
  const [, made = '', , link = '', criterion = '', labelName] = await make([...search(), ...marked]);
  expect(await google.field(made, 'campaign.start_date_time')).toBe('2027-01-13 00:00:00');
  expect(await google.field(made, 'campaign.bidding_strategy_type')).toBe('MAXIMIZE_CONVERSIONS');
  expect(await google.field(criterion, 'ad_group_criterion.labels')).toEqual([labelName]);
  expect(await google.field(link, 'ad_group_ad.status')).toBe('ENABLED');
  expect(await google.field(link, 'ad_group_ad.policy_summary.review_status')).toBe('REVIEW_IN_PROGRESS');
  time.ms += 60_000;
  expect(await google.field(link, 'ad_group_ad.policy_summary.approval_status')).toBe('APPROVED');
  await expect(make([label])).rejects.toThrow(/DUPLICATE_NAME/);

  await make([
    ...campaign('DISPLAY'),
    ...IMAGES,
    group,
    ad({ responsiveDisplayAd: { ...PICTURED, longHeadline: { text: 'Tents' } } }),
  ]);
  const place = creationOf('adGroupCriterion', { adGroup: GROUP, ...FRANCE });
  await make([
    ...campaign('DEMAND_GEN'),
    ...IMAGES,
    group,
    place,
    ad({ demandGenMultiAssetAd: { ...PICTURED, logoImages: SQUARE } }),
  ]);
  const [, branded = ''] = await make(performanceMax('campaign'));
  expect(await google.field(branded, 'campaign.brand_guidelines_enabled')).toBe(true);
  await make(performanceMax('assetGroup', { name: 'Unbranded', brandGuidelinesEnabled: false }));

  const ads = await google.search(us, "SELECT ad_group_ad.ad.type FROM ad_group_ad WHERE ad_group.name = 'Tents'");
  expect(ads.map((row) => row.adGroupAd.ad.type)).toEqual([
    'RESPONSIVE_SEARCH_AD',
    'RESPONSIVE_DISPLAY_AD',
    'DEMAND_GEN_MULTI_ASSET_AD',
  ]);
  expect(await google.search(us, "SELECT asset.id FROM asset WHERE asset.name LIKE 'Image 1_'")).toHaveLength(2);
});

test('the same bytes are the same asset, which keeps its first name', async () => {
  const { google, make } = await start();
  const [first = ''] = await make([image(1, 600, 314, 'First')]);
  expect(await make([image(1, 600, 314, 'Second')])).toEqual([first]);
  expect(await google.field(first, 'asset.name')).toBe('First');
  expect(await google.field(first, 'asset.image_asset.full_size.height_pixels')).toBe('314');
  expect(await google.writes()).toMatchObject([{ type: 'asset', params: { imageAsset: {} } }]);
});

test('refuses a build that Google would, and keeps none of it', async () => {
  const { google, send } = await start();
  const withoutLogo = performanceMax('campaign').slice(0, -1);
  const interrupted = performanceMax('campaign');
  interrupted.splice(-4, 0, asset(40, { textAsset: { text: 'Late' } }));
  const cases: [string, object[]][] = [
    ['fieldError.REQUIRED', campaign('SEARCH', { containsEuPoliticalAdvertising: undefined })],
    ['fieldError.REQUIRED', campaign('SEARCH', { maximizeConversions: undefined })],
    ['CAMPAIGN_CANNOT_USE_SHARED_BUDGET', campaign('PERFORMANCE_MAX', {}, { explicitlyShared: undefined, name: 'B' })],
    ['BUDGET_BELOW_PER_DAY_MINIMUM', campaign('DEMAND_GEN', {}, { amountMicros: '4000000' })],
    ['NOT_PERMITTED_FOR_CONTEXT', campaign('DEMAND_GEN', { maximizeConversions: undefined, manualCpc: {} })],
    [
      'NOT_PERMITTED_FOR_CONTEXT',
      [...campaign('DEMAND_GEN'), creationOf('campaignCriterion', { campaign: CAMPAIGN, ...FRANCE })],
    ],
    ['CANNOT_SET_DATE_TO_PAST', campaign('SEARCH', { startDateTime: '2027-01-12 00:00:00' })],
    ['collectionSizeError.TOO_FEW', search({ headlines: texts('One', 'Two') })],
    ['stringLengthError.TOO_LONG', search({ path1: '山'.repeat(8) })],
    ['DUPLICATE_ASSET', search({ descriptions: texts('Same', 'Same') })],
    ['POLICY_FINDING', search({ descriptions: texts('Buy now!!', 'Calm') })],
    ['RESOURCE_LIMIT', [...search(), ...Array(3).fill(ad({ responsiveSearchAd: COPY }))]],
    ['KEYWORD_HAS_INVALID_CHARS', [...search(), keyword('50% off')]],
    ['ID_EXISTS_IN_MULTIPLE_MUTATES', [...search(), keyword('tents'), keyword('Tents')]],
    [
      'ASPECT_RATIO_NOT_ALLOWED',
      [...campaign('DEMAND_GEN'), ...IMAGES, group, ad({ demandGenMultiAssetAd: { ...PICTURED, logoImages: WIDE } })],
    ],
    ['CANNOT_ADD_AD_GROUP_FOR_CAMPAIGN_TYPE', [...campaign('PERFORMANCE_MAX'), group]],
    ['REQUIRED_LOGO_ASSET_NOT_LINKED', withoutLogo],
    ['BRAND_ASSETS_NOT_LINKED_AT_CAMPAIGN_LEVEL', performanceMax('assetGroup')],
    ['NOT_ENOUGH_MARKETING_IMAGE_ASSET', interrupted],
    ['FORMAT_NOT_ALLOWED', [asset(1, { name: 'Text', imageAsset: { data: 'aGVsbG8=' } })]],
  ];
  for (const [code, operations] of cases)
    expect(outcome(await send(operations))).toMatch(new RegExp(`^400 \\S*${code}`));
  expect((await send(search(), { validateOnly: true })).body).toEqual({});
  expect(await google.writes()).toEqual([]);

  const { body } = await send(search({ headlines: texts('A', 'B', 'x'.repeat(31)), path2: 'alone' }));
  const paths = body.error.details[0].errors.map(({ location }: Json) =>
    location.fieldPathElements
      .map(({ fieldName, index }: Json) => fieldName + (index === undefined ? '' : `[${index}]`))
      .join('.'),
  );
  const inAd = 'mutate_operations[3].ad_group_ad_operation.create.ad.responsive_search_ad';
  expect(paths).toEqual([`${inAd}.headlines[2].text`, `${inAd}.path2`]);
});

test("edits an ad's content through its own operation, as far as it is masked", async () => {
  const { google, make, send } = await start();
  const link = await google.nameOf(us, 'ad_group_ad', 'Trail shoes that last');
  const own = link.replace(/adGroupAds\/\d+~/, 'ads/');
  await make([updateOf(own, { responsiveSearchAd: { ...COPY, path1: 'ignored' } }, 'responsiveSearchAd.headlines')]);
  expect(await google.field(link, 'ad_group_ad.ad.responsive_search_ad.headlines')).toEqual(COPY.headlines);
  expect(await google.field(link, 'ad_group_ad.ad.responsive_search_ad.path1')).toBe('shop');
  expect(outcome(await send([updateOf(own, {}, 'finalUrls')]))).toMatch(/TOO_FEW/);

  const display = await google.nameOf(us, 'ad_group_ad', 'Your basket');
  await make([
    updateOf(display.replace(/adGroupAds\/\d+~/, 'ads/'), { responsiveDisplayAd: { longHeadline: { text: 'Back' } } }),
  ]);
  expect(await google.field(display, 'ad_group_ad.ad.responsive_display_ad.long_headline')).toEqual({ text: 'Back' });
});

test('a removed criterion comes back under its id, and what has no status leaves no row', async () => {
  const { google, make, send } = await start();
  const negative = { keyword: { text: 'cheap', matchType: 'BROAD' }, negative: true };
  const add = creationOf('campaignCriterion', {
    campaign: await google.nameOf(us, 'campaign', 'Bestsellers'),
    ...negative,
  });
  const [first = ''] = await make([add]);
  await make([removalOf(first)]);
  expect(await google.field(first, 'campaign_criterion.status')).toBe('REMOVED');
  expect(await make([add])).toEqual([first]);
  expect(await google.field(first, 'campaign_criterion.status')).toBe('ENABLED');

  const [{ sharedSet }] = await google.search(us, 'SELECT shared_set.id FROM shared_set');
  const [member = ''] = await make([
    creationOf('sharedCriterion', { sharedSet: sharedSet.resourceName, keyword: negative.keyword }),
  ]);
  expect(await google.field(sharedSet.resourceName, 'shared_set.member_count')).toBe('3');
  await make([removalOf(member)]);
  expect(await google.field(member, 'shared_criterion.keyword.text')).toBeUndefined();
  expect(outcome(await send([removalOf(sharedSet.resourceName)]))).toMatch(/SHARED_SET_IN_USE/);

  const [{ assetGroupAsset }] = await google.search(
    us,
    "SELECT asset_group_asset.asset FROM asset_group_asset WHERE asset_group_asset.field_type = 'DESCRIPTION'",
  );
  expect(outcome(await send([removalOf(assetGroupAsset.resourceName)]))).toBe(
    '400 assetGroupError.NOT_ENOUGH_DESCRIPTION_ASSET assetGroupError.SHORT_DESCRIPTION_REQUIRED',
  );
});
