import { bySlot } from '../creatives/media.js';
import { formatMoney, type MicrosText, toMajor } from '../money.js';

export type EntityStatus = 'active' | 'paused' | 'archived' | 'deleted';

/** Everything that Countersign reads or sets on an entity, in the same words on every platform. Null means unset. */
export interface FieldValues {
  name: string;
  status: EntityStatus;
  campaignId: string;
  adGroupId: string;
  creativeId: string;
  objective: string;
  /** Google's campaign type, such as `search` or `performance_max`. */
  channel: string;
  specialAdCategories: string[];
  dailyBudget: MicrosText;
  lifetimeBudget: MicrosText;
  /** What others own and this one switches on: the budget above it, or the sum of its active ad groups'. */
  relatedBudgets: MicrosText;
  /** Set when the budget is one that several campaigns can draw on. */
  sharedBudgetId: string;
  bidStrategy: string;
  targetCpa: MicrosText;
  targetRoas: number;
  bid: MicrosText;
  startAt: string;
  endAt: string;
  optimizationGoal: string;
  pixelId: string;
  conversionEvent: string;
  countries: string[];
  /** Meta's keys of regions, cities and languages. */
  regions: string[];
  cities: string[];
  languages: string[];
  genders: string[];
  /** `on` lets Meta go beyond the audience that is given. */
  audienceExpansion: string;
  ageMin: number;
  ageMax: number;
  /** Ids of the custom audiences that it is aimed at, and of those that it leaves out. */
  audiences: string[];
  excludedAudiences: string[];
  interests: string[];
  /** As Google writes them: `[exact]`, `"phrase"` or broad. */
  keywords: string[];
  negativeKeywords: string[];
  /** Where a Google campaign shows: `search`, `search_partners`, `display`. */
  networks: string[];
  /** `automatic`, `feeds` or `custom`. */
  placements: string;
  /** Such as `instagram_story`, unless placements are automatic. */
  positions: string[];
  beneficiary: string;
  payer: string;
  format: string;
  pageId: string;
  imageHash: string;
  videoId: string;
  /** Every image and video of an ad, each under its slot: `main`, a ratio such as `9:16`, or `card 1`. */
  media: string[];
  /** The existing post that it promotes. */
  postId: string;
  instagramId: string;
  headline: string;
  primaryText: string;
  description: string;
  /** Every text of an ad or asset group that has several. The singular fields hold the first. */
  headlines: string[];
  descriptions: string[];
  primaryTexts: string[];
  /** Of a carousel, each under its card's slot. */
  cardHeadlines: string[];
  cardDescriptions: string[];
  cardLinks: string[];
  displayLink: string;
  callToAction: string;
  finalUrl: string;
  /** The query string that the platform adds to the destination. On Google it is inherited from above. */
  urlTags: string;
  /** Meta's automatic changes to a creative that are switched on. */
  enhancements: string[];
  /** Those that are expressly switched off. */
  optOuts: string[];
  /** `off` when some are switched off and none is on, `on` when any is on. */
  automaticEnhancements: string;
  conversionDomain: string;
  /** Of a split test. */
  cells: string[];
  /** Google's grade of an ad or asset group: `poor`, `average`, `good` or `excellent`. */
  adStrength: string;
  /** What the platform says holds it back, such as `budget_constrained` or `learning_limited`. */
  deliveryLimits: string[];
}

export type FieldName = keyof FieldValues;
export type FieldValue = FieldValues[FieldName] | null;
export type Fields = { [Name in FieldName]?: FieldValues[Name] | null };

/** In the order in which people read them. */
export const FIELD_LABELS: Record<FieldName, string> = {
  name: 'Name',
  status: 'Status',
  campaignId: 'Campaign',
  adGroupId: 'Ad set',
  creativeId: 'Creative',
  objective: 'Objective',
  channel: 'Campaign type',
  specialAdCategories: 'Special ad categories',
  dailyBudget: 'Daily budget',
  lifetimeBudget: 'Lifetime budget',
  relatedBudgets: 'Budget that it would start',
  sharedBudgetId: 'Shared budget',
  bidStrategy: 'Bid strategy',
  targetCpa: 'Target CPA',
  targetRoas: 'Target ROAS',
  bid: 'Bid',
  startAt: 'Start',
  endAt: 'End',
  optimizationGoal: 'Optimised for',
  pixelId: 'Pixel',
  conversionEvent: 'Conversion event',
  countries: 'Countries',
  regions: 'Regions',
  cities: 'Cities',
  languages: 'Languages',
  genders: 'Genders',
  audienceExpansion: 'Advantage+ audience',
  ageMin: 'Youngest age',
  ageMax: 'Oldest age',
  audiences: 'Audiences',
  excludedAudiences: 'Excluded audiences',
  interests: 'Interests',
  keywords: 'Keywords',
  negativeKeywords: 'Negative keywords',
  networks: 'Networks',
  placements: 'Placements',
  positions: 'Positions',
  beneficiary: 'Beneficiary',
  payer: 'Payer',
  format: 'Format',
  pageId: 'Facebook Page',
  imageHash: 'Image',
  videoId: 'Video',
  media: 'Media',
  postId: 'Post',
  instagramId: 'Instagram account',
  headline: 'Headline',
  primaryText: 'Primary text',
  description: 'Description',
  headlines: 'Headlines',
  descriptions: 'Descriptions',
  primaryTexts: 'Primary texts',
  cardHeadlines: 'Card headlines',
  cardDescriptions: 'Card descriptions',
  cardLinks: 'Card destinations',
  displayLink: 'Display link',
  callToAction: 'Call to action',
  finalUrl: 'Destination',
  urlTags: 'URL tags',
  enhancements: 'Enhancements',
  optOuts: 'Opted out of',
  automaticEnhancements: 'Automatic enhancements',
  conversionDomain: 'Conversion domain',
  cells: 'Variants',
  adStrength: 'Ad strength',
  deliveryLimits: 'Held back by',
};

const FIELD_NAMES = Object.keys(FIELD_LABELS) as FieldName[];

export const AMOUNT_FIELDS = ['dailyBudget', 'lifetimeBudget', 'bid'] as const;
export type AmountField = (typeof AMOUNT_FIELDS)[number];

const MONEY_FIELDS = new Set<FieldName>([...AMOUNT_FIELDS, 'relatedBudgets', 'targetCpa']);

export const namesIn = (fields: Partial<Record<FieldName, unknown>>): FieldName[] =>
  FIELD_NAMES.filter((name) => fields[name] !== undefined);

export const hasBudget = (of: Partial<Record<AmountField, unknown>>): boolean =>
  Boolean(of.dailyBudget ?? of.lifetimeBudget);

/** It can neither run again nor take anything new. */
export const isClosed = ({ status }: Pick<Fields, 'status'>): boolean => status === 'archived' || status === 'deleted';

export const pickFields = (fields: Fields, names: readonly FieldName[]): Fields =>
  Object.fromEntries(names.map((name) => [name, fields[name] ?? null]));

const comparable = (value: FieldValue | undefined) =>
  JSON.stringify(Array.isArray(value) ? value.toSorted() : (value ?? null));

/** The fields of `wanted` that `found` does not match. */
export const differences = (wanted: Fields, found: Fields): FieldName[] =>
  namesIn(wanted).filter((name) => comparable(wanted[name]) !== comparable(found[name]));

/** A value as tools return it: money in major units, and a status as tools take it. */
export function publicValue(name: FieldName, value: FieldValue | undefined): FieldValue {
  if (typeof value !== 'string') return value ?? null;
  if (MONEY_FIELDS.has(name)) return toMajor(value);
  return name === 'status' ? value.toUpperCase() : value;
}

/** Those of `names` that are set, as tools return them. */
export const publicFields = (fields: Fields, names: readonly FieldName[]): Partial<Record<FieldName, FieldValue>> =>
  Object.fromEntries(
    names.filter((name) => fields[name] != null).map((name) => [name, publicValue(name, fields[name])]),
  );

/** A value as a person reads it. */
export function describeValue(name: FieldName, value: FieldValue | undefined, currency: string): string {
  if (Array.isArray(value)) return value.join(', ') || 'none';
  if (value === null || value === undefined) return 'none';
  return MONEY_FIELDS.has(name) ? formatMoney(String(value), currency) : String(value);
}

/** Names each ratio or card that is not as it was sent. */
function describeMedia(wanted: Fields['media'], found: Fields['media']): string {
  const [sent, kept] = [bySlot(wanted), bySlot(found)];
  const slots = (which: string[], what: string) =>
    which.length > 0 ? `the media for ${which.join(' and ')} ${which.length > 1 ? 'are' : 'is'} ${what}` : [];
  return [
    slots(
      [...sent.keys()].filter((slot) => !kept.has(slot)),
      'missing',
    ),
    slots(
      [...sent.keys()].filter((slot) => kept.has(slot) && kept.get(slot) !== sent.get(slot)),
      'not what was sent',
    ),
    slots(
      [...kept.keys()].filter((slot) => !sent.has(slot)),
      'extra',
    ),
  ]
    .flat()
    .join('; ');
}

export const describeDifferences = (names: FieldName[], wanted: Fields, found: Fields, currency: string): string =>
  names
    .map((name) => {
      if (name === 'media') return describeMedia(wanted.media, found.media);
      const [is, not] = [found, wanted].map((fields) => describeValue(name, fields[name], currency));
      return `${FIELD_LABELS[name].toLowerCase()} is ${is}, not ${not}`;
    })
    .join('; ');
