import { z } from 'zod';
import { addDays, daysOf, type Period } from '../../domain/days.js';
import { counted, metricDays } from '../../domain/sources/series.js';
import { dailyStream, type Report } from '../daily-stream.js';
import type { Access } from '../platform.js';
import { PlatformError } from '../platform-error.js';
import type { SourceDefinition, SourceSettings } from '../record-source.js';
import { knownZone, parseWords, readWhole } from '../source-replies.js';
import { ask, US_CLOUD } from './api.js';

/** Keeps an answer under the megabyte that a self-hosted address may send. */
const ROWS_A_QUERY = 5000;
const MOST_ROWS = 50_000;

const pasted = z.object({
  key: z
    .string()
    .regex(/^(?!phc_)[\w-]{1,300}$/, 'That is not a personal PostHog key. Give one that begins with phx_.'),
  projectId: z
    .string('Give the project ID too, from the project settings.')
    .regex(/^\d{1,12}$/, 'A project ID is a number.'),
  host: z
    .url({ protocol: /^https$/, error: 'Give the address of PostHog with https://, such as https://eu.posthog.com.' })
    // The hosts that take events in do not answer queries.
    .transform((url) => new URL(url).origin.replace(/^https:\/\/(us|eu)\.i\.posthog\.com$/, 'https://$1.posthog.com'))
    .default(US_CLOUD),
});

const project = z.object({ name: z.string(), timezone: z.string().nullish() });
const answer = z.object({
  results: z.array(z.tuple([z.iso.date(), z.number(), z.number(), z.string().optional()])),
  hasMore: z.boolean().nullish(),
});
type Row = z.infer<typeof answer>['results'][number];

/** PostHog refuses OFFSET, so a cut answer goes on with the rest of its last day, and then with the days after it. */
function countEvents(settings: SourceSettings, access: Access, period: Period, byEvent: boolean): Promise<Row[]> {
  const keys = byEvent ? 'day, event' : 'day';
  let asked: Period & { after?: string } = period;
  return readWhole<Row>('PostHog', async (found) => {
    if (found.length >= MOST_ROWS)
      throw new PlatformError('too_much_data', `PostHog has over ${MOST_ROWS} event names in a day.`);
    const { from, to, after } = asked;
    const query = `SELECT toDate(timestamp) AS day, count() AS total, count(DISTINCT person_id) AS people${byEvent ? ', event' : ''} FROM events
      WHERE timestamp >= toDateTime({since}) AND timestamp < toDateTime({until})${after === undefined ? '' : ' AND event > {after}'}
      GROUP BY ${keys} ORDER BY ${keys} LIMIT ${ROWS_A_QUERY}`;
    const values = { since: `${from} 00:00:00`, until: `${addDays(to, 1)} 00:00:00`, after };
    const body = {
      name: 'Countersign daily counts',
      refresh: 'force_blocking',
      query: { kind: 'HogQLQuery', query, values },
    };
    const { results, hasMore } = await ask(settings, access, answer, body);
    const [day, , , event] = results.at(-1) ?? [];
    if (!hasMore && results.length < ROWS_A_QUERY) asked = { from: addDays(to, 1), to: period.to };
    else if (day) asked = byEvent ? { from: day, to: day, after: event } : { from: addDays(day, 1), to };
    return { items: results, more: asked.from <= period.to };
  });
}

const reportOf =
  (settings: SourceSettings, dimension: 'total' | 'event'): Report =>
  async ({ access }, period) => {
    const rows = await countEvents(settings, access, period, dimension === 'event');
    const points = (column: 1 | 2) => rows.map((row) => ({ day: row[0], segment: row[3], value: row[column] }));
    return [
      ...metricDays(counted('events', 'analytics'), dimension, daysOf(period), points(1)),
      ...metricDays(counted('active_users', 'analytics', false), dimension, daysOf(period), points(2)),
    ];
  };

export const postHog: SourceDefinition = {
  provider: 'posthog',
  terms: {
    name: 'PostHog',
    command: 'posthog',
    fields: [
      { name: 'token', label: 'Personal API key, with query:read and project:read' },
      { name: 'projectId', label: 'Project ID', plain: true },
      { name: 'host', label: `Address of PostHog, unless it is ${US_CLOUD}`, plain: true },
    ],
    provides: ['daily product events and active users'],
    consent: 'Daily counts of each event are copied, and nothing about any one person. Nothing in PostHog is changed.',
    ifRefused: 'give it query:read and project:read, and give the address if the project is not in the US cloud',
  },
  revocation: {
    byHand: 'PostHog lets no key revoke itself. Whoever made it must open Settings, Personal API keys, and delete it.',
  },
  sandbox: { path: '/posthog/api', secrets: [{ key: 'sandbox', projectId: '1', host: US_CLOUD }] },
  create: (settings) => ({
    parseSecret: (text) => parseWords(pasted, text),
    async identify(access) {
      const { name, timezone } = await ask(settings, access, project);
      const { host = US_CLOUD, projectId } = access.secret;
      const externalId = `${new URL(host).host}/${projectId}`;
      return { externalId, name, scopes: null, expiresAt: null, timeZone: knownZone(timezone), currency: null };
    },
    streams: [
      dailyStream({
        name: 'events',
        reports: [reportOf(settings, 'total'), reportOf(settings, 'event')],
        historyDays: 90,
        // A phone sends its events when it is next online.
        restatedDays: 3,
        // A query may run for 10 seconds.
        windowDays: 31,
      }),
    ],
  }),
};
