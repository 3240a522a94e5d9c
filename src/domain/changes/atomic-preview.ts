import { biddingName } from '../campaigns/google-ads/bidding.js';
import { assetUses } from '../campaigns/google-ads/media.js';
import {
  ASSET_LISTS,
  isEntityKind,
  KINDS,
  type PartKind,
  type ValueName,
  type Values,
  writtenKeyword,
} from '../campaigns/google-ads/parts.js';
import { groupBy, unique } from '../collections.js';
import { formatMoney } from '../money.js';
import { capitalised } from '../text.js';
import { type Change, valuesOf } from './atomic.js';

/** The names of what changes give by id, under keys such as `placeId:2840` or `assetId:7`. */
export type Names = Record<string, string>;

export interface PreviewLine {
  label: string;
  /** Without it, `after` is new. */
  before?: string[];
  /** Without it, `before` is removed. */
  after?: string[];
}

export interface PreviewSection {
  owner: string;
  lines: PreviewLine[];
  /** The images and videos that it starts to use. */
  assetIds: string[];
}

/** In the order in which people read them. */
const LABELS: Partial<Record<ValueName, string>> = {
  name: 'Name',
  status: 'Status',
  channel: 'Campaign type',
  format: 'Format',
  dailyBudget: 'Daily budget',
  lifetimeBudget: 'Total budget',
  bidStrategy: 'Bid strategy',
  targetCpa: 'Target CPA',
  targetRoas: 'Target ROAS',
  portfolioId: 'Portfolio strategy',
  maxCpc: 'Highest CPC',
  sharePlace: 'Target place on the page',
  shareMicros: 'Target impression share',
  bid: 'Bid',
  bidModifier: 'Bid multiplier',
  startsAt: 'Start',
  endsAt: 'End',
  googleSearch: 'Google Search',
  searchPartners: 'Search partners',
  displayNetwork: 'Display Network',
  placeMatch: 'People matched to locations by',
  restrictions: 'Targeting settings',
  euPoliticalAds: 'Declared to have EU political ads',
  brandGuidelines: 'Brand guidelines',
  targetsByGroup: 'Targets by ad group',
  headlines: 'Headlines',
  longHeadlines: 'Long headlines',
  descriptions: 'Descriptions',
  businessName: 'Business name',
  callToAction: 'Call to action',
  finalUrls: 'Final URL',
  mobileUrls: 'Mobile URL',
  path1: 'Path 1',
  path2: 'Path 2',
  finalUrlSuffix: 'Final URL suffix',
  trackingTemplate: 'Tracking template',
  urlParameters: 'Custom URL parameters',
  landscapeImages: 'Landscape images',
  squareImages: 'Square images',
  portraitImages: 'Portrait images',
  logos: 'Logos',
  wideLogos: 'Wide logos',
  videos: 'Videos',
};

const AMOUNTS: ValueName[] = ['dailyBudget', 'lifetimeBudget', 'targetCpa', 'maxCpc', 'bid'];
const ENUMS: ValueName[] = ['channel', 'format', 'bidStrategy', 'placeMatch', 'sharePlace'];
const EXTRAS: ValueName[] = [
  'bid',
  'bidModifier',
  'finalUrls',
  'mobileUrls',
  'finalUrlSuffix',
  'trackingTemplate',
  'urlParameters',
];
const TARGETS = {
  placeId: 'locations',
  languageId: 'languages',
  userListId: 'audiences',
  interestId: 'interests',
  audienceId: 'audiences',
} as const;

const inWords = (name: string) => biddingName(name).replaceAll('_', ' ');

export const labelOf = (name: ValueName): string => LABELS[name] ?? name;

/** Writes values as a person reads them. */
export class Wording {
  constructor(
    private readonly currency: string,
    private readonly names: Names = {},
  ) {}

  value(name: ValueName, values: Values): string[] {
    const value = values[name];
    if (value === null || value === undefined) return [];
    if (typeof value === 'boolean') return [value ? 'yes' : 'no'];
    if (AMOUNTS.includes(name)) return [formatMoney(String(value), this.currency)];
    if (name === 'shareMicros') return [`${Number(value) / 10_000}%`];
    return [value].flat().map((item) => {
      if (typeof item === 'object') return item.pin ? `${item.text} (pinned as ${inWords(item.pin)})` : item.text;
      if (ASSET_LISTS.some((list) => list === name)) return this.named('assetId', String(item));
      return ENUMS.includes(name) ? inWords(String(item)) : String(item);
    });
  }

  /** A criterion, a link or a signal: the list that it belongs to, and its entry there. */
  item(kind: PartKind, values: Values): { list: string; entry: string } {
    const { negative, role, text, youtubeId, assetId, listId, searchTheme } = values;
    const extras = EXTRAS.flatMap((name) =>
      this.value(name, values).map((value) => (name === 'bidModifier' ? `bids times ${value}` : value)),
    ).concat(values.status === 'paused' ? 'paused' : []);
    const item = (list: string, entry: string) => ({
      list: capitalised(list),
      entry: extras.length > 0 ? `${entry} (${extras.join(', ')})` : entry,
    });
    if (values.keyword)
      return item(negative || kind === 'list_keyword' ? 'negative keywords' : 'keywords', writtenKeyword(values));
    if (kind === 'campaign_list')
      return item('negative keyword lists', values.name ?? this.named('listId', listId ?? ''));
    if (values.detail) return item(negative ? 'other exclusions' : 'other targeting', inWords(values.detail));
    if (searchTheme) return item('search themes', searchTheme);
    for (const [name, list] of Object.entries(TARGETS) as [keyof typeof TARGETS, string][]) {
      const id = values[name];
      if (id) return item(`${negative ? 'excluded ' : ''}${list}`, this.named(name, id));
    }
    const details = [values.description1, values.description2, ...(values.snippetValues ?? [])].filter(Boolean);
    const content =
      text ?? (youtubeId ? `youtu.be/${youtubeId}` : (values.name ?? this.named('assetId', assetId ?? '')));
    return item(`${inWords(role ?? 'asset')}s`, details.length > 0 ? `${content}: ${details.join(', ')}` : content);
  }

  /** What a change is about, for a sentence. */
  subject(change: Change): string {
    const { kind, owner } = change;
    if (isWhole(kind)) return owner;
    return `${owner}: ${this.item(kind, valuesOf(change)).entry}`;
  }

  private named(name: ValueName, id: string): string {
    return this.names[`${name}:${id}`] ?? id;
  }
}

const isWhole = (kind: PartKind) => isEntityKind(kind) || kind === 'negative_list';

function linesOf(change: Change, wording: Wording): PreviewLine[] {
  const { action, kind } = change;
  if (action === 'check' || kind === 'asset') return [];
  if (action === 'remove' && isWhole(kind))
    return [{ label: 'Removed for good', before: [`The ${KINDS[kind].noun}, with all that it holds`] }];
  if (action !== 'update' && !isWhole(kind)) {
    const { list, entry } = wording.item(kind, action === 'create' ? change.set : change.expect);
    return [action === 'create' ? { label: list, after: [entry] } : { label: `${list} removed`, before: [entry] }];
  }
  if (action === 'remove') return [];
  const of = action === 'update' && change.expect.keyword ? ` of ${writtenKeyword(change.expect)}` : '';
  return (Object.keys(LABELS) as ValueName[]).flatMap((name): PreviewLine[] => {
    const [label, after] = [labelOf(name) + of, wording.value(name, change.set)];
    if (action === 'create') return after.length > 0 ? [{ label, after }] : [];
    return name in change.set ? [{ label, before: wording.value(name, change.expect), after }] : [];
  });
}

/** Every change, field by field, under its owner. What is added to one list, or removed from it, makes one line. */
export function previewOf(step: { changes: Change[]; names?: Names }, currency: string): PreviewSection[] {
  const wording = new Wording(currency, step.names);
  const merged = (lines: PreviewLine[]): PreviewLine[] =>
    [...groupBy(lines, (line) => (line.before && line.after ? line : line.label)).values()].map((same) => ({
      label: same[0]?.label ?? '',
      ...(same[0]?.before && { before: same.flatMap(({ before = [] }) => before) }),
      ...(same[0]?.after && { after: same.flatMap(({ after = [] }) => after) }),
    }));
  return [...groupBy(step.changes, ({ owner }) => owner)]
    .map(([owner, changes]) => ({
      owner,
      lines: merged(changes.flatMap((change) => linesOf(change, wording))),
      assetIds: unique(assetUses(changes).map(({ assetId }) => assetId)),
    }))
    .filter(({ lines }) => lines.length > 0);
}
