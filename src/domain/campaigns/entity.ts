import type { Platform } from '../access/account.js';
import { type MicrosText, sum } from '../money.js';
import { type Fields, hasBudget } from './fields.js';

/** The levels that spend and report results. Meta's ad set is an `ad_group`. */
export const ENTITY_LEVELS = ['campaign', 'ad_group', 'ad'] as const;
export type EntityLevel = (typeof ENTITY_LEVELS)[number];
export type EntityType = EntityLevel | 'creative' | 'image' | 'video' | 'study' | 'negative_list';

export const ENTITY_NOUNS: Record<EntityType, string> = {
  campaign: 'campaign',
  ad_group: 'ad set',
  ad: 'ad',
  creative: 'creative',
  image: 'image',
  video: 'video',
  study: 'split test',
  negative_list: 'negative keyword list',
};

export const nounOn = (platform: Platform, type: EntityType): string =>
  platform === 'google_ads' && type === 'ad_group' ? 'ad group' : ENTITY_NOUNS[type];

export interface EntityRef {
  type: EntityType;
  id: string;
}

export interface Entity extends EntityRef {
  fields: Fields;
  /** The platform's own word for whether it delivers, parents and review considered. */
  effectiveStatus: string;
  review: 'processing' | 'pending' | 'disapproved' | null;
  /** What the platform says is wrong with it. */
  issues: string[];
  updatedAt: string | null;
  remainingBudget: MicrosText | null;
}

/** An entity read just now, with the relatives that decide what it spends. */
export interface LiveEntity extends Entity {
  campaign: Entity | null;
  /** Above an ad. */
  adGroup: Entity | null;
  /** Under a campaign. */
  adGroups: Entity[];
  /** The other campaigns that are switched on and draw on its shared budget. */
  otherSpenders?: string[];
  /** Of every ad group that holds it, where the platform lets one ad sit in several. */
  adGroupNames?: string[];
  /** The platform's own names for it and its budget, which spare a write from looking them up. */
  resources?: Record<string, string>;
}

type Relatives = Omit<LiveEntity, keyof Entity>;

export const NO_RELATIVES: Relatives = { campaign: null, adGroup: null, adGroups: [] };

/** An entity that has nothing but its fields and its state. */
export const plainEntity = (own: Pick<LiveEntity, 'type' | 'id' | 'fields' | 'effectiveStatus'>): LiveEntity => ({
  ...own,
  ...NO_RELATIVES,
  review: null,
  issues: [],
  updatedAt: null,
  remainingBudget: null,
});

export const budgetOwnerAbove = ({ campaign, adGroup }: Relatives): Entity | undefined =>
  [adGroup, campaign].filter((parent) => parent !== null).find(ownsBudget);

export function withRelatives(entity: Entity, relatives: Relatives): LiveEntity {
  const above = entity.fields.sharedBudgetId ? entity : budgetOwnerAbove(relatives);
  const related = above ? [above] : relatives.adGroups.filter(({ fields }) => fields.status === 'active');
  const total = sum(related.map(({ fields }) => BigInt(fields.dailyBudget ?? fields.lifetimeBudget ?? 0)));
  return {
    ...entity,
    ...relatives,
    fields: { ...entity.fields, relatedBudgets: String(relatives.otherSpenders?.length ? 0n : total) },
  };
}

/** As it will be once these campaigns have been paused. */
export const afterPausing = (entity: LiveEntity, ids: string[]): LiveEntity =>
  entity.otherSpenders
    ? withRelatives(entity, { ...entity, otherSpenders: entity.otherSpenders.filter((id) => !ids.includes(id)) })
    : entity;

export const nameOf = (entity: Entity): string => entity.fields.name ?? entity.id;

/** Only Google's entities have a channel. */
export const platformOfEntity = ({ fields }: Entity): Platform => (fields.channel ? 'google_ads' : 'meta');

export const describeEntity = (entity: Entity): string =>
  `${nounOn(platformOfEntity(entity), entity.type)} "${nameOf(entity)}" (${entity.id})`;

export const ownsBudget = ({ fields }: Entity): boolean => hasBudget(fields);
