import type { Platform } from '../access/account.js';
import { unique } from '../collections.js';
import type { Amounts } from './conditions.js';
import type { DefinitionInput } from './definition.js';
import { unitOf } from './reading.js';

export interface Template {
  name: string;
  description: string;
  /** Set when it makes sense on one platform only. */
  platform?: Platform;
  schedule: Omit<DefinitionInput['schedule'], 'timeZone'>;
  /** `about` gives a round amount of a size in dollars, in each of the accounts' currencies. */
  sources(about: (dollars: number) => Amounts): DefinitionInput['sources'];
  steps: DefinitionInput['steps'];
}

export const roundAmounts = (currencies: string[]) => (dollars: number) =>
  Object.fromEntries(
    unique(currencies.length > 0 ? currencies : ['USD']).map((currency) => [
      currency,
      Number((dollars * unitOf(currency)).toPrecision(2)),
    ]),
  );

const WEEK_HOURS = 7 * 24;

export const TEMPLATES: Record<string, Template> = {
  daily_digest: {
    name: 'Daily digest',
    description:
      "Each morning: yesterday's spend, results and ROAS for every account, and the critical and high findings.",
    schedule: { at: ['08:00'] },
    sources: () => [
      { id: 'accounts', type: 'ad_metrics', level: 'account', days: 1 },
      {
        id: 'needs_attention',
        type: 'findings',
        conditions: [{ field: 'severity', op: 'in', value: ['high', 'critical'] }],
      },
    ],
    steps: [{ type: 'message', always: true }],
  },
  stop_loss: {
    name: 'Stop loss',
    description:
      'Proposes pausing ads that have had no result for 14 days and have spent three times the usual cost of one. Spend whose conversions may still arrive does not count.',
    schedule: { at: ['09:00'] },
    sources: (about) => [
      {
        id: 'ads_without_results',
        type: 'ad_metrics',
        level: 'ad',
        days: 14,
        includeToday: true,
        conditions: [
          { field: 'results', op: '=', value: 0 },
          { field: 'settledSpend', op: '>=', value: about(30) },
          { field: 'settledSpend', op: '>=', value: 3, times: 'benchmarkCost' },
        ],
      },
    ],
    steps: [
      { type: 'propose', source: 'ads_without_results', change: 'pause' },
      { type: 'message', cooldownHours: WEEK_HOURS },
    ],
  },
  scale_winners: {
    name: 'Scale winners',
    description:
      'Proposes 20% more for budgets that are being used up at a cost per result well under the target, or under the rest of the account. Three days between steps.',
    schedule: { at: ['09:00'] },
    sources: () => [
      {
        id: 'winners',
        type: 'ad_metrics',
        level: 'budget',
        days: 7,
        conditions: [
          { field: 'resultKind', op: 'in', value: ['purchases', 'leads', 'conversions'] },
          { field: 'results', op: '>=', value: 15 },
          { field: 'budgetUsedPercent', op: '>=', value: 90 },
          { field: 'costPerResult', op: '<=', value: 0.8, times: 'benchmarkCost' },
        ],
      },
    ],
    steps: [
      { type: 'propose', source: 'winners', change: 'budget', percent: 20, maxChanges: 5, cooldownHours: 72 },
      { type: 'message', cooldownHours: WEEK_HOURS },
    ],
  },
  pacing_alert: {
    name: 'Pacing alert',
    description:
      'Tells of clients whose month is heading over budget or well under it. Set monthly budgets with accounts_targets.',
    schedule: { at: ['09:00'] },
    sources: () => [
      { id: 'off_pace', type: 'pacing', conditions: [{ field: 'pace', op: 'in', value: ['over', 'under'] }] },
    ],
    steps: [{ type: 'message', cooldownHours: 72 }],
  },
  creative_fatigue: {
    name: 'Creative fatigue',
    description: 'Each Monday: ads that are wearing out, and ad sets that reach the same people too often.',
    schedule: { at: ['09:00'], days: ['mon'] },
    sources: () => [
      {
        id: 'tired_ads',
        type: 'findings',
        conditions: [{ field: 'rule', op: 'in', value: ['worn_out_ad', 'falling_click_rate', 'high_frequency'] }],
      },
    ],
    steps: [{ type: 'message', cooldownHours: WEEK_HOURS }],
  },
  rejected_ads: {
    name: 'Rejected ads',
    description: 'Checks every hour for rejected ads and blocked accounts, and tells of each once a week.',
    schedule: { everyHours: 1 },
    sources: () => [
      {
        id: 'rejected',
        type: 'findings',
        conditions: [{ field: 'rule', op: 'in', value: ['rejected_ad', 'account_blocked'] }],
      },
    ],
    steps: [{ type: 'message', cooldownHours: WEEK_HOURS }],
  },
  signal_health: {
    name: 'Signal health',
    description:
      'Checks every hour that the Signal delivers events, and that no campaign has stopped recording conversions.',
    platform: 'meta',
    schedule: { everyHours: 1 },
    sources: () => [
      { id: 'signal', type: 'signals', conditions: [{ field: 'status', op: 'in', value: ['warning', 'critical'] }] },
      { id: 'tracking', type: 'findings', conditions: [{ field: 'rule', op: '=', value: 'conversions_stopped' }] },
    ],
    steps: [{ type: 'message' }],
  },
  wasted_search_terms: {
    name: 'Wasted search terms',
    description: 'Each Monday: proposes exact negative keywords for Google search terms that spend without converting.',
    platform: 'google_ads',
    schedule: { at: ['09:00'], days: ['mon'] },
    sources: (about) => [
      {
        id: 'wasted_terms',
        type: 'search_terms',
        days: 30,
        conditions: [{ field: 'spend', op: '>=', value: about(10) }],
      },
    ],
    steps: [
      {
        type: 'propose',
        source: 'wasted_terms',
        change: 'negative_keyword',
        maxChanges: 20,
        cooldownHours: 4 * WEEK_HOURS,
      },
      { type: 'message', cooldownHours: 4 * WEEK_HOURS },
    ],
  },
};
