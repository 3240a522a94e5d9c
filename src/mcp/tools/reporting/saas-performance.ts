import { z } from 'zod';
import { saasReports } from '../../../services/sources/saas-performance.js';
import { after } from '../../inputs.js';
import { nextCursor, period } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';
import { askedPeriod, describedSource, sourcesFor, sourceTag } from './source-shapes.js';

const inCurrency = { ...sourceTag, currency: z.string() };
const measured = z.number().nullable();
const ifKnown = measured.optional();

const output = z.object({
  note: z.string().optional(),
  sources: z.array(describedSource),
  subscriptions: z.array(
    z.object({
      ...inCurrency,
      asOf: z.string(),
      activeSubscriptions: measured,
      customers: ifKnown,
      trials: measured,
      mrr: z.number(),
      arr: z.number(),
      pastDueMrr: ifKnown,
      cancellingMrr: ifKnown,
      startedInPeriod: ifKnown,
      endedInPeriod: ifKnown,
      byStatus: z.record(z.string(), z.number()).optional(),
    }),
  ),
  cadences: z.array(
    z.object({ ...inCurrency, cadence: z.string(), subscriptions: z.number(), customers: z.number(), mrr: z.number() }),
  ),
  unpricedItems: z.array(z.object({ ...inCurrency, reason: z.string(), items: z.number() })),
  payments: z.array(
    z.object({
      ...inCurrency,
      collected: ifKnown,
      paymentCount: ifKnown,
      refunded: ifKnown,
      refundCount: ifKnown,
      net: ifKnown,
      revenue: ifKnown,
      gaps: z.array(period),
    }),
  ),
  productEvents: z.array(
    z.object({
      ...sourceTag,
      event: z.string(),
      total: measured,
      averageDailyUsers: measured,
      from: z.string(),
      daily: z.array(measured).optional(),
      gaps: z.array(period),
    }),
  ),
  nextCursor,
});

export const saasPerformance = defineTool({
  name: 'saas_performance',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    'Subscription figures from Stripe and RevenueCat, and product events from PostHog: active subscriptions, trials, ' +
    'normalised MRR and ARR, counts by billing cadence, and the payments, refunds and daily events of the period. ' +
    'Each source and currency stays apart: never add them.',
  input: z.strictObject({ ...askedPeriod, after: after.optional() }),
  output,
  async run(input, call) {
    const reports = await saasReports(call.deps, await sourcesFor(call, input), input);
    const { items, nextCursor } = pageOf(reports, input);
    type Rows = Omit<z.input<typeof output>, 'note' | 'sources' | 'nextCursor'>;
    const all = <Table extends keyof Rows>(table: Table) =>
      items.flatMap((report: Partial<Rows>): unknown[] => report[table] ?? []) as Rows[Table];
    return {
      note:
        reports.length === 0
          ? 'No Stripe, RevenueCat or PostHog source is within reach. Connect one with integrations_connect.'
          : undefined,
      sources: items.map(({ source }) => source),
      subscriptions: all('subscriptions'),
      cadences: all('cadences'),
      unpricedItems: all('unpricedItems'),
      payments: all('payments'),
      productEvents: all('productEvents'),
      nextCursor,
    };
  },
});
