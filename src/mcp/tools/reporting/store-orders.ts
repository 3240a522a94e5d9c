import { z } from 'zod';
import { toMajor } from '../../../domain/money.js';
import { listOrders } from '../../../store/sources/listings.js';
import { after, day } from '../../inputs.js';
import { defineTool, READ } from '../../tool.js';
import { fitted, limit, listedSources, listing, NO_STORE, statusOf, storedStatus } from './store-shapes.js';

const STATUSES = [
  'paid',
  'pending',
  'authorized',
  'partially_paid',
  'partially_refunded',
  'refunded',
  'voided',
  'expired',
];

export const storeOrders = defineTool({
  name: 'store_orders',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    "List the stores' orders, newest first, with totals, statuses and line counts. Days are each store's. " +
    'Test and cancelled orders are listed and marked. For sums use store_revenue.',
  input: z.strictObject({
    from: day.optional(),
    to: day.optional(),
    financialStatus: statusOf(STATUSES),
    limit: limit(50, 20),
    after: after.optional(),
  }),
  output: z.object({
    ...listing,
    orders: z.array(
      z.object({
        source: z.string(),
        id: z.string(),
        name: z.string(),
        placedAt: z.string(),
        day: z.string(),
        currency: z.string(),
        total: z.number(),
        gross: z.number(),
        refunded: z.number(),
        currentTotal: z.number(),
        financialStatus: z.string().nullable(),
        fulfilmentStatus: z.string().nullable(),
        lineCount: z.number(),
        country: z.string().nullable(),
        test: z.boolean(),
        cancelled: z.boolean(),
      }),
    ),
  }),
  async run({ limit, after, ...filter }, call) {
    const { ids, described, sourceOf } = await listedSources(call, 'orders', filter);
    const financialStatus = storedStatus('financialStatus', filter.financialStatus, STATUSES);
    const slice = { offset: Number(after ?? 0), limit };
    const { rows, total } = await listOrders(call.deps.db, ids, { ...filter, financialStatus }, slice);
    const shown = rows.map(({ connectionId, externalId, cancelledAt, ...order }) => ({
      ...order,
      source: sourceOf({ connectionId }).name,
      id: externalId,
      placedAt: order.placedAt.toISOString(),
      total: toMajor(order.total),
      gross: toMajor(order.gross),
      refunded: toMajor(order.refunded),
      currentTotal: toMajor(order.currentTotal),
      cancelled: cancelledAt !== null,
    }));
    const { items, nextCursor } = fitted(shown, total, slice);
    return { note: ids.length > 0 ? undefined : NO_STORE, total, sources: described, orders: items, nextCursor };
  },
});
