import { z } from 'zod';
import { isWithin } from '../../domain/days.js';
import { counted, type Measure, metricDays, priced } from '../../domain/sources/series.js';
import { dailyStream, type Report } from '../daily-stream.js';
import type { Access } from '../platform.js';
import { attempt, PlatformError } from '../platform-error.js';
import type { SourceDefinition, SourceTransport } from '../record-source.js';
import { sendOnce } from '../send-once.js';
import { bodyOf, parseWords, type Wording } from '../source-replies.js';

const REVENUECAT: Wording = {
  name: 'RevenueCat',
  message: z.object({ message: z.string() }).transform(({ message }) => message),
};
const CURRENCIES = 'USD EUR GBP AUD CAD JPY BRL KRW CNY MXN SEK PLN NZD CHF'.split(' ');
const BY_DAY = '0';

const pasted = z.object({
  key: z
    .string()
    .regex(/^[\w-]{1,300}$/, 'That is not a RevenueCat key. Give a secret key for API v2, which begins with sk_.'),
  projectId: z
    .string('Give the project ID too, from the project settings.')
    .regex(/^\w{1,100}$/, 'A project ID has only letters and digits.'),
  currency: z
    .string()
    .toUpperCase()
    .pipe(z.enum(CURRENCIES, `Leave the currency empty, or give one of ${CURRENCIES.join(', ')}.`))
    .default('USD'),
});

const projects = z.object({ items: z.array(z.object({ id: z.string(), name: z.string() })) });
const point = z.object({ cohort: z.number(), measure: z.number().default(0), value: z.number().nullable() });
/** The older form: a day, and then the value of each measure. */
const row = z
  .tuple([z.number()], z.number().nullable())
  .transform(([cohort, ...values]) => values.map((value, measure) => ({ cohort, measure, value })));
const chart = z.object({
  // A week's figure must never be stored as a day's.
  resolution: z.literal('day').optional(),
  yaxis_currency: z.string().nullish(),
  measures: z.array(z.object({ unit: z.string().nullish() })).nullish(),
  values: z.array(z.union([point, row])).transform((values) => values.flat()),
});

async function get<T>(
  transport: SourceTransport,
  { baseUrl, secret: { key = '' } }: Access,
  path: string,
  shape: z.ZodType<T>,
) {
  const url = `${baseUrl ?? transport.standIn ?? 'https://api.revenuecat.com/v2'}/${path}`;
  const reply = await sendOnce(REVENUECAT.name, transport, {
    url,
    method: 'GET',
    headers: { authorization: `Bearer ${key}` },
  });
  return bodyOf(REVENUECAT, reply, key, shape);
}

/** A chart's first measure of the right unit is the one that it is named for. A day that it leaves out stays a gap. */
const reportOf =
  (transport: SourceTransport, name: string, measureIn: (currency: string) => Measure): Report =>
  async ({ access }, { from, to }) => {
    const { projectId, currency = 'USD' } = access.secret;
    const query = new URLSearchParams({ start_date: from, end_date: to, resolution: BY_DAY, currency });
    const { values, measures, yaxis_currency } = await get(
      transport,
      access,
      `projects/${projectId}/charts/${name}?${query}`,
      chart,
    );
    const measured = measureIn(yaxis_currency ?? currency);
    const wanted = Math.max(0, measures?.findIndex(({ unit }) => unit === (measured.currency ? '$' : '#')) ?? 0);
    const points = values
      .flatMap(({ cohort, measure, value }) =>
        measure === wanted && value !== null ? { day: new Date(cohort * 1000).toISOString().slice(0, 10), value } : [],
      )
      .filter(({ day }) => isWithin({ from, to }, day));
    return metricDays(
      measured,
      'total',
      points.map(({ day }) => day),
      points,
    );
  };

export const revenueCat: SourceDefinition = {
  provider: 'revenuecat',
  terms: {
    name: 'RevenueCat',
    command: 'revenuecat',
    fields: [
      { name: 'token', label: 'Secret API v2 key, with read access to charts' },
      { name: 'projectId', label: 'Project ID', plain: true },
      { name: 'currency', label: 'Currency for its figures, unless it is USD', plain: true },
    ],
    provides: ['daily revenue, MRR, active subscriptions and trials'],
    consent:
      "The project's daily totals are copied, and nothing about any one customer. Nothing in RevenueCat is changed.",
    ifRefused: 'use a v2 key of that project, with charts_metrics:charts:read',
  },
  revocation: {
    byHand:
      'RevenueCat lets no key revoke itself. In its dashboard, open Project settings, API keys, and revoke this secret key.',
  },
  sandbox: { path: '/revenuecat/v2', secrets: [{ key: 'sandbox', projectId: 'proj_sandbox', currency: 'USD' }] },
  create: (settings) => ({
    parseSecret: (text) => parseWords(pasted, text),
    async identify(access) {
      const { projectId = '', currency = 'USD' } = access.secret;
      await get(settings, access, `projects/${projectId}/charts/revenue/options`, z.object({}));
      // Reading the name takes a permission that the figures do not.
      const listed = await attempt(get(settings, access, 'projects', projects));
      if (listed instanceof PlatformError && !listed.permanent) throw listed;
      const name = listed instanceof PlatformError ? undefined : listed.items.find(({ id }) => id === projectId)?.name;
      return {
        externalId: projectId,
        name: name ?? projectId,
        scopes: null,
        expiresAt: null,
        timeZone: 'UTC',
        currency,
      };
    },
    streams: [
      dailyStream({
        name: 'charts',
        reports: [
          reportOf(settings, 'revenue', (currency) => priced('revenue', 'analytics', currency)),
          reportOf(settings, 'mrr', (currency) => priced('mrr', 'analytics', currency, false)),
          reportOf(settings, 'actives', () => counted('active_subscriptions', 'analytics', false)),
          reportOf(settings, 'trials', () => counted('active_trials', 'analytics', false)),
        ],
        historyDays: 365,
        // Late receipts and refunds change earlier days, and a long window costs no more requests.
        restatedDays: 90,
        windowDays: 366,
      }),
    ],
  }),
};
