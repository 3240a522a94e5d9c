import type { MicrosText } from '../../money.js';

/** What a Google Ads account is made of. A campaign includes its budget, and a link includes the asset that it links. */
export type PartKind =
  | 'campaign'
  | 'ad_group'
  | 'asset_group'
  | 'ad'
  | 'campaign_criterion'
  | 'ad_group_criterion'
  | 'negative_list'
  | 'list_keyword'
  | 'campaign_list'
  | 'campaign_asset'
  | 'ad_group_asset'
  | 'asset_group_asset'
  | 'signal'
  | 'asset';

export interface AdText {
  text: string;
  /** Such as `headline_1`. */
  pin?: string;
}

export type MatchType = 'exact' | 'phrase' | 'broad';

/** Google's enums are in lower case. */
export interface PartValues {
  campaignId: string;
  adGroupId: string;
  assetGroupId: string;
  listId: string;
  name: string;
  status: 'active' | 'paused';
  /** Of an ad group, a criterion or an asset, such as `search_standard`, `keyword` or `image`. */
  type: string;
  finalUrls: string[];
  /** Where phones are sent in place of the final URL. */
  mobileUrls: string[];
  finalUrlSuffix: string;
  trackingTemplate: string;
  /** `season=winter`, which a tracking template or a suffix takes as `{_season}`. */
  urlParameters: string[];

  channel: string;
  dailyBudget: MicrosText;
  lifetimeBudget: MicrosText;
  sharedBudget: boolean;
  /** Such as `manual_cpc`, `target_spend`, `maximize_conversions` or `maximize_conversion_value`. */
  bidStrategy: string;
  /** Set if a portfolio strategy holds the targets in the campaign's place. */
  portfolioId: string;
  targetCpa: MicrosText;
  targetRoas: number;
  /** The most that `target_spend` may bid. */
  maxCpc: MicrosText;
  /** Of `target_impression_share`: where on the page, and how often, in millionths. */
  sharePlace: string;
  shareMicros: string;
  bid: MicrosText;
  bidModifier: number;
  /** `2027-02-01 00:00:00`, in the account's time zone. */
  startsAt: string;
  endsAt: string;
  googleSearch: boolean;
  searchPartners: boolean;
  displayNetwork: boolean;
  /** `presence` or `presence_or_interest`. */
  placeMatch: string;
  /** Whether each kind of criterion narrows who is reached, or is only watched: `audience observed`, `topic targeted`. */
  restrictions: string[];
  euPoliticalAds: boolean;
  brandGuidelines: boolean;
  /** A Demand Gen campaign keeps its places and languages on its ad groups. */
  targetsByGroup: boolean;
  /** A Demand Gen ad group takes an `audienceId` only if it was created so. */
  groupedAudience: boolean;

  /** `responsive_search`, `responsive_display`, `demand_gen_multi_asset` or `demand_gen_video_responsive`. */
  format: string;
  headlines: AdText[];
  /** A display ad has exactly one. */
  longHeadlines: AdText[];
  descriptions: AdText[];
  path1: string;
  path2: string;
  businessName: string;
  callToAction: string;
  /** Asset ids. */
  landscapeImages: string[];
  squareImages: string[];
  portraitImages: string[];
  logos: string[];
  wideLogos: string[];
  videos: string[];

  negative: boolean;
  keyword: string;
  matchType: MatchType;
  placeId: string;
  languageId: string;
  userListId: string;
  interestId: string;
  audienceId: string;
  searchTheme: string;
  /** A criterion of any other type, as its type and its settings: `gender FEMALE`. */
  detail: string;

  /** What a link uses its asset as, such as `headline`, `marketing_image`, `sitelink` or `callout`. */
  role: string;
  /** `automatically_created` on a link that Google made by itself. */
  source: string;
  /** Without it, creating a link creates its asset too. */
  assetId: string;
  /** Of a text asset, a callout or a sitelink, or the header of a structured snippet. */
  text: string;
  description1: string;
  description2: string;
  snippetValues: string[];
  youtubeId: string;
  width: number;
  height: number;
  imageUrl: string;
}

export type ValueName = keyof PartValues;
export type Values = { [Name in ValueName]?: PartValues[Name] | null };

export interface Part {
  kind: PartKind;
  /** Google's own. That of a criterion, a link or a signal begins with its parent's: `12~34`. */
  id: string;
  values: Values;
}

export type ParentField = 'campaignId' | 'adGroupId' | 'assetGroupId' | 'listId';

/** The kinds whose keywords, places or texts are parts of their own, which the mirror shows as their lists. */
export const LIST_HOLDERS = ['campaign', 'ad_group', 'asset_group'] as const;
export type ListHolder = (typeof LIST_HOLDERS)[number];

interface KindFacts {
  noun: string;
  /** Without one, it is looked up by the first value of its key. */
  parent?: ParentField;
  /** What tells it from its siblings before its id is known. */
  key: ValueName[];
}

const CRITERION: ValueName[] = [
  'negative',
  'keyword',
  'matchType',
  'placeId',
  'languageId',
  'userListId',
  'interestId',
  'audienceId',
  'detail',
];
const LINK: ValueName[] = ['role', 'text', 'description1', 'description2', 'snippetValues', 'finalUrls', 'youtubeId'];

export const ASSET_LISTS = [
  'landscapeImages',
  'squareImages',
  'portraitImages',
  'logos',
  'wideLogos',
  'videos',
] as const satisfies ValueName[];

const AD: ValueName[] = [
  'format',
  'finalUrls',
  'headlines',
  'longHeadlines',
  'descriptions',
  'path1',
  'path2',
  'businessName',
  ...ASSET_LISTS,
];

export const KINDS: Record<PartKind, KindFacts> = {
  campaign: { noun: 'campaign', key: ['name'] },
  ad_group: { noun: 'ad group', parent: 'campaignId', key: ['name'] },
  asset_group: { noun: 'asset group', parent: 'campaignId', key: ['name'] },
  ad: { noun: 'ad', parent: 'adGroupId', key: AD },
  campaign_criterion: { noun: 'criterion', parent: 'campaignId', key: CRITERION },
  ad_group_criterion: { noun: 'criterion', parent: 'adGroupId', key: CRITERION },
  negative_list: { noun: 'negative keyword list', key: ['name'] },
  list_keyword: { noun: 'negative keyword', parent: 'listId', key: ['keyword', 'matchType'] },
  campaign_list: { noun: 'use of a negative keyword list', parent: 'campaignId', key: ['listId'] },
  campaign_asset: { noun: 'asset', parent: 'campaignId', key: LINK },
  ad_group_asset: { noun: 'asset', parent: 'adGroupId', key: LINK },
  asset_group_asset: { noun: 'asset', parent: 'assetGroupId', key: LINK },
  signal: { noun: 'signal', parent: 'assetGroupId', key: ['searchTheme', 'audienceId'] },
  asset: { noun: 'asset', key: ['youtubeId'] },
};

/** The kinds that have a status and deliver. They are created paused, and once removed are gone for good. */
export const isEntityKind = (kind: PartKind): kind is 'campaign' | 'ad_group' | 'asset_group' | 'ad' =>
  kind === 'campaign' || kind === 'ad_group' || kind === 'asset_group' || kind === 'ad';

/** The ids of the other kinds are made from their parents'. */
export const hasOwnId = (kind: PartKind): boolean => isEntityKind(kind) || kind === 'negative_list' || kind === 'asset';

export const REFERENCES = ['campaignId', 'adGroupId', 'assetGroupId', 'listId', 'assetId', ...ASSET_LISTS] as const;

/** The ids of the other parts that the values name. */
export const referencesIn = (values: Values): string[] =>
  REFERENCES.filter((name) => values[name]).flatMap((name) => values[name] ?? []);

export const isLinkKind = (kind: PartKind): boolean => KINDS[kind].key === LINK;

export const valueNames = (values: Values): ValueName[] =>
  (Object.keys(values) as ValueName[]).filter((name) => values[name] !== undefined);

export const pickValues = (values: Values, names: readonly ValueName[]): Values =>
  Object.fromEntries(names.map((name) => [name, values[name] ?? null]));

/** Google leaves out what is false or empty, keeps lists in an order of its own, and ignores a keyword's case. */
function comparable(name: ValueName, value: Values[ValueName]): string {
  if (!Array.isArray(value)) return name === 'keyword' ? String(value || '').toLowerCase() : String(value || '');
  const items = value.map((item) => (typeof item === 'string' ? item : `${item.text}\t${item.pin ?? ''}`));
  return items.sort().join('\n');
}

/** The values of `wanted` that `found` does not match. */
export const unlikeValues = (wanted: Values, found: Values): ValueName[] =>
  valueNames(wanted).filter((name) => comparable(name, wanted[name]) !== comparable(name, found[name]));

/** The same for two parts of which an account should hold only one. */
export function identityOf(kind: PartKind, values: Values, byAssetId = false): string {
  const { parent, key } = KINDS[kind];
  const names: ValueName[] = byAssetId ? ['role', 'assetId'] : key;
  return JSON.stringify([kind, parent && values[parent], ...names.map((name) => comparable(name, values[name]))]);
}

/** As Google writes it: `[exact]`, `"phrase"` or broad. */
export const writtenKeyword = ({ keyword, matchType }: Values): string =>
  matchType === 'exact' ? `[${keyword}]` : matchType === 'phrase' ? `"${keyword}"` : String(keyword);

export function parseKeyword(written: string): { keyword: string; matchType: MatchType } {
  const [, exact, phrase, broad] = /^(?:\[(.*)\]|"(.*)"|(.*))$/s.exec(written.trim()) ?? [];
  const keyword = (exact ?? phrase ?? broad ?? '').trim().replace(/\s+/g, ' ');
  return { keyword, matchType: exact !== undefined ? 'exact' : phrase !== undefined ? 'phrase' : 'broad' };
}
