import { sumOf } from '../collections.js';
import { addDays, type Day, daysBefore, type Period } from '../days.js';
import { type Interval, ratioInterval, Z_999 } from './intervals.js';

export interface Clicked {
  impressions: number;
  clicks: number;
}

/** Undefined without delivery. */
export const clickedOf = (impressions?: number | null, clicks?: number | null): Clicked | undefined =>
  impressions ? { impressions, clicks: clicks ?? 0 } : undefined;

export interface FatigueLimits {
  /** In each of the two periods. */
  minImpressions: number;
  clickRateDropPercent: number;
  /** Impressions for each person in a week, from which repetition can explain a fall. */
  fatigueFrequency: number;
}

export const DEFAULT_FATIGUE_LIMITS: FatigueLimits = {
  minImpressions: 1000,
  clickRateDropPercent: 25,
  fatigueFrequency: 2.5,
};

export interface Fatigue {
  /** `declining` is a fall that repetition is not known to explain: the frequency is low, or not reported. */
  verdict: 'fatigued' | 'declining' | 'steady' | 'not_enough_data';
  /** The recent click rate as a multiple of the earlier one, with its 99.9% interval. */
  change: Interval | null;
}

/** The seven whole days before `day`, and the same days of the week three weeks earlier. */
export const fatiguePeriods = (day: Day): { earlier: Period; recent: Period } => ({
  earlier: daysBefore(addDays(day, -21), 7),
  recent: daysBefore(day, 7),
});

type Weeks = Record<'earlier' | 'recent', Clicked>;

/**
 * Several ads as one, each with the same weight in both weeks (Mantel and Haenszel's). Plain sums would show a fall
 * whenever delivery moved to an audience that clicks less. The more the mix moved, the fewer impressions count.
 */
export function poolWeeks(ads: Weeks[]): Partial<Weeks> {
  if (ads.length <= 1) return ads[0] ?? {};
  const harmonic = (earlier: number, recent: number) => (earlier * recent) / (earlier + recent);
  const weightOf = ({ earlier, recent }: Weeks) => harmonic(earlier.impressions, recent.impressions);
  const shown = (week: keyof Weeks) => sumOf(ads, (ad) => ad[week].impressions);
  const weight = sumOf(ads, weightOf);
  const counting = weight / harmonic(shown('earlier'), shown('recent'));
  const pooled = (week: keyof Weeks): Clicked => {
    const rate = sumOf(ads, (ad) => (weightOf(ad) * ad[week].clicks) / ad[week].impressions) / weight;
    const impressions = shown(week) * counting;
    return { impressions, clicks: impressions * rate };
  };
  return { earlier: pooled('earlier'), recent: pooled('recent') };
}

/** A fall counts when it reaches the limit, and half of the limit is beyond what chance explains. */
export function judgeFatigue(
  {
    earlier,
    recent,
    frequency,
  }: { earlier: Clicked | undefined; recent: Clicked | undefined; frequency: number | null },
  limits = DEFAULT_FATIGUE_LIMITS,
): Fatigue {
  const rateOf = ({ clicks, impressions }: Clicked) => ({ count: clicks, exposure: impressions });
  const isEnough = earlier && recent && Math.min(earlier.impressions, recent.impressions) >= limits.minImpressions;
  const change = isEnough && earlier.clicks > 0 ? ratioInterval(rateOf(recent), rateOf(earlier), Z_999) : null;
  if (!change) return { verdict: 'not_enough_data', change };
  const drop = limits.clickRateDropPercent / 100;
  if (change.value > 1 - drop) return { verdict: 'steady', change };
  if (change.high > 1 - drop / 2) return { verdict: 'not_enough_data', change };
  return { verdict: (frequency ?? 0) >= limits.fatigueFrequency ? 'fatigued' : 'declining', change };
}
