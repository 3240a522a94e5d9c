import type { Platform } from '../../access/account.js';
import type { Entity, EntityLevel } from '../../campaigns/entity.js';
import type { PlatformEdit } from '../../changes/platform-edit.js';
import type { Day, Period } from '../../days.js';
import type { ResultKind } from '../figures.js';
import type { Client } from '../targets.js';
import type { StandardSettings } from './standard.js';
import type { Windows } from './windows.js';

/** What the rules read of one account. Money is in major units here: it is compared, and never written. */

export type MirroredEntity = Entity & { type: EntityLevel };

export interface Slice extends Record<ResultKind, number> {
  entityId: string;
  lastDay: Day;
  /** How many days have a row. */
  days: number;
  spend: number;
  revenue: number;
  clicks: number;
}

export interface AdSums extends Record<ResultKind, number> {
  entityId: string;
  campaignId: string | null;
  spend: number;
  weekImpressions: number | null;
  weekClicks: number | null;
  earlierImpressions: number | null;
  earlierClicks: number | null;
}

export interface Ad extends MirroredEntity {
  month: AdSums | undefined;
  frequency: number | null;
}

export interface AdGroup extends MirroredEntity {
  isRunning: boolean;
  /** Those that are switched on. */
  ads: Ad[];
  /** Only where it owns a budget. */
  slices: Slice[];
  frequency: number | null;
}

export interface Campaign extends MirroredEntity {
  /** Switched on, and within its dates. */
  isRunning: boolean;
  /** Those that run, and their ads. */
  adGroups: AdGroup[];
  ads: Ad[];
  idleAdGroups: AdGroup[];
  slices: Slice[];
  resultKind: ResultKind;
  /** False when it optimises for something else than `resultKind`, whose count then says nothing of it. */
  isMeasured: boolean;
  /** The month's results as its ads report them. */
  adResults: number;
}

export interface Context {
  platform: Platform;
  accountId: string;
  accountStatus: string;
  attribution: string;
  /** When the mirror was read. */
  at: Date;
  windows: Windows;
  /** Whether the mirror holds every day of the month. */
  isCovered: boolean;
  standard: StandardSettings;
  client: Client | undefined;
}

/** The edits that move money. */
export const WATCHED_FIELDS = ['dailyBudget', 'lifetimeBudget', 'bid', 'status'] as const;

export interface Snapshot extends Context {
  campaigns: Campaign[];
  /** Made on the platform in the last week, and not by us. Newest first. */
  outsideEdits: PlatformEdit[];
  /** Whose budget was changed in that week, by anyone. */
  rebudgetedIds: string[];
}

export interface Tally {
  days: number;
  spend: number;
  revenue: number;
  impressions: number;
  clicks: number;
  results: number;
}

/** With `days` at 0, nothing was reported, and the other figures are not measurements. */
export function tally(slices: Slice[], kind: ResultKind, { from, to }: Period): Tally {
  const total = { days: 0, spend: 0, revenue: 0, impressions: 0, clicks: 0, results: 0 };
  for (const slice of slices) {
    if (slice.lastDay < from || slice.lastDay > to) continue;
    total.days += slice.days;
    total.spend += slice.spend;
    total.revenue += slice.revenue;
    total.impressions += slice.impressions;
    total.clicks += slice.clicks;
    total.results += slice[kind];
  }
  return total;
}

export const tallyOf = (campaign: Campaign, period: Period): Tally =>
  tally(campaign.slices, campaign.resultKind, period);

export const isServing = ({ month, review }: Ad): boolean =>
  Boolean(month?.weekImpressions) && review !== 'disapproved';

/** Whether its results are events on a site or in a form, which tracking has to report. */
export const countsConversions = ({ isMeasured, resultKind }: Campaign): boolean =>
  isMeasured && resultKind !== 'linkClicks' && resultKind !== 'impressions';

/** Makes what is derived from a whole account once, however many campaigns ask for it. */
export function perSnapshot<T>(derive: (snapshot: Snapshot) => T): (snapshot: Snapshot) => T {
  const known = new WeakMap<Snapshot, T>();
  return (snapshot) => {
    if (!known.has(snapshot)) known.set(snapshot, derive(snapshot));
    return known.get(snapshot) as T;
  };
}
