import type { Verbatim } from '../domain/campaigns/description.js';
import type { EntityLevel } from '../domain/campaigns/entity.js';
import type { CreativeEdit, PlacedAd, Revised, Source, SourceAd, SourceCampaign } from '../domain/campaigns/source.js';
import type { MicrosText } from '../domain/money.js';

/** Reads entities whole, so that they can be made again with nothing changed but what is named. It writes nothing. */
export interface Copying {
  /** Null unless this account holds it. With `adGroupId`, the other ad groups are left out. */
  readCampaign(id: string, now: Date, adGroupId?: string): Promise<SourceCampaign | null>;
  /** One entity, without what lies under it. */
  readSource(
    ref: { type: EntityLevel; id: string },
    now: Date,
  ): Promise<(Source & Partial<Pick<SourceAd, 'creative'>>) | null>;
  readAd(id: string): Promise<PlacedAd | null>;
  /** Throws a `Refusal` if this kind of creative cannot take the edit. */
  reviseCreative(creative: Revised, edit: CreativeEdit): Promise<Revised>;
  /** Throws a `Refusal` if the account cannot run studies. */
  checkStudies(): Promise<void>;
  draftStudy(study: Study): Promise<Verbatim>;
}

/** The platform's own experiment, which shows each person one cell only. */
export interface Study {
  name: string;
  level: 'ad_group' | 'ad';
  cells: { name: string; entityId: string; share: number }[];
  startAt: string;
  endAt: string;
  /** For ads: what is set aside for them out of the budget above. */
  budget?: { daily: MicrosText } | { lifetimePercent: number };
}
