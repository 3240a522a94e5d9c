import { z } from 'zod';
import { addDays, dayIn } from '../../domain/days.js';
import { larger, smaller, sum } from '../../domain/money.js';
import type { Order } from '../../domain/sources/commerce.js';
import { DAY, later } from '../../domain/time.js';
import type { Stream } from '../record-source.js';
import type { AdminApi } from './api.js';
import { connectionOf, decimal, instant, legacyId, mayRead, readList } from './lists.js';
import { QUERIES } from './queries.js';

const WINDOW_MS = 60 * DAY;
const WINDOW_NOTE =
  "The app lacks the read_all_orders scope, so Shopify gives only the last 60 days' orders, and no refund or edit of an older one.";
const REDACTED_NOTE = 'Shopify withholds some fields from the app, such as shipping countries or product costs.';

const amount = z.object({ shopMoney: z.object({ amount: decimal }) });
const lines = connectionOf(
  z.object({
    id: z.string(),
    title: z.string(),
    quantity: z.int(),
    currentQuantity: z.int(),
    isGiftCard: z.boolean(),
    priceAfterAllDiscountsBeforeTaxesSet: amount,
    variant: z.object({ inventoryItem: z.object({ unitCost: z.object({ amount: decimal }).nullable() }) }).nullish(),
  }),
);
const transaction = z.object({ kind: z.string(), status: z.string(), amountSet: amount });
const order = z.object({
  id: z.string(),
  name: z.string(),
  processedAt: instant,
  cancelledAt: instant.nullable(),
  test: z.boolean(),
  displayFinancialStatus: z.string().nullable(),
  displayFulfillmentStatus: z.string(),
  totalPriceSet: z.object({ shopMoney: z.object({ amount: decimal, currencyCode: z.string() }) }),
  currentTotalPriceSet: amount,
  totalReceivedSet: amount,
  currentTotalTaxSet: amount,
  shippingAddress: z.object({ countryCodeV2: z.string().nullable() }).nullish(),
  refunds: z.array(
    z.object({ id: z.string(), processedAt: instant, transactions: z.object({ nodes: z.array(transaction) }) }),
  ),
  lineItems: lines,
});
const shape = z.object({ list: connectionOf(order) });
const moreLines = z.object({ order: z.object({ lineItems: lines }).nullable() });

/** A refund can be a mere restocking, or be pending or have failed. */
const paidBack = (transactions: z.output<typeof transaction>[]) =>
  sum(
    transactions
      .filter(({ kind, status }) => kind === 'REFUND' && status === 'SUCCESS')
      .map(({ amountSet }) => amountSet.shopMoney.amount),
  );

/**
 * Shopify's total goes on holding what was edited out or exchanged. Where that was never paid for, no refund will take
 * it off. A gift card is revenue in the order that it pays for, so it is none when it is sold.
 */
function grossOf({ totalPriceSet, currentTotalPriceSet, totalReceivedSet, lineItems }: z.output<typeof order>) {
  const charged = smaller(
    totalPriceSet.shopMoney.amount,
    larger(currentTotalPriceSet.shopMoney.amount, totalReceivedSet.shopMoney.amount),
  );
  const giftCards = lineItems.nodes.filter((line) => line.isGiftCard);
  return larger(0n, charged - sum(giftCards.map((line) => line.priceAfterAllDiscountsBeforeTaxesSet.shopMoney.amount)));
}

const toOrder = (node: z.output<typeof order>): Order => ({
  externalId: legacyId(node.id),
  name: node.name,
  placedAt: node.processedAt,
  currency: node.totalPriceSet.shopMoney.currencyCode,
  total: node.totalPriceSet.shopMoney.amount,
  gross: grossOf(node),
  currentTotal: node.currentTotalPriceSet.shopMoney.amount,
  tax: node.currentTotalTaxSet.shopMoney.amount,
  test: node.test,
  cancelledAt: node.cancelledAt,
  financialStatus: node.displayFinancialStatus?.toLowerCase() ?? null,
  fulfilmentStatus: node.displayFulfillmentStatus.toLowerCase(),
  country: node.shippingAddress?.countryCodeV2 ?? null,
  lineCount: node.lineItems.nodes.length,
  lines: node.lineItems.nodes
    .filter((line) => !line.isGiftCard)
    .map((line) => ({
      externalId: legacyId(line.id),
      product: line.title,
      quantity: line.quantity,
      keptQuantity: line.currentQuantity,
      sales: line.priceAfterAllDiscountsBeforeTaxesSet.shopMoney.amount,
      unitCost: line.variant?.inventoryItem.unitCost?.amount ?? null,
    })),
  refunds: node.refunds
    .map(({ id, processedAt, transactions }) => ({
      externalId: legacyId(id),
      refundedAt: processedAt,
      amount: paidBack(transactions.nodes),
    }))
    .filter((refund) => refund.amount > 0n),
});

export const ordersStream = (api: AdminApi): Stream => ({
  name: 'orders',
  // A deleted order leaves no trace.
  rereadEveryMs: 7 * DAY,

  async read(request) {
    const { access, profile, since } = request;
    const costs = mayRead(profile, 'products');
    const list = { query: QUERIES.orders, shape, variables: { costs }, ifRedacted: REDACTED_NOTE };
    const { nodes, notes = [], ...page } = await readList(api, request, list);
    for (const { id, lineItems } of nodes)
      for (let { pageInfo } = lineItems; pageInfo.hasNextPage && pageInfo.endCursor; ) {
        const { data } = await api.queryPatiently(
          access,
          QUERIES.moreLines,
          { id, costs, after: pageInfo.endCursor },
          moreLines,
        );
        if (!data.order) break;
        lineItems.nodes.push(...data.order.lineItems.nodes);
        pageInfo = data.order.lineItems.pageInfo;
      }

    const isLimited = !profile.scopes?.includes('read_all_orders');
    // The day on which the window opens is not whole.
    const firstWholeDay = addDays(dayIn(profile.timeZone, later(api.settings.clock.now(), -WINDOW_MS)), 1);
    return {
      ...page,
      records: { orders: nodes.map(toOrder) },
      from: isLimited ? firstWholeDay : undefined,
      listedAll: since ? [] : ['orders'],
      notes: isLimited ? [WINDOW_NOTE, ...notes] : notes,
    };
  },
});
