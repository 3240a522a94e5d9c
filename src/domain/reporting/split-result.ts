import type { Metric } from '../campaigns/split-test.js';
import { sumOf } from '../collections.js';
import { costInterval, type Interval, type Rate, rateInterval, ratioInterval, scoreFor } from './intervals.js';

export const VERDICTS = ['not_enough_data', 'too_early', 'no_clear_winner', 'winner'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** For each variant, on average. Below it the intervals are too wide to act on. */
export const LEAST_RESULTS = 20;

/** A 5% chance of naming a false winner is all there is to spend: on the end, and shared among the days before it. */
const CHANCE = { atTheEnd: 0.04, onTheWay: 0.01 };

export interface Tally {
  spend: number;
  linkClicks: number;
  results: number;
}

export interface SplitResult {
  verdict: Verdict;
  /** Its place among the variants. */
  winner: number | null;
  variants: {
    /** The metric, with its 95% interval. */
    value: Interval | null;
    /** The metric as a multiple of A's, with an interval as wide as the verdict needs. */
    againstA: Interval | null;
  }[];
}

/** `tallies` has A first, and null for a variant of which nothing was reported. Figures change once a day, so a day is a look. */
export function judgeSplit(
  tallies: (Tally | null)[],
  metric: Metric,
  { isOver, days }: { isOver: boolean; days: number },
): SplitResult {
  const pairs = (tallies.length * (tallies.length - 1)) / 2;
  const z = scoreFor((isOver ? CHANCE.atTheEnd : CHANCE.onTheWay / Math.max(1, days - 1)) / pairs);
  const rates = tallies.map(
    (tally): Rate => ({
      count: tally?.results ?? 0,
      exposure: (metric === 'cpa' ? tally?.spend : tally?.linkClicks) ?? 0,
    }),
  );
  const [a = { count: 0, exposure: 0 }] = rates;
  const variants = rates.map((rate, index) => ({
    value: metric === 'cpa' ? costInterval(rate.exposure, rate.count) : rateInterval(rate.count, rate.exposure),
    // A cost is the inverse of a rate.
    againstA: index === 0 ? null : metric === 'cpa' ? ratioInterval(a, rate, z) : ratioInterval(rate, a, z),
  }));

  const results = sumOf(rates, ({ count }) => count);
  if (rates.some(({ exposure }) => exposure <= 0) || results < LEAST_RESULTS * rates.length)
    return { verdict: 'not_enough_data', winner: null, variants };
  const winner = rates.findIndex((rate) =>
    rates.every((other) => other === rate || (ratioInterval(rate, other, z)?.low ?? 0) > 1),
  );
  if (winner >= 0) return { verdict: 'winner', winner, variants };
  return { verdict: isOver ? 'no_clear_winner' : 'too_early', winner: null, variants };
}
