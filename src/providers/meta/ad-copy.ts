import { getDomain } from 'tldts';
import { z } from 'zod';
import { MOST_ADS_IN_A_SET } from '../../domain/campaigns/description.js';
import { pick } from '../../domain/collections.js';
import type { Asset } from '../../domain/creatives/asset.js';
import type { AdCopy } from '../creative-library.js';
import { COPIED_CREATIVE_FIELDS, copyCreative, notCopyable, shownOf, sourceCreative } from './creative-copy.js';
import type { Params } from './graph.js';
import { text } from './nodes.js';
import { type MetaAccount, readNode } from './read-entity.js';

/** `/copies` is of no use here: it takes no label to find a lost copy by, and fails on ads with `standard_enhancements`. */

const KEPT = ['ad_schedule_start_time', 'ad_schedule_end_time', 'engagement_audience'];
export const CLOSED_CAMPAIGN_TYPES = ['AUTOMATED_SHOPPING_ADS', 'SMART_APP_PROMOTION'];

const sourceAd = z.looseObject({
  account_id: z.string(),
  name: text,
  status: z.string(),
  campaign_id: z.string(),
  conversion_domain: text.optional(),
  campaign: z.object({ smart_promotion_type: z.string().default('') }),
  adset: z.object({
    id: z.string(),
    status: z.string(),
    is_dynamic_creative: z.boolean().optional(),
    promoted_object: z.object({ pixel_id: z.string().optional() }).optional(),
  }),
  creative: sourceCreative,
});

export const SOURCE_AD_FIELDS = [
  'id,account_id,name,status,campaign_id,conversion_domain,tracking_specs,adlabels,creative_asset_groups_spec',
  ...KEPT,
].join();

const SOURCE_FIELDS = [
  SOURCE_AD_FIELDS,
  'campaign{smart_promotion_type}',
  'adset{id,status,is_dynamic_creative,promoted_object}',
  `creative{${COPIED_CREATIVE_FIELDS}}`,
].join();

const thumbnails = z.object({
  thumbnails: z
    .object({ data: z.array(z.object({ uri: z.string(), is_preferred: z.boolean().optional() })) })
    .optional(),
});

/** The picture in a list of videos is small, so it is the last resort. */
export async function thumbnailOf({ graph }: MetaAccount, video: Asset): Promise<string | null> {
  const all =
    (await graph.get(video.id, { fields: 'thumbnails{uri,is_preferred}' }, thumbnails)).thumbnails?.data ?? [];
  return (all.find(({ is_preferred }) => is_preferred) ?? all[0])?.uri ?? video.previewUrl;
}

const labels = z
  .preprocess(
    (given) => (given as { data?: unknown }).data ?? given,
    z.array(z.object({ id: z.string(), name: z.string().optional() })),
  )
  .default([]);

/** An inherited marker would make the copy look like a second result of the step that made the source. */
export const ownLabels = (node: Params): { id: string }[] =>
  labels
    .parse(node.adlabels)
    .filter(({ name }) => !name?.startsWith('countersign_'))
    .map(({ id }) => ({ id }));

/** What a copy takes over from the ad itself, beside its creative. */
export function adParams(ad: Params): Params {
  const tracking = z.array(z.looseObject({})).default([]).parse(ad.tracking_specs);
  return {
    ...pick(ad, KEPT),
    source_ad_id: ad.id,
    // Meta adds tracking of an ad's own post by itself.
    ...(tracking.length > 0 && { tracking_specs: tracking.filter((spec) => !spec.post) }),
    adlabels: ownLabels(ad),
  };
}

export async function draftCopy(account: MetaAccount, adId: string, asset: Asset): Promise<AdCopy | null> {
  const ad = await readNode(account, adId, SOURCE_FIELDS, sourceAd);
  if (!ad) return null;
  const { adset } = ad;
  if (ad.status === 'DELETED') throw notCopyable('it is deleted');
  if (adset.status === 'ARCHIVED' || adset.status === 'DELETED')
    throw notCopyable(`its ad set is ${adset.status.toLowerCase()}, and takes no new ad`);
  if (CLOSED_CAMPAIGN_TYPES.includes(ad.campaign.smart_promotion_type))
    throw notCopyable('Meta has closed its kind of Advantage+ campaign to changes');
  if (adset.is_dynamic_creative) throw notCopyable('its ad set uses dynamic creative, and can hold only one ad');
  if (ad.creative_asset_groups_spec) throw notCopyable('it is a flexible ad, with several assets');

  const [siblings, thumbnailUrl] = await Promise.all([
    account.graph.all(`${adset.id}/ads`, { fields: 'id' }, z.object({ id: z.string() })),
    asset.kind === 'video' ? thumbnailOf(account, asset) : null,
  ]);
  const { params, differences } = copyCreative(ad.creative, asset, thumbnailUrl);
  const creative = shownOf(params);

  const conversionDomain =
    ad.conversion_domain ?? (adset.promoted_object?.pixel_id && getDomain(creative.finalUrl ?? ''));
  return {
    source: { name: ad.name, campaignId: ad.campaign_id, adGroupId: adset.id },
    room: MOST_ADS_IN_A_SET - siblings.length,
    creative: { set: creative, carried: params },
    ad: {
      set: { adGroupId: adset.id, ...(conversionDomain && { conversionDomain }) },
      carried: adParams(ad),
    },
    differences,
  };
}
