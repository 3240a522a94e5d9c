import type { ValueName, Values } from '../../../domain/campaigns/google-ads/parts.js';
import { camelCase } from '../gaql.js';
import * as codecs from './codecs.js';

/** Where one of our values lies in a row of Google's. */
export interface WireField {
  name: ValueName;
  /** From the row's root, such as `campaignBudget.amountMicros`. */
  path: string;
  codec: codecs.Codec;
  /** It lies there only on parts of which this is true. */
  when?(values: Values): boolean;
  readOnly?: boolean;
}

type Spec = Partial<Record<ValueName, string | [string, codecs.Codec]>>;

export const under = (root: string, spec: Spec, more: Pick<WireField, 'when' | 'readOnly'> = {}): WireField[] =>
  Object.entries(spec).map(([name, place]) => {
    const [path, codec] = typeof place === 'string' ? [place, codecs.plain] : place;
    return { name: name as ValueName, path: `${root}.${path}`, codec, ...more };
  });

export const READ_ONLY = { readOnly: true };
const where = (name: ValueName, ...among: string[]) => ({
  when: (values: Values) => among.some((value) => values[name] === value),
});

export const IN_CAMPAIGN: Spec = { campaignId: ['campaign', codecs.reference('campaigns')] };
export const IN_AD_GROUP: Spec = { adGroupId: ['adGroup', codecs.reference('adGroups')] };
export const IN_ASSET_GROUP: Spec = { assetGroupId: ['assetGroup', codecs.reference('assetGroups')] };
export const IN_LIST: Spec = { listId: ['sharedSet', codecs.reference('sharedSets')] };
export const CAMPAIGN_ABOVE = under('campaign', { campaignId: 'id' }, READ_ONLY);

export const STATUS: Spec = { status: ['status', codecs.status] };
export const TRACKING: Spec = {
  finalUrlSuffix: 'finalUrlSuffix',
  trackingTemplate: 'trackingUrlTemplate',
  urlParameters: ['urlCustomParameters', codecs.urlParameters],
};
export const ADDRESSES: Spec = { finalUrls: 'finalUrls', mobileUrls: 'finalMobileUrls' };
export const TYPE: Spec = { type: ['type', codecs.lowerCase] };
export const KEYWORD: Spec = { keyword: 'keyword.text', matchType: ['keyword.matchType', codecs.lowerCase] };
export const RESTRICTIONS: Spec = { restrictions: ['targetingSetting.targetRestrictions', codecs.restrictions] };
export const AUDIENCE: Spec = { audienceId: ['audience.audience', codecs.reference('audiences')] };

export const CAMPAIGN = [
  ...under('campaign', {
    name: 'name',
    ...STATUS,
    ...TRACKING,
    channel: ['advertisingChannelType', codecs.lowerCase],
    startsAt: 'startDateTime',
    endsAt: ['endDateTime', codecs.endTime],
    googleSearch: 'networkSettings.targetGoogleSearch',
    searchPartners: 'networkSettings.targetSearchNetwork',
    displayNetwork: 'networkSettings.targetContentNetwork',
    placeMatch: ['geoTargetTypeSetting.positiveGeoTargetType', codecs.lowerCase],
    euPoliticalAds: ['containsEuPoliticalAdvertising', codecs.euDeclaration],
    ...RESTRICTIONS,
    portfolioId: ['biddingStrategy', codecs.reference('biddingStrategies')],
    brandGuidelines: 'brandGuidelinesEnabled',
    targetsByGroup: 'demandGenCampaignSettings.upgradedTargeting',
  }),
  ...under('campaign', { bidStrategy: ['biddingStrategyType', codecs.lowerCase] }, READ_ONLY),
  ...(
    [
      ['maximize_conversions', { targetCpa: ['maximizeConversions.targetCpaMicros', codecs.amount] }],
      ['target_cpa', { targetCpa: ['targetCpa.targetCpaMicros', codecs.amount] }],
      ['maximize_conversion_value', { targetRoas: 'maximizeConversionValue.targetRoas' }],
      ['target_roas', { targetRoas: 'targetRoas.targetRoas' }],
      ['target_spend', { maxCpc: ['targetSpend.cpcBidCeilingMicros', codecs.amount] }],
      [
        'target_impression_share',
        {
          maxCpc: ['targetImpressionShare.cpcBidCeilingMicros', codecs.amount],
          sharePlace: ['targetImpressionShare.location', codecs.lowerCase],
          shareMicros: 'targetImpressionShare.locationFractionMicros',
        },
      ],
    ] satisfies [string, Spec][]
  ).flatMap(([strategy, spec]) => under('campaign', spec, where('bidStrategy', strategy))),
  ...under('campaignBudget', {
    dailyBudget: ['amountMicros', codecs.amount],
    lifetimeBudget: ['totalAmountMicros', codecs.amount],
  }),
  ...under('campaignBudget', { sharedBudget: 'explicitlyShared' }, READ_ONLY),
];

const COPY: Spec = { headlines: ['headlines', codecs.texts], descriptions: ['descriptions', codecs.texts] };
const PICTURED: Spec = {
  ...COPY,
  landscapeImages: ['marketingImages', codecs.assets],
  squareImages: ['squareMarketingImages', codecs.assets],
  businessName: 'businessName',
  callToAction: 'callToActionText',
};

const content = (format: string, message: string, spec: Spec) =>
  under(`adGroupAd.ad.${message}`, spec, where('format', format));

export const AD = [
  ...under('adGroupAd', { ...IN_AD_GROUP, ...STATUS }),
  ...under('adGroupAd.ad', { ...ADDRESSES, ...TRACKING }),
  ...under('adGroupAd.ad', { format: ['type', codecs.adFormat] }, READ_ONLY),
  ...under('adGroupAd.ad', { name: 'name' }, where('format', 'demand_gen_multi_asset', 'demand_gen_video_responsive')),
  ...CAMPAIGN_ABOVE,
  ...content('responsive_search', 'responsiveSearchAd', { ...COPY, path1: 'path1', path2: 'path2' }),
  ...content('responsive_display', 'responsiveDisplayAd', {
    ...PICTURED,
    longHeadlines: ['longHeadline', codecs.onlyText],
    // On a display ad, and only there, the plain logo is the wide one.
    logos: ['squareLogoImages', codecs.assets],
    wideLogos: ['logoImages', codecs.assets],
    videos: ['youtubeVideos', codecs.assets],
  }),
  ...content('demand_gen_multi_asset', 'demandGenMultiAssetAd', {
    ...PICTURED,
    portraitImages: ['portraitMarketingImages', codecs.assets],
    logos: ['logoImages', codecs.assets],
  }),
  ...content('demand_gen_video_responsive', 'demandGenVideoResponsiveAd', {
    ...COPY,
    longHeadlines: ['longHeadlines', codecs.texts],
    businessName: ['businessName', codecs.wrappedText],
    logos: ['logoImages', codecs.assets],
    videos: ['videos', codecs.assets],
  }),
];

/** The criteria that Countersign has no words of its own for, and only copies. */
const DETAILS: Record<string, string[]> = {
  age_range: ['type'],
  gender: ['type'],
  placement: ['url'],
  topic: ['topicConstant'],
  custom_audience: ['customAudience'],
  combined_audience: ['combinedAudience'],
};

export const CAMPAIGN_DETAILS = {
  ...DETAILS,
  device: ['type'],
  ad_schedule: ['dayOfWeek', 'startHour', 'startMinute', 'endHour', 'endMinute'],
  proximity: ['radius', 'radiusUnits', 'geoPoint.latitudeInMicroDegrees', 'geoPoint.longitudeInMicroDegrees'],
};

export const criterion = (key: string, own: Spec, details = DETAILS) => [
  ...Object.entries(details).flatMap(([type, selects]) =>
    under(key, { detail: [camelCase(type), codecs.detail(type, selects)] }, where('type', type)),
  ),
  ...under(key, {
    ...own,
    ...KEYWORD,
    negative: 'negative',
    placeId: ['location.geoTargetConstant', codecs.constant('geoTargetConstants')],
    languageId: ['language.languageConstant', codecs.constant('languageConstants')],
    userListId: ['userList.userList', codecs.reference('userLists')],
    interestId: ['userInterest.userInterestCategory', codecs.reference('userInterests')],
  }),
  ...under(key, TYPE, READ_ONLY),
];

export const MEDIA = [
  ...under('asset', { youtubeId: 'youtubeVideoAsset.youtubeVideoId' }),
  ...under(
    'asset',
    {
      ...TYPE,
      name: 'name',
      imageUrl: 'imageAsset.fullSize.url',
      width: ['imageAsset.fullSize.widthPixels', codecs.pixels],
      height: ['imageAsset.fullSize.heightPixels', codecs.pixels],
    },
    READ_ONLY,
  ),
];

export const link = (key: string, parent: Spec) => [
  ...under(key, {
    ...parent,
    ...STATUS,
    role: ['fieldType', codecs.lowerCase],
    assetId: ['asset', codecs.reference('assets')],
  }),
  ...under(key, { source: ['source', codecs.lowerCase] }, READ_ONLY),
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
