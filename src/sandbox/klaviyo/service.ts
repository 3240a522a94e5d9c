import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { groupBy } from '../../domain/collections.js';
import { dayIn, daysOf, startOfDay } from '../../domain/days.js';
import { DAY } from '../../domain/time.js';
import type { Service } from '../service.js';
import { DEMO, toCents } from '../sources/demo.js';
import { type Exchange, Rejection, type SimulatorOptions, simulate } from '../sources/simulator.js';
import { SEED, SHAPES } from './seed.js';

type KlaviyoExchange = Exchange<typeof SHAPES>;

const ACCOUNT = {
  type: 'account',
  id: 'Sandbx',
  attributes: {
    test_account: false,
    contact_information: {
      organization_name: DEMO.name,
      default_sender_name: DEMO.name,
      default_sender_email: 'news@example.com',
      street_address: { city: 'Portland', country: 'US' },
    },
    public_api_key: 'Sandbx',
    locale: 'en-US',
    timezone: DEMO.timeZone,
    preferred_currency: DEMO.currency,
  },
};

const aggregateQuery = z.strictObject({
  data: z.strictObject({
    type: z.literal('metric-aggregate'),
    attributes: z.strictObject({
      metric_id: z.string(),
      measurements: z.array(z.enum(['count', 'unique', 'sum_value'])).min(1),
      interval: z.literal('day', 'Only days are simulated').default('day'),
      filter: z.array(z.string()),
      by: z.array(z.enum(['$attributed_channel', '$value_currency'])).default([]),
      timezone: z
        .string()
        .refine(
          (zone) => zone === 'UTC' || (zone !== 'Europe/Kyiv' && Intl.supportedValuesOf('timeZone').includes(zone)),
          'Unknown time zone',
        )
        .default('UTC'),
      page_size: z.int().min(500).default(500),
      page_cursor: z.string().optional(),
    }),
  }),
});

const invalid = (detail: string) => new Rejection(400, 'invalid', detail);

const linked = <Resource extends { id: string }>({ url }: KlaviyoExchange, resource: Resource) => ({
  ...resource,
  links: { self: `${url.origin}${url.pathname.replace(/\/$/, '')}/${resource.id}/` },
});

function pageOf<T>({ url, pageSize }: KlaviyoExchange, all: T[], asked: number, cursor?: string | null) {
  const start = cursor ? Number(/^next::(\d+)$/.exec(Buffer.from(cursor, 'base64url').toString())?.[1]) : 0;
  if (Number.isNaN(start)) throw invalid('Invalid cursor provided.');
  const end = start + pageSize(asked);
  const next = new URL(url);
  next.searchParams.set('page[cursor]', Buffer.from(`next::${end}`).toString('base64url'));
  return {
    items: all.slice(start, end),
    links: { self: url.href, next: end < all.length ? next.href : null, prev: null },
  };
}

/** A time without an offset is in UTC, whatever zone the days are cut in. */
function boundOf(filter: string[], operator: string): number {
  const time = filter.map((one) => new RegExp(`^${operator}\\(datetime,(.+)\\)$`).exec(one)?.[1]).find(Boolean) ?? '';
  const bound = Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(time) ? time : `${time}Z`);
  if (Number.isNaN(bound)) throw invalid(`filter must hold ${operator}(datetime,...).`);
  return bound;
}

function aggregate(exchange: KlaviyoExchange) {
  const { records, now } = exchange;
  const { metric_id, measurements, filter, by, timezone, page_size, page_cursor } =
    exchange.read(aggregateQuery).data.attributes;
  if (!records.get('metrics', metric_id)) throw invalid(`No metric with id ${metric_id}.`);
  const [from, until] = [boundOf(filter, 'greater-or-equal'), boundOf(filter, 'less-than')];
  if (until <= from || until - from > 366 * DAY)
    throw invalid('The date range must run forwards, for at most one year.');
  const dayAt = (time: number | string) => dayIn(timezone, new Date(time));
  const days = daysOf({ from: dayAt(from), to: dayAt(until - 1) });
  const events = records.all('events').filter((row) => {
    const time = Date.parse(row.datetime);
    return row.metric_id === metric_id && time >= from && time < Math.min(until, now.getTime());
  });
  const groups = by.length > 0 ? [...groupBy(events, (row) => by.map((name) => row[name]).join()).values()] : [events];
  const rows = groups.map((group) => {
    const byDay = groupBy(group, (row) => dayAt(row.datetime));
    const series = (name: (typeof measurements)[number]) =>
      days.map((day) => toCents(byDay.get(day)?.reduce((total, row) => total + row[name], 0) ?? 0));
    return {
      dimensions: by.map((name) => group[0]?.[name]),
      measurements: Object.fromEntries(measurements.map((name) => [name, series(name)])),
    };
  });
  const { items, links } = pageOf(exchange, rows, page_size, page_cursor);
  const dates = days.map((day) => startOfDay(timezone, day).toISOString().replace('.000Z', '+00:00'));
  return {
    data: linked(exchange, { type: 'metric-aggregate', id: randomUUID(), attributes: { dates, data: items } }),
    links,
  };
}

function route(exchange: KlaviyoExchange): unknown {
  const { method, path, url, headers, records } = exchange;
  if (!/^\d{4}-\d\d-\d\d/.test(headers.get('revision') ?? '')) throw invalid('Missing the required revision header.');
  switch (`${method} ${path.replace(/\/$/, '')}`) {
    case 'GET api/accounts':
      return { data: [linked(exchange, ACCOUNT)], links: { self: url.href, next: null, prev: null } };
    case 'GET api/metrics': {
      const { items, links } = pageOf(exchange, records.all('metrics'), 200, url.searchParams.get('page[cursor]'));
      const data = items.map(({ id, name, integration }) => ({
        type: 'metric',
        id,
        attributes: { name, integration: { object: 'integration', key: integration.toLowerCase(), name: integration } },
      }));
      return { data: data.map((metric) => linked(exchange, metric)), links };
    }
    case 'POST api/metric-aggregates':
      return aggregate(exchange);
    default:
      throw new Rejection(404, 'not_found', 'The requested resource could not be found.');
  }
}

/** The account, the metrics and their daily aggregates, of Klaviyo's API. */
export const createKlaviyoService = (options: SimulatorOptions): Service =>
  simulate(
    {
      shapes: SHAPES,
      seed: SEED,
      authentication: 'Klaviyo-API-Key',
      route,
      errorBody: ({ status, code, message }) => ({
        errors: [{ id: randomUUID(), status, code, title: message, detail: message }],
      }),
      invalidCode: 'invalid',
      sendsRetryAfter: true,
      failures: {
        throttle: new Rejection(429, 'throttled', 'Request was throttled.'),
        revoked_token: new Rejection(401, 'authentication_failed', 'Incorrect authentication credentials.'),
        transient: new Rejection(503, 'error', 'Service unavailable.'),
        refusal: new Rejection(403, 'permission_denied', 'Your API key is missing required scopes: metrics:read'),
        too_much_data: new Rejection(504, 'error', 'The request timed out.'),
      },
    },
    options,
  );
