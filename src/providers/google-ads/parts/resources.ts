import type { PartKind } from '../../../domain/campaigns/google-ads/parts.js';
import * as codecs from './codecs.js';
import {
  AD,
  ADDRESSES,
  AUDIENCE,
  CAMPAIGN,
  CAMPAIGN_ABOVE,
  CAMPAIGN_DETAILS,
  criterion,
  IN_AD_GROUP,
  IN_ASSET_GROUP,
  IN_CAMPAIGN,
  IN_LIST,
  KEYWORD,
  link,
  MEDIA,
  READ_ONLY,
  RESTRICTIONS,
  STATUS,
  TRACKING,
  TYPE,
  under,
  type WireField,
} from './fields.js';

export interface Resource {
  /** Its key in a row, and the start of the name of its operation. */
  key: string;
  collection: string;
  /** Those whose removal takes it with them. It is one of them if it has a status. */
  goneWith: string[];
  only?: string;
  fields: WireField[];
}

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
      bid: ['cpcBidMicros', codecs.amount],
      targetCpa: ['targetCpaMicros', codecs.amount],
      targetRoas: 'targetRoas',
      ...RESTRICTIONS,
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
      ...ADDRESSES,
      path1: 'path1',
      path2: 'path2',
    }),
  ),
  ad: resource('adGroupAd', 'adGroupAds', ['ad_group_ad', 'ad_group', 'campaign'], AD),
  campaign_criterion: resource(
    'campaignCriterion',
    'campaignCriteria',
    ['campaign_criterion', 'campaign'],
    criterion('campaignCriterion', { ...IN_CAMPAIGN, bidModifier: 'bidModifier' }, CAMPAIGN_DETAILS),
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
        bid: ['cpcBidMicros', codecs.amount],
        bidModifier: 'bidModifier',
        ...ADDRESSES,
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
