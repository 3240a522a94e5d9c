import { sumOf } from '../collections.js';
import { toMajor } from '../money.js';
import type { Figures, ResultKind } from './figures.js';

export type CostVerdict = 'cheaper' | 'dearer' | 'no_clear_difference' | 'not_enough_data';

/** Below this, an interval is too rough to act on. */
const MIN_RESULTS = 10;

export interface Outcome {
  spend: number;
  results: number;
}

export const outcomeOf = (figures: Figures, kind: ResultKind): Outcome => ({
  spend: toMajor(figures.spend),
  results: figures[kind],
});

export interface CostComparison {
  verdict: CostVerdict;
  /** Standard deviations by which its results exceed `expected`. */
  score: number;
  /** What its spend would have brought at the bases' costs. Null when no base spent anything. */
  expected: number | null;
}

/**
 * Whether results cost less or more than those of their bases, beyond what chance explains. Each part is held against
 * its own base, and the differences are added up. With one pair this is Wilson's test of its share of the results.
 */
export function compareCostsWithin(
  pairs: { own: Outcome; base: Outcome }[],
  kind: ResultKind,
  z: number,
): CostComparison {
  const compared = pairs.filter(({ own, base }) => own.spend > 0 && base.spend > 0);
  const [results, baseResults] = [
    sumOf(compared, ({ own }) => own.results),
    sumOf(compared, ({ base }) => base.results),
  ];
  const atBaseCost = sumOf(compared, ({ own, base }) => (base.results * own.spend) / base.spend);
  const variance = sumOf(compared, ({ own, base }) => ((own.results + base.results) * own.spend) / base.spend);
  // Impressions are not chance events.
  const isTested = variance > 0 && kind !== 'impressions';
  const score = isTested ? (results - atBaseCost) / Math.sqrt(variance) : 0;

  function verdict(): CostVerdict {
    if (score > z && results >= MIN_RESULTS) return 'cheaper';
    if (score < -z && baseResults >= MIN_RESULTS) return 'dearer';
    return isTested && Math.min(results, baseResults) >= MIN_RESULTS ? 'no_clear_difference' : 'not_enough_data';
  }
  // A part without a base counts for what it brought, and so moves the comparison neither way.
  const uncompared = sumOf(pairs, ({ own }) => own.results) - results;
  return { verdict: verdict(), score, expected: compared.length > 0 ? atBaseCost + uncompared : null };
}

export const compareCosts = (own: Outcome, base: Outcome, kind: ResultKind, z: number): CostVerdict =>
  compareCostsWithin([{ own, base }], kind, z).verdict;
