import { differences, isClosed } from '../../../../domain/campaigns/fields.js';
import {
  type CreativeEdit,
  type SourceAd,
  type SourceCampaign,
  suffixed,
} from '../../../../domain/campaigns/source.js';
import type { Plan } from '../../../../domain/changes/plan.js';
import { Refusal } from '../../../../domain/refusal.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import type { Deps } from '../../../deps.js';
import { planGoogleDuplicate } from '../google-build.js';
import { blaming, Copier } from './copier.js';

export type CopyVariant = Pick<CreativeEdit, 'primaryText' | 'headline' | 'description' | 'callToAction'> & {
  name?: string;
};

export interface Duplication {
  campaignId: string;
  sourceAdId?: string;
  variants?: CopyVariant[];
}

/** A paused copy of a campaign as it is now. */
export async function planDuplicate(deps: Deps, account: ConnectedAccount, request: Duplication): Promise<Plan> {
  const { campaignId, sourceAdId, variants } = request;
  if (account.platform === 'google_ads') {
    if (!sourceAdId && !variants) return planGoogleDuplicate(deps, account, campaignId);
    throw new Refusal(
      'invalid_variants',
      `${variants ? 'variants' : 'sourceAdId'}: only for Meta. On Google Ads, duplicate the campaign and add ads with google_ads_build.`,
    );
  }
  if (sourceAdId && !variants)
    throw new Refusal(
      'invalid_variants',
      'variants: give 3 to 5 to take the place of sourceAdId, or leave sourceAdId out.',
    );
  const copier = await Copier.open(deps, account);
  const source = await blaming('entityId', copier.readCampaign(campaignId));
  const replaced = variants && adToReplace(source, sourceAdId);
  if (replaced) checkDistinct(replaced, variants);

  const campaign = await copier.campaign(source, ' - Copy', async (ad, adGroup) => {
    if (ad !== replaced || !variants) return [await copier.ad(ad, ad.name)];
    if (adGroup.isDynamic)
      throw new Refusal(
        'source_not_copyable',
        `sourceAdId: "${adGroup.name}" uses dynamic creative, and can hold only one ad.`,
      );
    copier.tell('ad', ad, `In the copy, ${variants.length} variants take its place.`);
    const copies = variants.map(({ name, ...texts }, index) =>
      blaming(`variants[${index}]`, copier.ad(ad, name ?? suffixed(ad.name, ` - Variant ${index + 1}`), texts)),
    );
    return Promise.all(copies);
  });
  return (await copier.plan([campaign], `Duplicate campaign "${source.name}", paused`)).plan;
}

function adToReplace(campaign: SourceCampaign, id: string | undefined): SourceAd {
  const isOpen = (source: { status: SourceAd['status'] }) => campaign.status === 'archived' || !isClosed(source);
  const ads = campaign.adGroups
    .filter(isOpen)
    .flatMap((adGroup) => adGroup.ads.filter((ad) => isOpen(ad) && !ad.obstacle));
  const found = id ? ads.find((ad) => ad.id === id) : ads.length === 1 && ads[0];
  if (found) return found;
  const choices = ads.slice(0, 10).map((ad) => `${ad.id} ("${ad.name}")`);
  const fault = id ? `"${campaign.name}" has no ad ${id} that can be copied` : 'say which ad the variants replace';
  throw new Refusal('invalid_variants', `sourceAdId: ${fault}. Its ads: ${choices.join(', ') || 'none'}.`);
}

/** One variant may be the source as it is, to compare the others with. */
function checkDistinct({ creative }: SourceAd, variants: CopyVariant[]) {
  const shown = variants.map(({ name: _, ...texts }) => ({ ...creative.set, ...texts }));
  shown.forEach((own, index) => {
    const twin = shown.findIndex((other) => differences(own, other).length + differences(other, own).length === 0);
    if (twin < index)
      throw new Refusal(
        'invalid_variants',
        `variants[${index}]: it reads the same as variants[${twin}]. Change a text.`,
      );
  });
}
