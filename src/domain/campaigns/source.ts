import type { Asset } from '../creatives/asset.js';
import type { MicrosText } from '../money.js';
import { Refusal } from '../refusal.js';
import { MOST_NAME_LENGTH, type Verbatim } from './description.js';
import type { Fields } from './fields.js';

export interface Revised extends Verbatim {
  /** A sentence for each way in which it differs from its source without anyone having asked for that. */
  notes: string[];
}

/** An entity as it was read just now, ready to be created again. */
export interface Source extends Revised {
  id: string;
  name: string;
  status: NonNullable<Fields['status']>;
  /** Why the platform would take no copy of it. */
  obstacle?: string;
}

export interface SourceAd extends Source {
  adGroupId: string;
  isRejected: boolean;
  /** Its texts, links and assets are on the ad itself, where an edit of its creative does not reach. */
  isFlexible: boolean;
  /** Its `notes` apply only if it is made anew. */
  creative: Revised & { id: string; isReusable: boolean };
}

/** An ad that was read by itself, with what a new ad beside it must know of its parents. */
export interface PlacedAd extends SourceAd {
  /** `obstacle` says why its ad set would take no new ad. */
  place: { campaignId: string; pixelId?: string; obstacle?: string };
}

export interface SourceAdGroup extends Source {
  remainingBudget: MicrosText | null;
  /** It can hold one ad only. */
  isDynamic: boolean;
  ads: SourceAd[];
}

export interface SourceCampaign extends Source {
  adGroups: SourceAdGroup[];
}

/** Whatever is not named stays as it is. */
export interface CreativeEdit
  extends Pick<
    Fields,
    'primaryText' | 'headline' | 'description' | 'callToAction' | 'finalUrl' | 'urlTags' | 'optOuts'
  > {
  asset?: Asset;
}

/** A copy's name. The source's is cut short, if need be, to leave the suffix whole. */
export const suffixed = (name: string, suffix: string): string =>
  [...name].slice(0, MOST_NAME_LENGTH - suffix.length).join('') + suffix;

export const notCopyable = (why: string): Refusal =>
  new Refusal(
    'source_not_copyable',
    `That ad cannot be copied faithfully: ${why}. Choose another ad, or copy it in Ads Manager.`,
  );
