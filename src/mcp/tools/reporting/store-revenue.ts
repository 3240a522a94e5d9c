import { z } from 'zod';
import { partialNote, periodFor } from '../../../domain/sources/source.js';
import { isStore, storeRevenue as revenueOf } from '../../../services/sources/revenue.js';
import { after } from '../../inputs.js';
import { nextCursor, period } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';
import { askedPeriod, describedSource, sourcesFor } from './source-shapes.js';
import { NO_STORE } from './store-shapes.js';

const DEFINITIONS =
  'gross is after discounts, with tax and shipping, and counts a gift card when it is spent. refunded is what was paid back on these days, whenever the order was placed, and net is gross less that. ' +
  'Test and cancelled orders are left out of all three, and chargebacks are not read. The figures hold nothing of the days in gaps.';

const figure = z.number().nullable().default(null);
const detail = z.number().nullable().optional();

export const storeRevenue = defineTool({
  name: 'store_revenue',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    "Each store's revenue over a period: gross, refunded and net, with the order count, in its own currency and days. " +
    'Nothing is converted. Days in gaps were not read: they are unknown, not zero.',
  input: z.strictObject({ ...askedPeriod, after: after.optional() }),
  output: z.object({
    note: z.string(),
    stores: z.array(
      describedSource.extend({
        currency: z.string().nullable(),
        orders: figure,
        gross: figure,
        refunded: figure,
        net: figure,
        averageOrderValue: detail,
        refundedOnTheseOrders: detail,
        tax: detail,
        testOrders: detail,
        cancelledOrders: detail,
        cancelledTotal: detail,
        gaps: z.array(period),
        partialDay: z.string().nullable(),
      }),
    ),
    nextCursor,
  }),
  async run(input, call) {
    const stores = (await sourcesFor(call, input)).filter(isStore);
    const rows = await Promise.all(
      stores.map(async (source) => {
        const { streams: _, ...store } = source;
        const asked = periodFor(source, input, call.deps.clock.now());
        const { totals, syncedAt, ...coverage } = await revenueOf(call.deps, source, asked);
        const notes = [...coverage.notes, ...(coverage.partialDay ? [partialNote(coverage.partialDay)] : [])];
        const shared = { ...store, ...asked, ...coverage, notes, syncedAt: syncedAt?.toISOString() ?? null };
        return totals.length > 0 ? totals.map((total) => ({ ...shared, ...total })) : [shared];
      }),
    );
    const { items, nextCursor } = pageOf(rows.flat(), input);
    return { note: stores.length > 0 ? DEFINITIONS : NO_STORE, stores: items, nextCursor };
  },
});
