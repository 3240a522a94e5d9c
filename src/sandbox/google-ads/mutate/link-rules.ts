import { checkAll, failure } from '../errors.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, listAt, valueAt } from '../vocabulary/schema.js';
import { checkAssetType, checkImage, checkText, FRAMES, type Frame, widthOf } from './content.js';
import { overLimit, type Rule } from './rules.js';
import type { Transaction } from './transaction.js';

/** What fits each field type: a text's greatest length, an image's frame, or a type of asset. Then how many one owner takes. */
const SLOTS: Record<string, [fit: number | Frame | string, most: number]> = {
  HEADLINE: [30, 15],
  LONG_HEADLINE: [90, 5],
  DESCRIPTION: [90, 5],
  BUSINESS_NAME: [25, 1],
  MARKETING_IMAGE: [FRAMES.landscape, 20],
  SQUARE_MARKETING_IMAGE: [FRAMES.square, 20],
  PORTRAIT_MARKETING_IMAGE: [FRAMES.portrait, 20],
  LOGO: [FRAMES.logo, 5],
  LANDSCAPE_LOGO: [FRAMES.wideLogo, 5],
  YOUTUBE_VIDEO: ['YOUTUBE_VIDEO', 15],
  CALL_TO_ACTION_SELECTION: ['CALL_TO_ACTION', 1],
  SITELINK: ['SITELINK', 20],
  CALLOUT: ['CALLOUT', 20],
  STRUCTURED_SNIPPET: ['STRUCTURED_SNIPPET', 20],
};

const EXTENSIONS = ['SITELINK', 'CALLOUT', 'STRUCTURED_SNIPPET'];
const BRAND = ['BUSINESS_NAME', 'LOGO', 'LANDSCAPE_LOGO'];
const LEAST_IN_GROUP = { HEADLINE: 3, LONG_HEADLINE: 1, DESCRIPTION: 2, MARKETING_IMAGE: 1, SQUARE_MARKETING_IMAGE: 1 };
const LEAST_OF_BRAND = { BUSINESS_NAME: 1, LOGO: 1 };

const textIn = (view: Transaction, link: Data) => valueAt(view.get(link.asset), ['textAsset', 'text']);

export const assetFits =
  (type: ResourceType): Rule =>
  ({ view, after }) => {
    const fieldType = String(after.fieldType);
    const [fit] = SLOTS[fieldType] ?? [];
    const { campaign, asset = {} } = view.lineage(type, after);
    const refuse = (code: string, message: string) => failure(`assetLinkError.${code}`, message, 'field_type');
    const isOfBrand = BRAND.includes(fieldType) && campaign?.advertisingChannelType === 'PERFORMANCE_MAX';
    if (isOfBrand && type === 'asset_group_asset' && campaign.brandGuidelinesEnabled)
      throw refuse(
        'BRAND_ASSETS_NOT_LINKED_AT_CAMPAIGN_LEVEL',
        'With brand guidelines, brand assets link to the campaign.',
      );
    if (isOfBrand && type === 'campaign_asset' && !campaign.brandGuidelinesEnabled)
      throw refuse(
        'BRAND_ASSETS_NOT_LINKED_AT_ASSET_GROUP_LEVEL',
        'Without brand guidelines, brand assets link to the asset group.',
      );
    if (!fit || (!isOfBrand && EXTENSIONS.includes(fieldType) === (type === 'asset_group_asset')))
      throw refuse('UNSUPPORTED_FIELD_TYPE', 'The given field type is not supported here.');
    if (typeof fit === 'object') return checkImage(asset, fit, 'asset');
    checkAssetType(asset, typeof fit === 'string' ? fit : 'TEXT', 'asset');
    if (typeof fit === 'string') return;
    checkText(textIn(view, after), fit, 'asset');
  };

const ofType = (links: Data[], fieldType: string) => links.filter((link) => link.fieldType === fieldType);

const withinLimits = (links: Data[]) =>
  Object.entries(SLOTS).map(([fieldType, [, most]]) => () => {
    if (ofType(links, fieldType).length > most) throw overLimit(`${fieldType} assets`, most);
  });

export function checkAssetGroup(view: Transaction, name: unknown): void {
  const group = view.get(name) ?? {};
  if (group.status === 'REMOVED') return;
  const links = view.live('asset_group_asset', group);
  const least = { ...LEAST_IN_GROUP, ...(view.get(group.campaign)?.brandGuidelinesEnabled ? {} : LEAST_OF_BRAND) };
  checkAll([
    ...withinLimits(links),
    ...Object.entries(least).map(([fieldType, count]) => () => {
      if (ofType(links, fieldType).length < count)
        throw failure(
          `assetGroupError.NOT_ENOUGH_${fieldType}_ASSET`,
          `The asset group needs at least ${count} of ${fieldType}.`,
        );
    }),
    () => {
      const texts = links.filter((link) => textIn(view, link)).map((link) => `${link.fieldType} ${textIn(view, link)}`);
      if (new Set(texts).size < texts.length)
        throw failure('assetGroupAssetError.DUPLICATE_RESOURCE', 'The asset group already has this asset.');
      const descriptions = ofType(links, 'DESCRIPTION').map((link) => widthOf(String(textIn(view, link))));
      if (descriptions.length > 0 && descriptions.every((width) => width > 60))
        throw failure('assetGroupError.SHORT_DESCRIPTION_REQUIRED', 'One description must have at most 60 characters.');
    },
  ]);
}

export function checkCampaignAssets(view: Transaction, name: unknown): void {
  const campaign = view.get(name) ?? {};
  const links = view.live('campaign_asset', campaign);
  checkAll([
    ...withinLimits(links),
    ...Object.keys(campaign.brandGuidelinesEnabled ? LEAST_OF_BRAND : {}).map((fieldType) => () => {
      if (ofType(links, fieldType).length === 0)
        throw failure(
          `campaignError.REQUIRED_${fieldType}_ASSET_NOT_LINKED`,
          `Brand guidelines need a ${fieldType} linked to the campaign.`,
        );
    }),
  ]);
}

const MOST_ASSET_GROUPS = 100;

export const newAssetGroup: Rule = ({ view, after }) => {
  const campaign = view.linked(after, 'campaign');
  view.refuseRemoved('campaign', campaign, 'campaign');
  if (campaign.advertisingChannelType !== 'PERFORMANCE_MAX')
    throw failure(
      'assetGroupError.CANNOT_ADD_ASSET_GROUP_FOR_CAMPAIGN_TYPE',
      'This type of campaign has no asset groups.',
      'campaign',
    );
  if (view.live('asset_group', campaign).length >= MOST_ASSET_GROUPS)
    throw overLimit('asset groups', MOST_ASSET_GROUPS);
};

export const assetGroupAddress: Rule = ({ after }) => {
  if (listAt(after, 'finalUrls').length === 0)
    throw failure('assetGroupError.FINAL_URL_REQUIRED', 'A final url is required.', 'final_urls');
  if (after.path2 && !after.path1)
    throw failure('assetGroupError.PATH1_REQUIRED_WHEN_PATH2_IS_SET', 'Path 2 needs path 1.', 'path1');
  for (const path of ['path1', 'path2']) if (after[path]) checkText(after[path], 15, path);
};

const MOST_LABELS = 50;

export const labelFits =
  (owner: ResourceType): Rule =>
  ({ view, after }) => {
    const labelled = view.get(after[camel(owner)]);
    if (labelled?.negative)
      throw failure(
        'labelError.CANNOT_APPLY_LABEL_TO_NEGATIVE_AD_GROUP_CRITERION',
        'A negative criterion takes no label.',
        owner,
      );
    if (view.list(`${owner}_label` as ResourceType, labelled).length >= MOST_LABELS)
      throw failure(
        'labelError.EXCEEDED_LABEL_LIMIT_PER_TYPE',
        'Cannot apply more than 50 labels per resource.',
        'label',
      );
  };

export const sharedSetUnused: Rule = ({ view, before }) => {
  const links = view.live('campaign_shared_set', before);
  if (links.some(({ campaign }) => view.get(campaign)?.status !== 'REMOVED'))
    throw failure('sharedSetError.SHARED_SET_IN_USE', 'The shared set cannot be removed because it is in use.');
};
