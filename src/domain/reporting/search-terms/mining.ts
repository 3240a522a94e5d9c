import { countInterval } from '../intervals.js';
import { type Blocker, wordsOf } from './matching.js';
import { addTally, noTally, type Tally, type TermSums, type TermTally } from './tally.js';

/** Where three conversions were due, chance leaves none one time in twenty. */
const DUE_FOR_WASTE = 3;
/** A word that does convert is waste only below this share of what was due. */
const WASTEFUL_SHARE = 0.25;
const CONVERSIONS_FOR_PROMISE = 2;
const MOST_UNPROVEN = 200;

export interface CampaignTerms {
  id: string;
  sums: TermSums;
  /** The campaign's negatives and its shared lists'. */
  blocker: Blocker;
  adGroupBlockers: Map<string, Blocker>;
}

export interface JudgedTerm {
  tally: TermTally;
  campaignId: string;
  /** The conversions that its settled spend would have brought at its campaign's usual cost. */
  due: number;
}

export interface JudgedWord extends Tally {
  word: string;
  due: number;
  termCount: number;
  campaignIds: string[];
  /** The term that spent the most. */
  example: TermTally;
}

const isExcluded = ({ blocker, adGroupBlockers }: CampaignTerms, { adGroupIds }: TermTally, words: string[]) =>
  blocker(words).length > 0 ||
  (adGroupIds.length > 0 && adGroupIds.every((id) => adGroupBlockers.get(id)?.(words).length));

function countWords(all: Map<string, JudgedWord>, words: string[], { tally, campaignId, due }: JudgedTerm): void {
  for (const [index, word] of words.entries()) {
    if (words.indexOf(word) < index) continue;
    let known = all.get(word);
    if (!known) {
      known = {
        word,
        due: 0,
        termCount: 0,
        campaignIds: [],
        example: tally,
        spend: 0,
        clicks: 0,
        conversions: 0,
        revenue: 0,
        settledSpend: 0,
      };
      all.set(word, known);
    }
    addTally(known, tally);
    known.due += due;
    known.termCount++;
    if (known.campaignIds.at(-1) !== campaignId) known.campaignIds.push(campaignId);
    if (tally.spend > known.example.spend) known.example = tally;
  }
}

/** A word that converts is held to the whole account too, or one outstanding term would make waste of its sound neighbours. */
function isWastefulWord({ conversions, due, settledSpend }: JudgedWord, accountRate: number): boolean {
  if (conversions === 0) return due >= DUE_FOR_WASTE;
  const least = Math.min(due, settledSpend * accountRate);
  return conversions < least * WASTEFUL_SHARE && countInterval(conversions).high < least;
}

/** Its conversions are counted on all days, so they are held to what was due on all of them. */
const isPromisingWord = ({ conversions, due, spend, settledSpend }: JudgedWord) =>
  conversions >= CONVERSIONS_FOR_PROMISE && due > 0 && countInterval(conversions).low > (due * spend) / settledSpend;

/**
 * Holds each term, and each word, to what its own campaign's terms pay for a conversion. `keywords` are the account's,
 * each as its words with spaces between. Lists come with the largest first.
 */
export function mine(campaigns: CampaignTerms[], keywords: Set<string>) {
  const [reported, excluded, unconverted] = [noTally(), noTally(), noTally()];
  const [wasted, unproven, promising]: [JudgedTerm[], JudgedTerm[], JudgedTerm[]] = [[], [], []];
  const allWords = new Map<string, JudgedWord>();
  const unjudgedIds: string[] = [];
  let [termCount, settledConversions] = [0, 0];

  for (const campaign of campaigns) {
    const { sums, id: campaignId } = campaign;
    const total = sums.total();
    addTally(reported, total);
    termCount += sums.terms.size;
    settledConversions += sums.settledConversions;
    if (sums.settledConversions < DUE_FOR_WASTE && total.spend > 0) unjudgedIds.push(campaignId);
    const rate = total.settledSpend > 0 ? sums.settledConversions / total.settledSpend : 0;
    for (const tally of sums.terms.values()) {
      const words = wordsOf(tally.term);
      if (isExcluded(campaign, tally, words)) {
        addTally(excluded, tally);
        continue;
      }
      const judged = { tally, campaignId, due: tally.settledSpend * rate };
      countWords(allWords, words, judged);
      if (tally.conversions === 0) {
        addTally(unconverted, tally);
        if (judged.due >= DUE_FOR_WASTE) wasted.push(judged);
        else keepCostliest(unproven, judged);
      } else if (
        tally.conversions >= Math.max(CONVERSIONS_FOR_PROMISE, tally.spend * rate) &&
        !keywords.has(words.join(' '))
      )
        promising.push(judged);
    }
  }

  const words = [...allWords.values()].filter(({ termCount }) => termCount > 1);
  return {
    termCount,
    reported,
    excluded,
    unconverted,
    unjudgedIds,
    wastedTerms: wasted.sort((a, b) => b.tally.spend - a.tally.spend),
    unprovenTerms: unproven,
    promisingTerms: promising.sort((a, b) => b.tally.conversions - a.tally.conversions),
    wastedWords: words
      .filter((word) => isWastefulWord(word, settledConversions / reported.settledSpend))
      .sort((a, b) => b.spend - a.spend),
    promisingWords: words.filter(isPromisingWord).sort((a, b) => b.conversions - b.due - (a.conversions - a.due)),
  };
}

/** Nearly every term is unproven, and sorting them all would take longer than the rest together. */
function keepCostliest(kept: JudgedTerm[], term: JudgedTerm): void {
  if (term.tally.spend <= (kept[MOST_UNPROVEN - 1]?.tally.spend ?? 0)) return;
  const place = kept.findIndex((other) => other.tally.spend < term.tally.spend);
  kept.splice(place < 0 ? kept.length : place, 0, term);
  kept.length = Math.min(kept.length, MOST_UNPROVEN);
}
