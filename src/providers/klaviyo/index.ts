import { z } from 'zod';
import { daysOf } from '../../domain/days.js';
import { counted, metricDays, priced } from '../../domain/sources/series.js';
import { dailyStream, type Report } from '../daily-stream.js';
import type { SourceDefinition, SourceTransport } from '../record-source.js';
import { knownZone, parseWords } from '../source-replies.js';
import { KlaviyoApi } from './api.js';

const pasted = z.object({
  key: z.string().regex(/^[\w-]{7,300}$/, 'That is not a private Klaviyo key. Give one that begins with pk_.'),
});

/** Other integrations can have a metric of the same name, so only Klaviyo's own is read. Without one there is no series. */
const emailReport =
  (transport: SourceTransport, names: string[], metric: string, uniqueMetric?: string): Report =>
  async ({ access, profile }, period) => {
    const api = new KlaviyoApi(transport, access);
    const own = (await api.metrics()).filter(({ attributes }) => attributes.integration?.name === 'Klaviyo');
    const [found] = names.flatMap((name) => own.filter(({ attributes }) => attributes.name === name));
    if (!found) return [];
    const rows = await api.aggregate(found.id, ['count', 'unique'], undefined, period, profile.timeZone);
    const series = (name: string, of: 'count' | 'unique') =>
      metricDays(
        counted(name, 'marketing', of === 'count'),
        'total',
        daysOf(period),
        rows.map((row) => ({ day: row.day, value: row.of(of) })),
      );
    return [...series(metric, 'count'), ...(uniqueMetric ? series(uniqueMetric, 'unique') : [])];
  };

/** Placed Order counts all of a store's orders. Only those with a channel are ones that Klaviyo claims. */
const ordersReport =
  (transport: SourceTransport): Report =>
  async ({ access, profile: { timeZone, currency } }, period) => {
    const api = new KlaviyoApi(transport, access);
    const placed = (await api.metrics()).filter(({ attributes }) => attributes.name === 'Placed Order');
    const chosen = placed.find(({ attributes }) => attributes.integration?.name === 'Shopify') ?? placed[0];
    if (!chosen || !currency) return [];
    const rows = await api.aggregate(
      chosen.id,
      ['count', 'sum_value'],
      ['$attributed_channel', '$value_currency'],
      period,
      timeZone,
    );
    const claimed = rows.filter(({ dimensions: [channel] }) => channel);
    const inCurrency = claimed.filter(({ dimensions }) => (dimensions[1] || currency) === currency);
    const several =
      placed.length > 1
        ? `Of ${placed.length} Placed Order metrics, only that of ${chosen.attributes.integration?.name} is read.`
        : null;
    const foreign =
      inCurrency.length < claimed.length
        ? `attributed_revenue leaves out orders in other currencies than ${currency}.`
        : null;
    const days = daysOf(period);
    return [
      ...metricDays(
        counted('attributed_orders', 'marketing'),
        'total',
        days,
        claimed.map(({ day, of }) => ({ day, value: of('count') })),
        several,
      ),
      ...metricDays(
        priced('attributed_revenue', 'marketing', currency),
        'total',
        days,
        inCurrency.map(({ day, of }) => ({ day, value: of('sum_value') })),
        foreign ?? several,
      ),
    ];
  };

export const klaviyo: SourceDefinition = {
  provider: 'klaviyo',
  terms: {
    name: 'Klaviyo',
    command: 'klaviyo',
    fields: [{ name: 'token', label: 'Private API key, with read access to accounts and metrics' }],
    provides: ['daily emails received, opened and clicked', 'the orders that Klaviyo claims'],
    consent: 'Daily totals are copied, and nothing about any one profile. Nothing in Klaviyo is changed.',
    ifRefused: 'give it accounts:read and metrics:read',
  },
  revocation: {
    byHand: 'Klaviyo lets no key revoke itself. In Klaviyo, open Settings, API keys, and delete this private key.',
  },
  sandbox: { path: '/klaviyo/api', secrets: [{ key: 'sandbox' }] },
  create: (settings) => ({
    parseSecret: (text) => parseWords(pasted, text),
    async identify(access) {
      const { id, attributes } = await new KlaviyoApi(settings, access).account();
      return {
        externalId: id,
        name: attributes.contact_information?.organization_name || id,
        scopes: null,
        expiresAt: null,
        timeZone: knownZone(attributes.timezone),
        currency: attributes.preferred_currency?.toUpperCase() || null,
      };
    },
    streams: [
      dailyStream({
        name: 'metrics',
        reports: [
          emailReport(settings, ['Received Email'], 'emails_received'),
          emailReport(settings, ['Opened Email'], 'emails_opened', 'email_openers'),
          emailReport(settings, ['Clicked Email'], 'emails_clicked', 'email_clickers'),
          emailReport(settings, ['Bounced Email'], 'emails_bounced'),
          emailReport(settings, ['Unsubscribed from Email Marketing', 'Unsubscribed'], 'unsubscribes'),
          ordersReport(settings),
        ],
        // With a day more at each end, this stays within the year that one query may span.
        historyDays: 359,
        windowDays: 360,
        restatedDays: 7,
      }),
    ],
  }),
};
