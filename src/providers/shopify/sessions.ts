import { z } from 'zod';
import { daysOf } from '../../domain/days.js';
import { counted, type Dimension, metricDays } from '../../domain/sources/series.js';
import { dailyStream, type Report } from '../daily-stream.js';
import { PlatformError, quoted } from '../platform-error.js';
import type { Stream } from '../record-source.js';
import type { AdminApi } from './api.js';
import { mayRead, withoutScope } from './lists.js';
import { QUERIES } from './queries.js';

const MOST_ROWS = 1000;

const MEASURES = {
  sessions: counted('sessions', 'store'),
  sessions_that_completed_checkout: counted('converted_sessions', 'store'),
  online_store_visitors: counted('visitors', 'store', false),
};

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

const reportOf =
  (api: AdminApi, dimension: Dimension, column?: string): Report =>
  async ({ access }, period) => {
    const query =
      `FROM sessions SHOW ${Object.keys(MEASURES).join(', ')} GROUP BY day${column ? `, ${column}` : ''} ` +
      `SINCE ${period.from} UNTIL ${period.to} ORDER BY day LIMIT ${MOST_ROWS}`;
    const { shopifyqlQuery: answer } = (await api.query(access, QUERIES.report, { query }, report)).data;
    const table = answer?.tableData;
    if (!table) {
      const why = answer?.parseErrors[0] ?? 'The app needs approval for protected customer data.';
      throw new PlatformError('refused', `Shopify gave no report of sessions. ${quoted(why, [])}`);
    }
    // It is asked for again over fewer days, so a person sees this only once it is down to one.
    if (table.rows.length >= MOST_ROWS)
      throw new PlatformError('too_much_data', `One day's sessions have more than ${MOST_ROWS} rows.`);

    const segmentOf = (name: string) => (dimension === 'country' ? countryCodeOf(name) : name);
    return Object.entries(MEASURES).flatMap(([name, measure]) => {
      const points = table.rows.map((row) => ({
        day: String(row.day).slice(0, 10),
        segment: column && segmentOf(String(row[column] ?? '')),
        value: count.parse(row[name]),
      }));
      return metricDays(measure, dimension, daysOf(period), points);
    });
  };

/** The online store's traffic, from ShopifyQL. */
export function sessionsStream(api: AdminApi): Stream {
  const { name, read } = dailyStream({
    name: 'sessions',
    reports: [
      reportOf(api, 'total'),
      reportOf(api, 'traffic_source', 'referrer_source'),
      reportOf(api, 'country', 'session_country'),
    ],
    historyDays: 90,
    // Shopify goes on sorting out bots and late sessions.
    restatedDays: 3,
    windowDays: 91,
  });
  return {
    name,
    read: async (request) => (mayRead(request.profile, 'reports') ? read(request) : withoutScope('reports')),
  };
}
