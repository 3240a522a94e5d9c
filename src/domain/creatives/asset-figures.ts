import { groupBy, sumOf } from '../collections.js';
import type { MicrosText } from '../money.js';
import { type CostComparison, compareCostsWithin, type Outcome } from '../reporting/cost-comparison.js';
import { type Clicked, poolWeeks } from '../reporting/fatigue.js';
import type { ResultKind } from '../reporting/figures.js';
import { Z_999 } from '../reporting/intervals.js';

/** One ad, as the comparison of assets needs it. */
export interface AdFigures {
  accountId: string;
  currency: string;
  id: string;
  name: string;
  /** `image:` and a hash, or `video:` and an id. Null when it shows several, or an unknown one. */
  asset: string | null;
  isActive: boolean;
  campaignId: string | null;
  resultKind: ResultKind;
  /** Null without delivery, and its other figures are then zeros that say nothing. */
  spend: MicrosText | null;
  revenue: MicrosText;
  impressions: number;
  clicks: number;
  results: number;
  earlier: Clicked | undefined;
  recent: Clicked | undefined;
  frequency: number | null;
}

/** An asset's ads that delivered in one currency, for one kind of result. */
export interface AssetGoal extends CostComparison {
  currency: string;
  resultKind: ResultKind;
  ads: AdFigures[];
}

export interface AssetFigures {
  asset: string;
  impressions: number;
  /** The most shown first. */
  ads: AdFigures[];
  goals: AssetGoal[];
}

/** In micros, whose sums are whole: an asset that is alone in its account leaves exactly nothing to the others. */
const outcomeOfAds = (ads: AdFigures[]): Outcome => ({
  spend: sumOf(ads, ({ spend }) => Number(spend)),
  results: sumOf(ads, ({ results }) => results),
});

const cohortOf = ({ accountId, resultKind }: AdFigures) => accountId + resultKind;

const mostShownFirst = (a: { impressions: number }, b: { impressions: number }) => b.impressions - a.impressions;

/**
 * The most shown first. An asset is held only against the others of the accounts that run it, since one client's
 * results may well cost ten times another's, whatever the creative.
 */
export function groupByAsset(all: AdFigures[]): AssetFigures[] {
  const grouped = all.filter(({ asset }) => asset !== null);
  const cohorts = new Map([...groupBy(grouped, cohortOf)].map(([key, ads]) => [key, outcomeOfAds(ads)]));

  function goalOf(ads: AdFigures[]): AssetGoal {
    const { currency, resultKind } = ads[0] as AdFigures;
    const pairs = [...groupBy(ads, cohortOf)].map(([key, alike]) => {
      const [own, whole] = [outcomeOfAds(alike), cohorts.get(key) as Outcome];
      return { own, base: { spend: whole.spend - own.spend, results: whole.results - own.results } };
    });
    return { currency, resultKind, ads, ...compareCostsWithin(pairs, resultKind, Z_999) };
  }

  return [...groupBy(grouped, ({ asset }) => asset as string)]
    .map(([asset, ads]) => {
      const delivered = ads.filter(({ spend }) => spend !== null);
      return {
        asset,
        impressions: sumOf(ads, ({ impressions }) => impressions),
        ads: ads.sort((a, b) => mostShownFirst(a, b) || (a.id < b.id ? -1 : 1)),
        goals: [...groupBy(delivered, ({ currency, resultKind }) => currency + resultKind).values()].map(goalOf),
      };
    })
    .sort((a, b) => mostShownFirst(a, b) || (a.asset < b.asset ? -1 : 1));
}

/** Of the ads that delivered in both weeks. The frequency is the mean of theirs, weighted by impressions. */
export function weeksOf({ ads }: AssetFigures) {
  const both = ads.flatMap(({ earlier, recent, frequency }) =>
    earlier && recent ? { earlier, recent, frequency } : [],
  );
  const counted = both.filter(({ frequency }) => frequency !== null);
  const seen = sumOf(counted, ({ recent, frequency }) => recent.impressions * (frequency ?? 0));
  const { earlier, recent } = poolWeeks(both);
  return {
    earlier,
    recent,
    frequency: counted.length > 0 ? seen / sumOf(counted, (ad) => ad.recent.impressions) : null,
  };
}
