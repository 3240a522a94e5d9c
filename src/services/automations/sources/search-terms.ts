import { type Reading, type Row, unitOf } from '../../../domain/automations/reading.js';
import { present } from '../../../domain/collections.js';
import { addDays, daysBefore } from '../../../domain/days.js';
import { plural } from '../../../domain/text.js';
import { reviewSearchTerms } from '../../reporting/search-terms/review.js';
import { freshAmong } from '../freshness.js';
import { merged, type Reader, valuesIn } from './reader.js';

export const readSearchTerms: Reader<'search_terms'> = async (deps, territory, { days }) => {
  const google = territory.accounts.filter(({ platform }) => platform === 'google_ads');
  const { accounts, gaps } = freshAmong(google, deps.clock.now());
  if (google.length === 0 && territory.accounts.length > 0)
    gaps.push('Search terms come from Google Ads, and none of these accounts is there.');
  return async (daysAgo) => {
    const readings: Reading[] = [];
    for (const account of accounts) {
      const { id, name, currency, coveredTo } = account;
      const period = daysBefore(addDays(present(coveredTo, 'day of the last sync'), -daysAgo), days);
      const { coverage, wastedTerms } = await reviewSearchTerms(deps, account, { period });
      // A day that was not read may hold the conversion that redeems a term.
      const unread = coverage.missingDays > 0;
      const rows = wastedTerms.map(
        ({ term, campaignId, campaignName, spend, clicks, conversions }): Row => ({
          key: `${id}:${campaignId}:${term}`,
          name: term,
          account,
          currency,
          target: { type: 'campaign', id: campaignId },
          weight: spend / unitOf(currency),
          get: valuesIn({ name: term, campaignName, spend, clicks, conversions }),
        }),
      );
      const gap = `"${name}" was left out. Its search terms are not synced for ${plural(coverage.missingDays, 'day')} of the period.`;
      readings.push({ rows: unread ? [] : rows, gaps: unread ? [gap] : [], notes: [] });
    }
    return merged(gaps, readings);
  };
};
