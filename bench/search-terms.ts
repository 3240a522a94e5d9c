import { present } from '../src/domain/collections.js';
import { GOOGLE } from '../test/support/google.js';
import { type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

export const SEARCH_TERMS = 100_000;

/** Needs a Google account with `SEARCH_TERMS` of them. */
export async function* searchTermRows({ agent }: Product): AsyncGenerator<Row> {
  const accountId = GOOGLE.us;
  const review = () => agent.call('search_terms_review', { accountId });
  const { totals, coverage, wastedWords } = await review();
  if (coverage.missingDays > 0 || totals.termCount < SEARCH_TERMS) throw new Error('The terms were not all synced.');
  const size = `${totals.termCount.toLocaleString('en')} terms`;
  yield { name: `\`search_terms_review\`, ${size}`, samples: await sample(15, () => timed(review)), goalMs: 500 };

  const { word, campaignIds } = present(wastedWords[0], 'wasted word');
  const changes = campaignIds.map((campaignId: string) => ({ campaignId, add: { negativeKeywords: [word] } }));
  yield {
    name: `A negative in ${changes.length} campaigns, proposed with what it would have blocked (${size})`,
    samples: await sample(5, () => timed(() => agent.propose('google_ads_edit', { accountId, changes }))),
  };
}
