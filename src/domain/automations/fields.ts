import { RESULT_NOUNS } from '../reporting/figures.js';
import { RULES } from '../reporting/findings/review.js';
import { FAMILIES, SEVERITIES } from '../reporting/findings/rule.js';

/** A list is a text that takes one of those values. Money is in major units: it is compared, and never written. */
export type FieldKind = 'money' | 'number' | 'percent' | 'text' | readonly string[];

/** What conditions can ask of each source's rows. */
export const FIELDS = {
  ad_metrics: {
    spend: 'money',
    settledSpend: 'money',
    results: 'number',
    costPerResult: 'money',
    benchmarkCost: 'money',
    revenue: 'money',
    roas: 'number',
    conversions: 'number',
    purchases: 'number',
    leads: 'number',
    impressions: 'number',
    clicks: 'number',
    ctr: 'percent',
    cpc: 'money',
    cpm: 'money',
    dailyBudget: 'money',
    budgetUsedPercent: 'percent',
    spendChangePercent: 'percent',
    resultsChangePercent: 'percent',
    resultKind: Object.keys(RESULT_NOUNS),
    name: 'text',
    campaignName: 'text',
  },
  findings: {
    rule: [...RULES.keys()],
    family: FAMILIES,
    severity: SEVERITIES,
    level: ['campaign', 'ad_group', 'ad'],
    name: 'text',
    campaignName: 'text',
  },
  pacing: {
    pace: ['over', 'on_track', 'under'],
    againstTarget: ['meeting', 'missing', 'not_enough_data'],
    spend: 'money',
    projectedSpend: 'money',
    monthlyBudget: 'money',
    dailyToBudget: 'money',
    cpa: 'money',
    roas: 'number',
    name: 'text',
  },
  signals: {
    status: ['healthy', 'warning', 'critical', 'waiting'],
    eventsLast24h: 'number',
    failedDeliveries: 'number',
    pendingDeliveries: 'number',
    acceptancePercent: 'percent',
  },
  store: {
    orders: 'number',
    grossRevenue: 'money',
    refunded: 'money',
    netRevenue: 'money',
    averageOrder: 'money',
    netRevenueChangePercent: 'percent',
    name: 'text',
  },
  search_terms: {
    spend: 'money',
    clicks: 'number',
    conversions: 'number',
    name: 'text',
    campaignName: 'text',
  },
} as const satisfies Record<string, Record<string, FieldKind>>;

export type SourceType = keyof typeof FIELDS;
export type FieldOf<Type extends SourceType> = keyof (typeof FIELDS)[Type];

export const kindOf = (type: SourceType, field: string): FieldKind | undefined =>
  Object.hasOwn(FIELDS[type], field) ? (FIELDS[type] as Record<string, FieldKind>)[field] : undefined;

export const isNumeric = (kind: FieldKind | undefined): boolean =>
  kind === 'money' || kind === 'number' || kind === 'percent';

const LABELS: Record<string, string> = {
  roas: 'ROAS',
  ctr: 'CTR',
  cpc: 'CPC',
  cpm: 'CPM',
  cpa: 'CPA',
  eventsLast24h: 'events in 24 hours',
  dailyToBudget: 'daily spend to end on budget',
};

export const labelOf = (field: string): string =>
  LABELS[field] ?? field.replace(/Percent$/, '').replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
