import { groupBy, unique } from '../../collections.js';
import type { Period } from '../../days.js';
import { roundCount } from '../figures.js';
import { type Blocker, blockerOf, wordsOf } from './matching.js';
import { addTally, majorOf, noTally, type Tally, type TermSums, type TermTally } from './tally.js';

/** A campaign or an ad group, and the negatives that would newly apply to all of it. */
export interface Scope {
  campaignId: string;
  adGroupId: string | null;
  /** Such as `campaign "Boots"`. */
  name: string;
  negatives: string[];
  /** All of its conversions in the period, those of hidden searches too. */
  allConversions: number;
}

export interface LiveKeyword {
  written: string;
  campaignId: string;
  adGroupId: string;
  adGroupName: string;
}

/** Spend is in major units. */
interface Blocked {
  termCount: number;
  spend: number;
  clicks: number;
  conversions: number;
}

interface Share {
  name: string;
  conversions: number;
  reportedConversions: number;
  /** Of the conversions that Google reports a term for. Null when that is unknown. */
  percent: number | null;
  /** What the negatives that are there already cut off besides, if any. They are recent, or those searches would not have shown. */
  earlierPercent?: number;
}

/** Negatives that cut off nothing do not answer for earlier ones. */
export const totalPercent = ({ percent, earlierPercent = 0 }: Share): number =>
  percent ? roundCount(percent + earlierPercent) : 0;

/** What new negatives would have done, had they been there. It is part of a plan, so its lists are short. */
export interface NegativeImpact extends Blocked {
  period: Period;
  /** Days without search terms in the mirror. */
  missingDays: number;
  /** The worst hit first. */
  scopes: Share[];
  negativeCount: number;
  /** Those that block the most conversions, and then the most spend. */
  negatives: (Blocked & { negative: string; examples: string[] })[];
  conflictCount: number;
  /** Keywords whose own words could no longer be searched for. */
  conflicts: { negative: string; keyword: string; adGroup: string }[];
}

const MOST_LISTED = 15;
const MOST_EXAMPLES = 3;
/** The last day or two may be waiting for the next sync. */
export const MOST_MISSING_DAYS = 2;

export const groupKey = ({ campaignId, adGroupId }: { campaignId: string; adGroupId: string | null }): string =>
  `${campaignId} ${adGroupId ?? ''}`;

const byHarm = (a: Pick<Tally, 'conversions' | 'spend'>, b: Pick<Tally, 'conversions' | 'spend'>) =>
  b.conversions - a.conversions || b.spend - a.spend;

const risk = (share: Share) => (share.percent === null ? 101 : totalPercent(share));

function blockedOf(terms: TermTally[]): Blocked {
  const total = noTally();
  for (const term of terms) addTally(total, term);
  const termCount = new Set(terms.map(({ term }) => term)).size;
  return { termCount, spend: majorOf(total.spend), clicks: total.clicks, conversions: roundCount(total.conversions) };
}

interface Past {
  period: Period;
  missingDays: number;
  /** By `groupKey`. */
  sums: Map<string, TermSums>;
  /** The negatives that campaigns and ad groups have already and keep, by `groupKey`. */
  standing: Map<string, string[]>;
}

/** All the negatives count together, so that many small cuts cannot pass where one large cut would not. */
export function impactOf(
  scopes: Scope[],
  { period, missingDays, sums, standing }: Past,
  keywords: LiveKeyword[],
): NegativeImpact {
  const seen = scopes.map((scope) => ({
    scope,
    blocker: blockerOf(scope.negatives),
    terms: 0,
    reported: 0,
    lost: 0,
    earlier: 0,
  }));
  const byKey = groupBy(seen, ({ scope }) => groupKey(scope));
  const keysOver = (key: string) => unique([key, key.replace(/\d*$/, '')]);
  const scopesOver = (key: string) => keysOver(key).flatMap((one) => byKey.get(one) ?? []);
  const blockers = new Map([...standing].map(([key, negatives]) => [key, { blocker: blockerOf(negatives) }]));
  const blocking = (over: { blocker: Blocker }[], text: string) => {
    const words = wordsOf(text);
    return unique(over.flatMap(({ blocker }) => blocker(words)));
  };

  const all: TermTally[] = [];
  const byNegative = new Map(
    scopes.flatMap(({ negatives }) => negatives.map((one): [string, TermTally[]] => [one, []])),
  );
  for (const [key, { terms }] of sums) {
    const [over, already] = [scopesOver(key), keysOver(key).flatMap((one) => blockers.get(one) ?? [])];
    for (const tally of over.length > 0 ? terms.values() : []) {
      const negatives = blocking(over, tally.term);
      if (negatives.length > 0) all.push(tally);
      for (const negative of negatives) byNegative.get(negative)?.push(tally);
      const isCutOff = tally.conversions > 0 && blocking(already, tally.term).length > 0;
      for (const one of over) {
        one.terms++;
        one.reported += tally.conversions;
        if (negatives.length > 0) one.lost += tally.conversions;
        else if (isCutOff) one.earlier += tally.conversions;
      }
    }
  }

  const shares = seen.map(({ scope, terms, reported, lost, earlier }): Share => {
    const isUnknown = missingDays > MOST_MISSING_DAYS || (terms === 0 && scope.allConversions > 0);
    const percent = isUnknown ? null : reported > 0 ? roundCount((lost / reported) * 100) : 0;
    return {
      name: scope.name,
      conversions: roundCount(lost),
      reportedConversions: roundCount(reported),
      percent,
      ...(earlier > 0 && { earlierPercent: roundCount((earlier / reported) * 100) }),
    };
  });
  const conflicts = keywords.flatMap(({ written, adGroupName, ...place }) =>
    blocking(scopesOver(groupKey(place)), written).map((negative) => ({
      negative,
      keyword: written,
      adGroup: adGroupName,
    })),
  );
  const negatives = [...byNegative].map(([negative, terms]) => ({
    negative,
    ...blockedOf(terms),
    examples: unique(terms.sort(byHarm).map(({ term }) => term)).slice(0, MOST_EXAMPLES),
  }));
  return {
    period,
    missingDays,
    ...blockedOf(all),
    scopes: shares.sort((a, b) => risk(b) - risk(a)).slice(0, MOST_LISTED),
    negativeCount: negatives.length,
    negatives: negatives.sort(byHarm).slice(0, MOST_LISTED),
    conflictCount: conflicts.length,
    conflicts: conflicts.slice(0, MOST_LISTED),
  };
}
