import { GraphQLError } from 'graphql';
import { DAY, later } from '../../domain/time.js';
import type { Row } from './shapes.js';
import { runShopifyql } from './shopifyql.js';
import type { Listed, Store } from './store.js';

interface Paging {
  first?: number;
  after?: string | null;
  query?: string | null;
  sortKey?: string;
}

export const denied = (message: string) => new GraphQLError(message, { extensions: { code: 'ACCESS_DENIED' } });
export const UNAPPROVED = 'This app is not approved to access the Customer object.';

const gid = (type: string, id: string) => `gid://shopify/${type}/${id}`;
const toCursor = (key: string) => Buffer.from(key).toString('base64');
const fromCursor = (cursor: string) => Buffer.from(cursor, 'base64').toString();
const totalOf = (amounts: number[]) => String(Number(amounts.reduce((total, amount) => total + amount, 0).toFixed(3)));

function sizeOf({ first }: Paging): number {
  if (first === undefined || first < 0) throw new GraphQLError('you must provide one of first or last');
  if (first > 250)
    throw new GraphQLError(
      'first cannot exceed 250. To query larger amounts of data with fewer limits, bulk operations should be used instead.',
    );
  return first;
}

const connection = <Node>(nodes: Node[], keyAt: (index: number) => string, hasNextPage: boolean) => ({
  nodes,
  edges: () => nodes.map((node, index) => ({ node, cursor: toCursor(keyAt(index)) })),
  pageInfo: { hasNextPage, endCursor: nodes.length > 0 ? toCursor(keyAt(nodes.length - 1)) : null },
});

const nested =
  <Node>(all: Node[]) =>
  (paging: Paging) => {
    const start = paging.after ? Number(fromCursor(paging.after)) : 0;
    const end = start + sizeOf(paging);
    return connection(all.slice(start, end), (index) => String(start + index + 1), end < all.length);
  };

function firstAfter(sorted: { key: string }[], key: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle]?.key ?? '') > key) high = middle;
    else low = middle + 1;
  }
  return low;
}

function updatedSince(query: string | null | undefined): string {
  if (!query) return '';
  const since = Date.parse(/^updated_at:>='([^']+)'$/.exec(query)?.[1] ?? '');
  if (Number.isNaN(since)) throw new GraphQLError("Only the search updated_at:>='…' is simulated.");
  return new Date(since).toISOString();
}

/** The fields of the query root, as plain objects for graphql-js to walk. */
export function rootOf(store: Store) {
  const { settings, demo } = store;
  const has = (scope: string) =>
    settings.scopes.includes(`read_${scope}`) || settings.scopes.includes(`write_${scope}`);
  const money = (amount: string, currencyCode = demo.currency) => ({ amount, currencyCode });
  // An error that a resolver returns is one that it throws.
  const personal = <T>(value: T) => (settings.personalData === 'approved' ? value : denied(UNAPPROVED));
  const oldest = has('all_orders') ? '' : later(store.clock.now(), -60 * DAY).toISOString();

  function list<Name extends Listed, Node>(
    name: Name,
    paging: Paging,
    toNode: (row: Row<Name>) => Node,
    isShown = (_: Row<Name>) => true,
  ) {
    if (!has(name)) throw denied(`Access denied for ${name} field.`);
    const size = settings.emptyPages > 0 && settings.emptyPages-- ? 0 : Math.min(sizeOf(paging), settings.mostPerPage);
    const [after, since] = [fromCursor(paging.after ?? ''), updatedSince(paging.query)];
    const found: { key: string; row: Row<Name> }[] = [];
    const sorted = store.inOrder(name, paging.sortKey ?? 'ID');
    for (let index = firstAfter(sorted, after); found.length <= size; index++) {
      const entry = sorted[index];
      if (!entry) break;
      if ((entry.row as Row<Listed>).updatedAt >= since && isShown(entry.row)) found.push(entry);
    }
    const nodes = found.slice(0, size).map(({ row }) => toNode(row));
    return connection(nodes, (index) => found[index]?.key ?? '', found.length > size);
  }

  function order(row: Row<'orders'>) {
    const bag = (amount: string) => ({ shopMoney: money(amount, row.currency) });
    const refunded = (refunds: typeof row.refunds) => () =>
      bag(totalOf(refunds.flatMap(({ transactions }) => transactions.map(({ amount }) => Number(amount)))));
    store.ordersServed++;
    const lines = row.lines.map(({ title, quantity, returned, price, unitCost, giftCard = false }, index) => ({
      id: gid('LineItem', `${row.id}${String(index).padStart(4, '0')}`),
      title,
      quantity,
      isGiftCard: giftCard,
      currentQuantity: quantity - returned,
      priceAfterAllDiscountsBeforeTaxesSet: bag(totalOf([Number(price) * (quantity - returned)])),
      variant: has('products')
        ? { inventoryItem: { unitCost: unitCost && money(unitCost) } }
        : denied('Access denied for variant field.'),
    }));
    return {
      id: gid('Order', row.id),
      name: `#${row.id}`,
      createdAt: row.processedAt,
      processedAt: row.processedAt,
      updatedAt: row.updatedAt,
      cancelledAt: row.cancelledAt,
      test: row.test,
      displayFinancialStatus: row.financialStatus,
      displayFulfillmentStatus: row.fulfillmentStatus,
      totalPriceSet: bag(row.total),
      currentTotalPriceSet: bag(row.currentTotal ?? row.total),
      totalReceivedSet: bag(row.received ?? row.total),
      currentTotalTaxSet: bag(row.tax),
      totalRefundedSet: refunded(row.refunds),
      shippingAddress: personal(row.country && { countryCodeV2: row.country }),
      lineItems: nested(lines),
      refunds: row.refunds.map((refund, index) => ({
        id: gid('Refund', `${row.id}${index}`),
        processedAt: refund.processedAt,
        totalRefundedSet: refunded([refund]),
        transactions: nested(
          refund.transactions.map(({ amount, status }) => ({ kind: 'REFUND', status, amountSet: bag(amount) })),
        ),
      })),
    };
  }

  const customer = (row: Row<'customers'>) => ({
    ...row,
    id: gid('Customer', row.id),
    numberOfOrders: String(row.orders),
    amountSpent: money(row.spent),
    displayName: personal([row.firstName, row.lastName].join(' ').trim() || row.email || ''),
    firstName: personal(row.firstName),
    lastName: personal(row.lastName),
    defaultEmailAddress: personal(row.email && { emailAddress: row.email }),
    defaultAddress: personal(row.country && { countryCodeV2: row.country }),
  });

  function product(row: Row<'products'>) {
    const prices = row.prices.map(Number);
    return {
      ...row,
      id: gid('Product', row.id),
      productType: row.type,
      tracksInventory: row.inventory !== null,
      totalInventory: row.inventory ?? 0,
      priceRangeV2: {
        minVariantPrice: money(String(Math.min(...prices))),
        maxVariantPrice: money(String(Math.max(...prices))),
      },
    };
  }

  return {
    shop: {
      name: demo.name,
      myshopifyDomain: `${store.handle}.myshopify.com`,
      ianaTimezone: settings.timeZone,
      currencyCode: demo.currency,
    },
    currentAppInstallation: { accessScopes: settings.scopes.map((handle) => ({ handle })) },
    orders: (paging: Paging) => list('orders', paging, order, ({ processedAt }) => processedAt >= oldest),
    customers: (paging: Paging) => list('customers', paging, customer),
    products: (paging: Paging) => list('products', paging, product),
    order({ id }: { id: string }) {
      if (!has('orders')) throw denied('Access denied for order field.');
      const row = store.records.get('orders', id.replace('gid://shopify/Order/', ''));
      return row && row.processedAt >= oldest ? order(row) : null;
    },
    shopifyqlQuery: ({ query }: { query: string }) =>
      has('reports') && settings.personalData === 'approved'
        ? runShopifyql(store, query)
        : denied('Access denied for shopifyqlQuery field.'),
    appUninstall() {
      settings.installed = false;
      store.tokens.clear();
      return { userErrors: [] };
    },
  };
}
