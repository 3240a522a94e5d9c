import { getDomain } from 'tldts';
import { z } from 'zod';
import { MOST_ADS_IN_A_SET } from '../../domain/campaigns/description.js';
import type { Asset } from '../../domain/creatives/asset.js';
import type { AdCopy } from '../copying.js';
import { adParams, CLOSED_CAMPAIGN_TYPES, SOURCE_AD_FIELDS, thumbnailOf } from './ad-copy.js';
import { COPIED_CREATIVE_FIELDS, copyCreative, notCopyable, shownOf, sourceCreative } from './creative-copy.js';
import { text } from './nodes.js';
import { type MetaAccount, readNode } from './read-entity.js';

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

const SOURCE_FIELDS = [
  SOURCE_AD_FIELDS,
  'campaign{smart_promotion_type}',
  'adset{id,status,is_dynamic_creative,promoted_object}',
  `creative{${COPIED_CREATIVE_FIELDS}}`,
].join();

/** One ad again, beside itself, with another image or video. */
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
