import { z } from 'zod';
import { pick } from '../../domain/collections.js';
import type { Asset } from '../../domain/creatives/asset.js';
import type { Params } from './graph.js';
import type { MetaAccount } from './read-entity.js';

/** `/copies` is of no use here: it takes no label to find a lost copy by, and fails on ads with `standard_enhancements`. */

const KEPT = ['ad_schedule_start_time', 'ad_schedule_end_time', 'engagement_audience'];
export const CLOSED_CAMPAIGN_TYPES = ['AUTOMATED_SHOPPING_ADS', 'SMART_APP_PROMOTION'];

export const SOURCE_AD_FIELDS = [
  'id,account_id,name,status,campaign_id,conversion_domain,tracking_specs,adlabels,creative_asset_groups_spec',
  ...KEPT,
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
