import { z } from 'zod';
import { groupBy, present, sumOf, unique } from '../../domain/collections.js';
import { fromMajor, sum } from '../../domain/money.js';
import type { DailyMetrics, Figures, MetricLevel } from '../../domain/reporting/figures.js';
import type { ReportingFacts } from '../platform.js';
import { count, digits, text } from './rows.js';

export const googleReporting: ReportingFacts = {
  restatementDays: 30,
  conversionLagDays: 3,
  attribution: "Google's Conversions column: the primary actions, each by its own window and model, dated by the click",
  events: {
    purchase: ['purchase'],
    lead: ['lead'],
    complete_registration: ['signup'],
    initiate_checkout: ['begin_checkout'],
    add_to_cart: ['add_to_cart'],
    app_install: ['download'],
  },
};

/** Qualified and converted leads are left out: they are later stages of leads that these have counted. */
const LEADS = /^(submit_lead_form|phone_call_lead|message_lead|imported_lead|book_appointment|request_quote|contact)$/;

const CONVERSIONS = ['metrics.conversions', 'metrics.conversions_value'];
export const TOTALS = ['metrics.cost_micros', 'metrics.impressions', 'metrics.clicks', ...CONVERSIONS];
/** Google refuses to split cost or clicks by category, so this is always a query of its own. */
export const BY_CATEGORY = ['segments.conversion_action_category', ...CONVERSIONS];

export interface Source {
  from: string;
  /** The entity's id last, after those of its parents. */
  ids: string[];
}

export const SOURCES: Record<MetricLevel, Source[]> = {
  account: [{ from: 'customer', ids: ['customer.id'] }],
  campaign: [{ from: 'campaign', ids: ['campaign.id'] }],
  ad_group: [
    { from: 'ad_group', ids: ['campaign.id', 'ad_group.id'] },
    { from: 'asset_group', ids: ['campaign.id', 'asset_group.id'] },
  ],
  ad: [{ from: 'ad_group_ad', ids: ['campaign.id', 'ad_group.id', 'ad_group_ad.ad.id'] }],
};

const named = z.object({ id: text, name: text, status: text });
const kind = z.object({ type: text }).optional();

/** Whatever a query of figures may select. */
export const figuresRow = z.object({
  campaign: named.extend({ biddingStrategyType: text }).optional(),
  adGroup: named.optional(),
  assetGroup: named.optional(),
  adGroupAd: z
    .object({
      status: text,
      ad: named.extend({
        responsiveSearchAd: z.object({ headlines: z.array(z.object({ text })).optional() }).optional(),
      }),
    })
    .optional(),
  adGroupCriterion: z.object({ ageRange: kind, gender: kind }).optional(),
  geographicView: z.object({ countryCriterionId: text }).optional(),
  segments: z.object({ date: text, device: text, adNetworkType: text, conversionActionCategory: text }).prefault({}),
  metrics: z
    .object({
      costMicros: digits.default('0'),
      impressions: count,
      clicks: count,
      conversions: count,
      conversionsValue: count,
    })
    .prefault({}),
});
export type FiguresRow = z.infer<typeof figuresRow>;

const groupIdOf = (row: FiguresRow) => (row.adGroup ?? row.assetGroup)?.id;

export function entityIdOf(row: FiguresRow, level: MetricLevel, accountId: string): string {
  const ids = { account: accountId, campaign: row.campaign?.id, ad_group: groupIdOf(row), ad: row.adGroupAd?.ad.id };
  return present(ids[level], `id in a row of ${level} figures`);
}

/** An ad that delivered under several parents is given none of them. */
export function parentsOf(rows: FiguresRow[], level: MetricLevel) {
  const only = (idIn: (row: FiguresRow) => string | undefined) => {
    const [id = null, ...others] = unique(rows.map(idIn));
    return others.length > 0 ? null : id;
  };
  return {
    campaignId: level === 'account' ? null : only((row) => row.campaign?.id),
    adGroupId: level === 'ad_group' || level === 'ad' ? only(groupIdOf) : null,
  };
}

const total = (rows: FiguresRow[], metric: 'impressions' | 'clicks' | 'conversions' | 'conversionsValue') =>
  sumOf(rows, ({ metrics }) => metrics[metric]);

const conversionsIn = (rows: FiguresRow[]): DailyMetrics['actions'][string] => [
  Math.round(total(rows, 'conversions') * 1e6) / 1e6,
  String(fromMajor(total(rows, 'conversionsValue'))),
];

/** Adds up one entity's rows of `TOTALS`, and its rows of `BY_CATEGORY`. */
export function figuresOf(
  totals: FiguresRow[],
  byCategory: FiguresRow[] = [],
): Figures & Pick<DailyMetrics, 'actions'> {
  const categoryOf = ({ segments }: FiguresRow) => segments.conversionActionCategory?.toLowerCase() ?? 'unknown';
  const converting = byCategory.filter(({ metrics }) => metrics.conversions || metrics.conversionsValue);
  const categories = groupBy(converting, categoryOf);
  const leads = converting.filter((row) => LEADS.test(categoryOf(row)));
  if (leads.length > 0) categories.set('lead', leads);
  const actions = Object.fromEntries([...categories].map(([category, rows]) => [category, conversionsIn(rows)]));
  const [conversions, revenue] = conversionsIn(totals);
  const clicks = total(totals, 'clicks');
  return {
    spend: String(sum(totals.map(({ metrics }) => BigInt(metrics.costMicros)))),
    impressions: total(totals, 'impressions'),
    clicks,
    linkClicks: clicks,
    conversions,
    revenue,
    purchases: actions.purchase?.[0] ?? 0,
    leads: actions.lead?.[0] ?? 0,
    actions,
  };
}

/** Google lists an entity that did not deliver with zeros, unless the query has a segment. */
export const delivered = ({ metrics }: FiguresRow): boolean =>
  Object.values(metrics).some((value) => Number(value) !== 0);
