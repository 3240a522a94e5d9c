import { groupBy } from '../../domain/collections.js';
import { addDays, dayIn } from '../../domain/days.js';
import type { Store } from './store.js';

const METRICS = ['sessions', 'online_store_visitors', 'sessions_that_completed_checkout'] as const;
const DIMENSIONS = ['day', 'referrer_source', 'session_country'] as const;
const DEFAULT_LIMIT = 1000;

const DATE = '(\\d{4}-\\d\\d-\\d\\d|-\\d{1,4}d|today)';
const QUERY = new RegExp(
  `^FROM sessions SHOW ([\\w, ]+?)(?: GROUP BY ([\\w, ]+?))? SINCE ${DATE}(?: UNTIL ${DATE})?(?: ORDER BY day)?(?: LIMIT (\\d+))?$`,
  'i',
);

const refused = (why: string) => ({ tableData: null, parseErrors: [why] });

/** Sums over the `sessions` table. Like Shopify, it leaves out empty groups, and cuts off at the limit without a word. */
export function runShopifyql({ records, clock, settings }: Store, query: string) {
  const [, shown, grouped, since = '', until = 'today', limit = DEFAULT_LIMIT] =
    QUERY.exec(query.slice(0, 2000).trim().replace(/\s+/g, ' ')) ?? [];
  if (!shown)
    return refused('Only FROM sessions SHOW … [GROUP BY …] SINCE … [UNTIL …] [ORDER BY day] [LIMIT …] is simulated.');
  const metrics = shown.split(/ ?, ?/) as (typeof METRICS)[number][];
  const keys = (grouped?.split(/ ?, ?/) ?? []) as (typeof DIMENSIONS)[number][];
  const unknown = metrics.find((name) => !METRICS.includes(name)) ?? keys.find((name) => !DIMENSIONS.includes(name));
  if (unknown) return refused(`Column Not Found: Column '${unknown}' not found`);

  const today = dayIn(settings.timeZone, clock.now());
  const dayOf = (date: string) => (date.includes('-', 1) ? date : addDays(today, Number.parseInt(date, 10) || 0));
  const [from, to] = [dayOf(since), dayOf(until)];
  const within = records.all('sessions').filter(({ day, sessions }) => day >= from && day <= to && sessions > 0);
  const groups = groupBy(
    within.sort((a, b) => Date.parse(a.day) - Date.parse(b.day)),
    (row) => keys.map((key) => row[key]).join('|'),
  );
  const rows = [...groups.values()].slice(0, Number(limit)).map((group) => ({
    ...Object.fromEntries(keys.map((key) => [key, group[0]?.[key]])),
    ...Object.fromEntries(metrics.map((name) => [name, String(group.reduce((total, row) => total + row[name], 0))])),
  }));
  return { tableData: { columns: [...keys, ...metrics].map((name) => ({ name })), rows }, parseErrors: [] };
}
