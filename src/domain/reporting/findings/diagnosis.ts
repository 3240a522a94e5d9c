import { type Day, lengthOf, type Period } from '../../days.js';
import { Refusal } from '../../refusal.js';
import { rounded } from '../figures.js';
import { type Rate, ratioInterval } from '../intervals.js';
import { HISTORY_DAYS } from '../sync-parts.js';
import type { Tally } from './snapshot.js';

/** A smaller move explains little, however sure it is. Prices have no law of chance, so CPM has only this test. */
const NOTABLE_PERCENT = 10;

export function checkPeriods(before: Period, after: Period, today: Day): void {
  const refuse = (message: string) => new Refusal('invalid_period', message);
  for (const [name, period] of Object.entries({ before, after })) {
    if (period.from > period.to) throw refuse(`${name}: from, ${period.from}, is after to, ${period.to}. Swap them.`);
    if (period.to >= today)
      throw refuse(`${name}.to: it is ${today} in the account's time zone. End on an earlier day.`);
    if (lengthOf(period) > HISTORY_DAYS)
      throw refuse(`${name}: that is ${lengthOf(period)} days. Ask for at most ${HISTORY_DAYS}.`);
  }
  if (lengthOf(before) !== lengthOf(after))
    throw refuse(
      `after: it has ${lengthOf(after)} days and before has ${lengthOf(before)}. Give periods of equal length.`,
    );
  if (before.to >= after.from)
    throw refuse(`after.from: the periods overlap or are swapped. Start after on a day later than ${before.to}.`);
}

export interface Side {
  period: Period;
  /** The days of it that are not synced. */
  gaps: Period[];
  /** Null when the platform reported no row. */
  tally: Tally | null;
}

export type Metric =
  | 'spend'
  | 'impressions'
  | 'clicks'
  | 'results'
  | 'revenue'
  | 'cpm'
  | 'ctrPercent'
  | 'cpc'
  | 'conversionRatePercent'
  | 'costPerResult'
  | 'roas';

export interface Change {
  metric: Metric;
  before: number | null;
  after: number | null;
  changePercent: number | null;
  /** The 95% interval of `changePercent`, for the rates of chance events. */
  lowPercent?: number | null;
  highPercent?: number | null;
  beyondChance?: boolean;
}

const percentChange = (multiple: number) => (Number.isFinite(multiple) ? Math.round((multiple - 1) * 1000) / 10 : null);

/** Each rate as what is divided, by what, and its scale. A cost divides the other way round from the events in it. */
const RATES: [Metric, top: keyof Tally, bottom: keyof Tally, scale: number, events?: 'top' | 'bottom'][] = [
  ['cpm', 'spend', 'impressions', 1000],
  ['ctrPercent', 'clicks', 'impressions', 100, 'top'],
  ['cpc', 'spend', 'clicks', 1, 'bottom'],
  ['conversionRatePercent', 'results', 'clicks', 100, 'top'],
  ['costPerResult', 'spend', 'results', 1, 'bottom'],
  ['roas', 'revenue', 'spend', 1],
];

export const hasEveryDay = ({ period, tally }: Side): boolean => tally?.days === lengthOf(period);

/** Rates are compared when both periods are synced, and totals only when both also have a row for every day. */
export function changesBetween(before: Side, after: Side): Change[] {
  const isSynced = before.gaps.length + after.gaps.length === 0;
  function changeOf(metric: Metric, measure: (tally: Tally) => number, isComparable: boolean): Change {
    const [was, is] = [before, after].map(({ tally }) => (tally ? measure(tally) : Number.NaN)) as [number, number];
    const shown = (value: number) => (Number.isFinite(value) ? rounded(value) : null);
    return {
      metric,
      before: shown(was),
      after: shown(is),
      changePercent: isComparable && Number.isFinite(was) ? percentChange(is / was) : null,
    };
  }
  const totals = (['spend', 'impressions', 'clicks', 'results', 'revenue'] as const).map((key) =>
    changeOf(key, (tally) => tally[key], isSynced && hasEveryDay(before) && hasEveryDay(after)),
  );
  const rates = RATES.map(([metric, top, bottom, scale, events]): Change => {
    const change = changeOf(metric, (tally) => (scale * tally[top]) / tally[bottom], isSynced);
    if (!events || !isSynced || !before.tally || !after.tally) return change;
    const rateOf = (tally: Tally): Rate =>
      events === 'top'
        ? { count: tally[top], exposure: tally[bottom] }
        : { count: tally[bottom], exposure: tally[top] };
    const [was, is] = [rateOf(before.tally), rateOf(after.tally)];
    const multiple = events === 'top' ? ratioInterval(is, was) : ratioInterval(was, is);
    if (!multiple) return change;
    return {
      ...change,
      lowPercent: percentChange(multiple.low),
      highPercent: percentChange(multiple.high),
      beyondChance: multiple.low > 1 || multiple.high < 1,
    };
  });
  return [...totals, ...rates];
}

/** Cost per result is CPM over click rate over conversion rate. These are the factors that really moved, largest first. */
export function driversAmong(changes: Change[]): Change[] {
  const size = ({ changePercent }: Change) =>
    changePercent === null ? Number.MAX_VALUE : Math.abs(Math.log(Math.max(1e-9, 1 + changePercent / 100)));
  const hasMoved = (change: Change) =>
    change.metric === 'cpm'
      ? Math.abs(change.changePercent ?? 0) >= NOTABLE_PERCENT
      : change.beyondChance && Math.abs(change.changePercent ?? 100) >= NOTABLE_PERCENT;
  return changes
    .filter((change) => ['cpm', 'ctrPercent', 'conversionRatePercent'].includes(change.metric) && hasMoved(change))
    .sort((a, b) => size(b) - size(a));
}
