import type { PartKind, ValueName, Values } from '../../../domain/google-ads/parts.js';
import * as as from './codecs.js';

/** Where one of our values lies in a row of Google's. */
export interface WireField {
  name: ValueName;
  /** From the row's root, such as `campaignBudget.amountMicros`. */
  path: string;
  codec: as.Codec;
  /** It lies there only on parts of which this is true. */
  when?(values: Values): boolean;
  readOnly?: boolean;
}

export interface Resource {
  /** Its key in a row, and the start of the name of its operation. */
  key: string;
  collection: string;
  /** Those whose removal takes it with them. It is one of them if it has a status. */
  goneWith: string[];
  only?: string;
  fields: WireField[];
}

type Spec = Partial<Record<ValueName, string | [string, as.Codec]>>;

const under = (root: string, spec: Spec, more: Pick<WireField, 'when' | 'readOnly'> = {}): WireField[] =>
  Object.entries(spec).map(([name, place]) => {
    const [path, codec] = typeof place === 'string' ? [place, as.plain] : place;
    return { name: name as ValueName, path: `${root}.${path}`, codec, ...more };
  });

const READ_ONLY = { readOnly: true };
const where = (name: ValueName, ...among: string[]) => ({
  when: (values: Values) => among.some((value) => values[name] === value),
});

const IN_CAMPAIGN: Spec = { campaignId: ['campaign', as.reference('campaigns')] };
const IN_AD_GROUP: Spec = { adGroupId: ['adGroup', as.reference('adGroups')] };
const IN_ASSET_GROUP: Spec = { assetGroupId: ['assetGroup', as.reference('assetGroups')] };
const IN_LIST: Spec = { listId: ['sharedSet', as.reference('sharedSets')] };
const CAMPAIGN_ABOVE = under('campaign', { campaignId: 'id' }, READ_ONLY);

const STATUS: Spec = { status: ['status', as.status] };
const TRACKING: Spec = { finalUrlSuffix: 'finalUrlSuffix', trackingTemplate: 'trackingUrlTemplate' };
const TYPE: Spec = { type: ['type', as.lowerCase] };
const KEYWORD: Spec = { keyword: 'keyword.text', matchType: ['keyword.matchType', as.lowerCase] };
const AUDIENCE: Spec = { audienceId: ['audience.audience', as.reference('audiences')] };

const CAMPAIGN = [
  ...under('campaign', {
    name: 'name',
    ...STATUS,
    ...TRACKING,
    channel: ['advertisingChannelType', as.lowerCase],
    startsAt: 'startDateTime',
    endsAt: ['endDateTime', as.endTime],
    googleSearch: 'networkSettings.targetGoogleSearch',
    searchPartners: 'networkSettings.targetSearchNetwork',
    displayNetwork: 'networkSettings.targetContentNetwork',
    placeMatch: ['geoTargetTypeSetting.positiveGeoTargetType', as.lowerCase],
    euPoliticalAds: ['containsEuPoliticalAdvertising', as.euDeclaration],
    brandGuidelines: 'brandGuidelinesEnabled',
    targetsByGroup: 'demandGenCampaignSettings.upgradedTargeting',
  }),
  ...under(
    'campaign',
    {
      bidStrategy: ['biddingStrategyType', as.lowerCase],
      portfolioId: ['biddingStrategy', as.reference('biddingStrategies')],
    },
    READ_ONLY,
  ),
  ...(
    [
      ['maximize_conversions', { targetCpa: ['maximizeConversions.targetCpaMicros', as.amount] }],
      ['target_cpa', { targetCpa: ['targetCpa.targetCpaMicros', as.amount] }],
      ['maximize_conversion_value', { targetRoas: 'maximizeConversionValue.targetRoas' }],
      ['target_roas', { targetRoas: 'targetRoas.targetRoas' }],
      ['target_spend', { maxCpc: ['targetSpend.cpcBidCeilingMicros', as.amount] }],
    ] satisfies [string, Spec][]
  ).flatMap(([strategy, spec]) => under('campaign', spec, where('bidStrategy', strategy))),
  ...under('campaignBudget', {
    dailyBudget: ['amountMicros', as.amount],
    lifetimeBudget: ['totalAmountMicros', as.amount],
  }),
  ...under('campaignBudget', { sharedBudget: 'explicitlyShared' }, READ_ONLY),
];

const COPY: Spec = { headlines: ['headlines', as.texts], descriptions: ['descriptions', as.texts] };
const PICTURED: Spec = {
  ...COPY,
  landscapeImages: ['marketingImages', as.assets],
  squareImages: ['squareMarketingImages', as.assets],
  businessName: 'businessName',
  callToAction: 'callToActionText',
};

const content = (format: string, message: string, spec: Spec) =>
  under(`adGroupAd.ad.${message}`, spec, where('format', format));

const AD = [
  ...under('adGroupAd', { ...IN_AD_GROUP, ...STATUS }),
  ...under('adGroupAd.ad', { finalUrls: 'finalUrls', ...TRACKING }),
  ...under('adGroupAd.ad', { format: ['type', as.adFormat] }, READ_ONLY),
  ...CAMPAIGN_ABOVE,
  ...content('responsive_search', 'responsiveSearchAd', { ...COPY, path1: 'path1', path2: 'path2' }),
  ...content('responsive_display', 'responsiveDisplayAd', {
    ...PICTURED,
    longHeadlines: ['longHeadline', as.onlyText],
    // On a display ad, and only there, the plain logo is the wide one.
    logos: ['squareLogoImages', as.assets],
    wideLogos: ['logoImages', as.assets],
    videos: ['youtubeVideos', as.assets],
  }),
  ...content('demand_gen_multi_asset', 'demandGenMultiAssetAd', {
    ...PICTURED,
    portraitImages: ['portraitMarketingImages', as.assets],
    logos: ['logoImages', as.assets],
  }),
  ...content('demand_gen_video_responsive', 'demandGenVideoResponsiveAd', {
    ...COPY,
    longHeadlines: ['longHeadlines', as.texts],
    businessName: ['businessName', as.wrappedText],
    logos: ['logoImages', as.assets],
    videos: ['videos', as.assets],
  }),
];

const criterion = (key: string, own: Spec) => [
  ...under(key, {
    ...own,
    ...KEYWORD,
    negative: 'negative',
    placeId: ['location.geoTargetConstant', as.constant('geoTargetConstants')],
    languageId: ['language.languageConstant', as.constant('languageConstants')],
    userListId: ['userList.userList', as.reference('userLists')],
    interestId: ['userInterest.userInterestCategory', as.reference('userInterests')],
  }),
  ...under(key, TYPE, READ_ONLY),
];

const MEDIA = [
  ...under('asset', { youtubeId: 'youtubeVideoAsset.youtubeVideoId' }),
  ...under(
    'asset',
    {
      ...TYPE,
      name: 'name',
      imageUrl: 'imageAsset.fullSize.url',
      width: ['imageAsset.fullSize.widthPixels', as.pixels],
      height: ['imageAsset.fullSize.heightPixels', as.pixels],
    },
    READ_ONLY,
  ),
];

const link = (key: string, parent: Spec) => [
  ...under(key, {
    ...parent,
    ...STATUS,
    role: ['fieldType', as.lowerCase],
    assetId: ['asset', as.reference('assets')],
  }),
  ...MEDIA,
  ...under(
    'asset',
    { text: 'textAsset.text' },
    where('role', 'headline', 'long_headline', 'description', 'business_name'),
  ),
  ...under('asset', { text: 'calloutAsset.calloutText' }, where('role', 'callout')),
  ...under(
    'asset.structuredSnippetAsset',
    { text: 'header', snippetValues: 'values' },
    where('role', 'structured_snippet'),
  ),
  ...under(
    'asset',
    {
      text: 'sitelinkAsset.linkText',
      description1: 'sitelinkAsset.description1',
      description2: 'sitelinkAsset.description2',
      finalUrls: 'finalUrls',
    },
    where('role', 'sitelink'),
  ),
];

const resource = (key: string, collection: string, goneWith: string[], fields: WireField[]): Resource => ({
  key,
  collection,
  goneWith,
  fields,
});

const NEGATIVE_LISTS = "shared_set.type = 'NEGATIVE_KEYWORDS'";

export const RESOURCES: Record<PartKind, Resource> = {
  campaign: resource('campaign', 'campaigns', ['campaign'], CAMPAIGN),
  ad_group: resource(
    'adGroup',
    'adGroups',
    ['ad_group', 'campaign'],
    under('adGroup', {
      ...IN_CAMPAIGN,
      name: 'name',
      ...STATUS,
      ...TYPE,
      ...TRACKING,
      bid: ['cpcBidMicros', as.amount],
      targetCpa: ['targetCpaMicros', as.amount],
      targetRoas: 'targetRoas',
      groupedAudience: 'audienceSetting.useAudienceGrouped',
    }),
  ),
  asset_group: resource(
    'assetGroup',
    'assetGroups',
    ['asset_group', 'campaign'],
    under('assetGroup', {
      ...IN_CAMPAIGN,
      name: 'name',
      ...STATUS,
      ...TRACKING,
      finalUrls: 'finalUrls',
      path1: 'path1',
      path2: 'path2',
    }),
  ),
  ad: resource('adGroupAd', 'adGroupAds', ['ad_group_ad', 'ad_group', 'campaign'], AD),
  campaign_criterion: resource(
    'campaignCriterion',
    'campaignCriteria',
    ['campaign_criterion', 'campaign'],
    criterion('campaignCriterion', { ...IN_CAMPAIGN, bidModifier: 'bidModifier' }),
  ),
  ad_group_criterion: resource(
    'adGroupCriterion',
    'adGroupCriteria',
    ['ad_group_criterion', 'ad_group', 'campaign'],
    [
      ...criterion('adGroupCriterion', {
        ...IN_AD_GROUP,
        ...STATUS,
        ...TRACKING,
        ...AUDIENCE,
        bid: ['cpcBidMicros', as.amount],
        bidModifier: 'bidModifier',
        finalUrls: 'finalUrls',
      }),
      ...CAMPAIGN_ABOVE,
    ],
  ),
  negative_list: {
    ...resource('sharedSet', 'sharedSets', ['shared_set'], under('sharedSet', { name: 'name' })),
    only: NEGATIVE_LISTS,
  },
  list_keyword: resource(
    'sharedCriterion',
    'sharedCriteria',
    ['shared_set'],
    under('sharedCriterion', { ...IN_LIST, ...KEYWORD }),
  ),
  campaign_list: {
    ...resource(
      'campaignSharedSet',
      'campaignSharedSets',
      ['campaign_shared_set', 'campaign'],
      [
        ...under('campaignSharedSet', { ...IN_CAMPAIGN, ...IN_LIST }),
        ...under('sharedSet', { name: 'name' }, READ_ONLY),
      ],
    ),
    only: NEGATIVE_LISTS,
  },
  campaign_asset: resource(
    'campaignAsset',
    'campaignAssets',
    ['campaign_asset', 'campaign'],
    link('campaignAsset', IN_CAMPAIGN),
  ),
  ad_group_asset: resource(
    'adGroupAsset',
    'adGroupAssets',
    ['ad_group_asset', 'ad_group', 'campaign'],
    [...link('adGroupAsset', IN_AD_GROUP), ...CAMPAIGN_ABOVE],
  ),
  asset_group_asset: resource(
    'assetGroupAsset',
    'assetGroupAssets',
    ['asset_group_asset', 'asset_group', 'campaign'],
    [...link('assetGroupAsset', IN_ASSET_GROUP), ...CAMPAIGN_ABOVE],
  ),
  signal: resource(
    'assetGroupSignal',
    'assetGroupSignals',
    ['asset_group', 'campaign'],
    [
      ...under('assetGroupSignal', { ...IN_ASSET_GROUP, ...AUDIENCE, searchTheme: 'searchTheme.text' }),
      ...CAMPAIGN_ABOVE,
    ],
  ),
  asset: resource('asset', 'assets', [], MEDIA),
};
