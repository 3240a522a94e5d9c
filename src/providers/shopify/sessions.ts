import { z } from 'zod';
import { addDays, type Day, dayIn, earlierDay, lengthOf } from '../../domain/days.js';
import { counted, daysOf, metricDays } from '../../domain/sources/series.js';
import { PlatformError, quoted } from '../platform-error.js';
import type { Stream } from '../record-source.js';
import type { AdminApi } from './api.js';
import { mayRead, withoutScope } from './lists.js';
import { QUERIES } from './queries.js';

const FIRST_DAYS = 90;
/** Shopify goes on sorting out bots and late sessions. */
const RESTATED_DAYS = 3;
const MOST_ROWS = 1000;

const MEASURES = {
  sessions: counted('sessions', 'store'),
  sessions_that_completed_checkout: counted('converted_sessions', 'store'),
  online_store_visitors: counted('visitors', 'store', false),
};

const SPLITS = [
  { dimension: 'total', column: null },
  { dimension: 'traffic_source', column: 'referrer_source' },
  { dimension: 'country', column: 'session_country' },
] as const;

const rows = z.array(z.record(z.string(), z.union([z.string(), z.number()]).nullable()));
const report = z.object({
  shopifyqlQuery: z.object({ tableData: z.object({ rows }).nullable(), parseErrors: z.array(z.string()) }).nullable(),
});
const count = z.coerce.number();

let countryCodes: Map<string | undefined, string> | undefined;

/** Reports name countries in English, where orders give codes. A name that is not recognised stays. */
function countryCodeOf(name: string): string {
  if (!countryCodes) {
    const names = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
    const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
    const codes = letters.flatMap((first) => letters.map((second) => first + second));
    // Retired codes, such as UK and DD, share their successors' names.
    const current = codes.filter((code) => new Intl.Locale('en', { region: code }).region === code);
    countryCodes = new Map(current.map((code) => [names.of(code), code]));
  }
  return countryCodes.get(name) ?? name;
}

/** The online store's traffic, from ShopifyQL. A report that fills its limit is asked for again over fewer days. */
export const sessionsStream = (api: AdminApi): Stream => ({
  name: 'sessions',

  async read({ access, profile, since, startedAt, cursor }) {
    if (!mayRead(profile, 'reports')) return withoutScope('reports');
    const today = dayIn(profile.timeZone, startedAt);
    const start = since ? addDays(dayIn(profile.timeZone, since), -RESTATED_DAYS) : addDays(today, -FIRST_DAYS);
    const whole = { from: start, days: lengthOf({ from: start, to: today }) };
    const at: { split: number; from: Day; days: number } = cursor ? JSON.parse(cursor) : { split: 0, ...whole };
    const { dimension, column } = SPLITS[at.split] ?? SPLITS[0];
    const period = { from: at.from, to: earlierDay(addDays(at.from, at.days - 1), today) };

    const query =
      `FROM sessions SHOW ${Object.keys(MEASURES).join(', ')} GROUP BY day${column ? `, ${column}` : ''} ` +
      `SINCE ${period.from} UNTIL ${period.to} ORDER BY day LIMIT ${MOST_ROWS}`;
    const { data, waitMs } = await api.query(access, QUERIES.report, { query }, report);
    const table = data.shopifyqlQuery?.tableData;
    if (!table) {
      const why = data.shopifyqlQuery?.parseErrors[0] ?? 'The app needs approval for protected customer data.';
      throw new PlatformError('refused', `Shopify gave no report of sessions. ${quoted(why, [])}`);
    }
    if (table.rows.length >= MOST_ROWS) {
      if (at.days === 1)
        throw new PlatformError('too_much_data', `One day's sessions have more than ${MOST_ROWS} rows.`);
      return { records: {}, next: JSON.stringify({ ...at, days: Math.floor(at.days / 2) }), waitMs };
    }

    const segmentOf = (name: string) => (dimension === 'country' ? countryCodeOf(name) : name);
    const series = Object.entries(MEASURES).flatMap(([name, measure]) => {
      const points = table.rows.map((row) => ({
        day: String(row.day).slice(0, 10),
        segment: column ? segmentOf(String(row[column] ?? '')) : undefined,
        value: count.parse(row[name]),
      }));
      return metricDays(measure, dimension, daysOf(period), points);
    });
    const next = period.to < today ? { ...at, from: addDays(period.to, 1) } : { split: at.split + 1, ...whole };
    return {
      records: { metricDays: series },
      next: next.split < SPLITS.length ? JSON.stringify(next) : null,
      from: start,
      waitMs,
    };
  },
});
