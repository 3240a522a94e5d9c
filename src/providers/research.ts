import type { EntityLevel } from '../domain/campaigns/entity.js';
import type { Period } from '../domain/days.js';
import type { Figures, MetricLevel } from '../domain/reporting/figures.js';

export const BREAKDOWNS = ['day', 'device', 'placement', 'country', 'age', 'gender'] as const;
export const ATTRIBUTION_WINDOWS = ['1d_click', '7d_click', '28d_click', '1d_view', '1d_ev'] as const;
export const TARGETING_KINDS = ['custom-audience', 'interest', 'language', 'location'] as const;
export const LOCATION_TYPES = ['country', 'region', 'city', 'zip'] as const;

/** A report with more rows is refused: reading it would use up the account's quota. */
export const MOST_REPORT_ROWS = 10_000;

/** The questions that go to a platform at the time of asking, and not to the mirror. */
export interface Research {
  /** Every row, with what is archived or removed. Throws a `Refusal` that names an option which the platform lacks. */
  report(query: ReportQuery): Promise<ReportRow[]>;
  /** Throws a `Refusal` if this kind needs a query and has none. */
  findTargeting(kind: (typeof TARGETING_KINDS)[number], query: string | undefined): Promise<TargetingOption[]>;
  /** Only where the platform has such a service. Null when it gives no estimate. */
  estimateAudience?(audience: Audience): Promise<{ least: number; most: number } | null>;
  /** Only where places and languages are targeted by ids that have to be looked up. */
  findConstants?: Constants;
}

export interface Named {
  id: string;
  name: string;
}

/** Each map is by what was asked for, a code or an id, and leaves out what the platform does not know. */
export type Constants = (wanted: {
  places?: string[];
  languages?: string[];
}) => Promise<Record<'places' | 'languages', Map<string, Named>>>;

export interface ReportQuery {
  level: MetricLevel;
  period: Period;
  /** At the level of the account, these narrow its one total. */
  campaignIds?: string[];
  /** Of the report's own level or one above it. At the level of the account, of any. */
  entities?: { level: EntityLevel; ids: string[] };
  breakdown?: (typeof BREAKDOWNS)[number];
  /** Counts conversions within these, instead of by the account's own settings. */
  attributionWindows?: (typeof ATTRIBUTION_WINDOWS)[number][];
  /** Asks for `removed` on the rows, which may cost a call. */
  markRemoved?: boolean;
}

/** One entity over the whole period, or one segment of it. What did not deliver has no row. */
export interface ReportRow extends Figures {
  entityId: string;
  name: string;
  campaignId: string | null;
  adGroupId: string | null;
  /** Of its campaign, in the words of `Fields.objective`. */
  objective: string | null;
  segment: string | null;
  reach: number | null;
  frequency: number | null;
  /** Archived, deleted or removed by now. */
  removed?: boolean;
  /** The action types that were counted, where the platform reports one event under several. */
  countedAs?: { purchases?: string; leads?: string };
}

export interface TargetingOption {
  id: string;
  name: string;
  /** Such as `country`, `city` or `lookalike`. */
  type?: string;
  /** What tells it from others of the same name. */
  detail?: string;
  size?: number;
}

export interface Audience {
  ageMin: number;
  ageMax: number;
  countries: string[];
  genders: (1 | 2)[];
  interestIds: string[];
  locations: { id: string; type: (typeof LOCATION_TYPES)[number] }[];
  languageIds: string[];
  customAudienceIds: string[];
}
