import type { TermGroup } from './days.js';

/** Money is in micros. */
export interface Tally {
  spend: number;
  clicks: number;
  conversions: number;
  revenue: number;
  /** On the days whose conversions had mostly arrived when they were read. */
  settledSpend: number;
}

export const noTally = (): Tally => ({ spend: 0, clicks: 0, conversions: 0, revenue: 0, settledSpend: 0 });

export function addTally(total: Tally, part: Tally): void {
  total.spend += part.spend;
  total.clicks += part.clicks;
  total.conversions += part.conversions;
  total.revenue += part.revenue;
  total.settledSpend += part.settledSpend;
}

export interface TermTally extends Tally {
  term: string;
  /** Where it was clicked. Performance Max has none. */
  adGroupIds: string[];
}

/** The terms of one campaign, or of one ad group, added up over days. */
export class TermSums {
  readonly terms = new Map<string, TermTally>();
  settledConversions = 0;

  add({ adGroupId, terms }: TermGroup, isSettled: boolean): void {
    // Most terms stay in one ad group, and share this list until they are seen in another.
    const adGroupIds = adGroupId ? [adGroupId] : [];
    for (const [term, spend, clicks, conversions, revenue] of terms) {
      const settledSpend = isSettled ? spend : 0;
      if (isSettled) this.settledConversions += conversions;
      const seen = { term, adGroupIds, spend, clicks, conversions, revenue, settledSpend };
      const known = this.terms.get(term);
      if (!known) {
        this.terms.set(term, seen);
        continue;
      }
      addTally(known, seen);
      if (adGroupId && !known.adGroupIds.includes(adGroupId)) known.adGroupIds = [...known.adGroupIds, adGroupId];
    }
  }

  total(): Tally {
    const total = noTally();
    for (const term of this.terms.values()) addTally(total, term);
    return total;
  }
}

export const majorOf = (micros: number): number => Math.round(micros) / 1e6;
