import { addDays, type Day } from '../../domain/days.js';
import type { Entity } from './account.js';
import type { Weight } from './delivery.js';
import type { Metric } from './metrics.js';
import { type Data, valueAt } from './vocabulary/schema.js';

export const daysSinceMonday = (day: Day): number => (new Date(day).getUTCDay() + 6) % 7;

/** Segments that follow from the day. They alone can be filtered on without being selected. */
export const DATE_SEGMENTS: Record<string, (day: Day) => Day> = {
  date: (day) => day,
  week: (day) => addDays(day, -daysSinceMonday(day)),
  month: (day) => `${day.slice(0, 8)}01`,
};

export interface Split {
  type: string;
  /** The only metrics that can be selected with it. */
  families: Metric['family'][];
  weights(source: Entity, campaign: Data): Record<string, Weight>;
}

const NETWORKS: Record<string, Record<string, Weight>> = {
  DISPLAY: { CONTENT: [1, 1] },
  DEMAND_GEN: { YOUTUBE: [55, 0.9], DISCOVER: [35, 1.2], GMAIL: [10, 0.8] },
  PERFORMANCE_MAX: { SEARCH: [60, 1.3], CONTENT: [25, 0.5], YOUTUBE: [15, 0.6] },
};

export const categoryOf = (source: Entity): string =>
  source.performance?.orderValue ? 'PURCHASE' : 'SUBMIT_LEAD_FORM';

const RESULTS: Metric['family'][] = ['conversions', 'all_conversions'];

/** Segments that divide a day's delivery. */
export const SPLITS: Record<string, Split> = {
  device: {
    type: 'Device',
    families: ['traffic', 'share', 'reach', ...RESULTS],
    weights: () => ({ MOBILE: [62, 0.85], DESKTOP: [32, 1.35], TABLET: [6, 0.7] }),
  },
  ad_network_type: {
    type: 'AdNetworkType',
    families: ['traffic', 'share', ...RESULTS],
    weights: (_, campaign) =>
      NETWORKS[String(campaign.advertisingChannelType)] ?? {
        SEARCH: [88, 1],
        ...(valueAt(campaign, ['networkSettings', 'targetSearchNetwork']) ? { SEARCH_PARTNERS: [12, 0.6] } : {}),
      },
  },
  conversion_action_category: {
    type: 'ConversionActionCategory',
    families: RESULTS,
    weights: (source) => ({ [categoryOf(source)]: [1, 1] }),
  },
};

/** Segments that a row of some resources carries. Each has one value for a row, so they divide nothing. */
export const CARRIED_SEGMENTS = `keyword.ad_group_criterion keyword.info.text keyword.info.match_type:KeywordMatchType
  search_term_match_type:SearchTermMatchType`;
