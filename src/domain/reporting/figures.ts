import type { EntityLevel } from '../campaigns/entity.js';
import { sumOf } from '../collections.js';
import type { Day } from '../days.js';
import { type MicrosText, sum, toMajor } from '../money.js';

export type MetricLevel = 'account' | EntityLevel;

/** Figures that can be added up over days. Each conversion is counted once, whatever names the platform gives it. */
export interface Figures {
  spend: MicrosText;
  impressions: number;
  clicks: number;
  linkClicks: number;
  /** What a CPA divides by: Google's own Conversions column, and on Meta the purchases. */
  conversions: number;
  purchases: number;
  revenue: MicrosText;
  leads: number;
}

export interface DailyMetrics extends Figures {
  entityId: string;
  campaignId: string | null;
  adGroupId: string | null;
  day: Day;
  /** Count and value for each of the platform's action types. They overlap, so never add two of them. */
  actions: Record<string, [count: number, value: MicrosText]>;
}

export type ResultKind = 'conversions' | 'purchases' | 'leads' | 'linkClicks' | 'impressions';

const RESULT_OF_OBJECTIVE: Record<string, ResultKind> = {
  conversions: 'conversions',
  sales: 'purchases',
  leads: 'leads',
  awareness: 'impressions',
};

export const resultKindOf = (objective: string | null | undefined): ResultKind =>
  RESULT_OF_OBJECTIVE[objective ?? ''] ?? 'linkClicks';

export const RESULT_NOUNS: Record<ResultKind, string> = {
  conversions: 'conversions',
  purchases: 'purchases',
  leads: 'leads',
  linkClicks: 'link clicks',
  impressions: 'impressions',
};

/** Null where there is nothing to divide by: an unknown rate is not a zero. */
export function ratio(numerator: number, denominator: number): number | null {
  if (denominator === 0) return null;
  const value = numerator / denominator;
  return Number(Math.abs(value) < 0.1 ? value.toPrecision(2) : value.toFixed(2));
}

/** Two decimals, or three significant digits of a small number. */
export const rounded = (value: number): number => Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2));

/** Google credits fractions of a conversion, whose sums would otherwise show a float's noise. */
export const roundCount = (count: number): number => Math.round(count * 100) / 100;

/** Of rows in one currency. */
export function addUp(rows: Figures[]): Figures {
  const count = (key: Exclude<keyof Figures, 'spend' | 'revenue'>) => sumOf(rows, (row) => row[key]);
  const money = (key: 'spend' | 'revenue') => String(sum(rows.map((row) => BigInt(row[key]))));
  return {
    spend: money('spend'),
    revenue: money('revenue'),
    impressions: count('impressions'),
    clicks: count('clicks'),
    linkClicks: count('linkClicks'),
    conversions: count('conversions'),
    purchases: count('purchases'),
    leads: count('leads'),
  };
}

/** In major units, with the usual rates. */
export function presentFigures(figures: Figures) {
  const [spend, revenue] = [toMajor(figures.spend), toMajor(figures.revenue)];
  const { impressions, clicks, conversions, purchases, leads } = figures;
  return {
    spend,
    impressions,
    clicks,
    conversions: roundCount(conversions),
    purchases: roundCount(purchases),
    revenue,
    leads: roundCount(leads),
    cpa: ratio(spend, conversions),
    roas: ratio(revenue, spend),
  };
}
