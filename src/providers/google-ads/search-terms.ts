import { z } from 'zod';
import { groupBy } from '../../domain/collections.js';
import { addDays, type Period } from '../../domain/days.js';
import { daysIn, type TermDay, type TermGroup, type TermRow } from '../../domain/reporting/search-terms/days.js';
import { visibleText } from '../../domain/text.js';
import type { Page } from '../platform.js';
import type { Api } from './api.js';
import { during } from './gaql.js';
import { count, identified, part } from './rows.js';

const view = part({ searchTerm: z.string().default('') });
const shared = {
  campaign: identified,
  segments: z.object({ date: z.string() }),
  metrics: part({ costMicros: count, clicks: count, conversions: count, conversionsValue: count }),
};
const searchRow = z.object({ ...shared, adGroup: identified, searchTermView: view });
const performanceMaxRow = z.object({ ...shared, campaignSearchTermView: view });
type Row = z.infer<typeof searchRow> | z.infer<typeof performanceMaxRow>;

/** Most terms are shown and never clicked. Those cost nothing, and would multiply the rows. */
const CLICKED = 'metrics.clicks > 0';

function termRowOf(row: Row): TermRow {
  const { searchTerm } = 'adGroup' in row ? row.searchTermView : row.campaignSearchTermView;
  const { costMicros, clicks, conversions, conversionsValue } = row.metrics;
  return [visibleText(searchTerm), costMicros, clicks, conversions, Math.round(conversionsValue * 1e6)];
}

const groupsOf = (rows: Row[]): TermGroup[] =>
  [...groupBy(rows, (row) => `${row.campaign.id} ${'adGroup' in row ? row.adGroup.id : ''}`)].map(([key, own]) => {
    const [campaignId = '', adGroupId] = key.split(' ');
    return { campaignId, adGroupId: adGroupId || null, terms: own.map(termRowOf) };
  });

/** Two queries, for as many whole days as fill about a page. */
export async function listSearchTerms(api: Api, period: Period): Promise<Page<TermDay>> {
  const daysOf = (from: string, row: z.ZodType<Row>, days: Period, only?: string) =>
    api.wholeKeys(
      { from, row, where: [during(days), CLICKED, only], orderBy: 'segments.date' },
      ({ segments }) => segments.date,
    );
  const before = (next: string | null) => (next ? { from: period.from, to: addDays(next, -1) } : period);

  const search = await daysOf('search_term_view', searchRow, period);
  const isPerformanceMax = "campaign.advertising_channel_type = 'PERFORMANCE_MAX'";
  const others = await daysOf('campaign_search_term_view', performanceMaxRow, before(search.next), isPerformanceMax);
  const next = others.next ?? search.next;
  const byDay = groupBy([...search.items, ...others.items], ({ segments }) => segments.date);
  return { items: daysIn(before(next)).map((day) => ({ day, groups: groupsOf(byDay.get(day) ?? []) })), next };
}
