import type { Period } from '../../domain/days.js';
import { toMajor } from '../../domain/money.js';
import { ratio } from '../../domain/reporting/figures.js';
import type { StoreFigures } from '../../domain/sources/commerce.js';
import { type Coverage, coverageOf, hasStream, type SyncedSource } from '../../domain/sources/source.js';
import { sumStoreDays } from '../../store/sources/store-days.js';
import type { Deps } from '../deps.js';

const NOTHING = {
  orders: 0,
  gross: '0',
  refunded: '0',
  orderRefunds: '0',
  tax: '0',
  testOrders: 0,
  cancelledOrders: 0,
  cancelledTotal: '0',
};

export const isStore = (source: SyncedSource): boolean => hasStream(source, 'orders');

const inMajorUnits = (sums: Pick<StoreFigures, 'currency' | keyof typeof NOTHING>) => ({
  currency: sums.currency,
  orders: sums.orders,
  gross: toMajor(sums.gross),
  refunded: toMajor(sums.refunded),
  net: toMajor(BigInt(sums.gross) - BigInt(sums.refunded)),
  averageOrderValue: ratio(toMajor(sums.gross), sums.orders),
  refundedOnTheseOrders: toMajor(sums.orderRefunds),
  tax: toMajor(sums.tax),
  testOrders: sums.testOrders,
  cancelledOrders: sums.cancelledOrders,
  cancelledTotal: toMajor(sums.cancelledTotal),
});

export interface StoreRevenue extends Coverage {
  /** Over the covered days, for each currency. Empty when no day is covered: that is a gap, not a zero. */
  totals: ReturnType<typeof inMajorUnits>[];
}

export async function storeRevenue({ db }: Deps, source: SyncedSource, period: Period): Promise<StoreRevenue> {
  const coverage = coverageOf(source, 'orders', period);
  if (!coverage.covered) return { ...coverage, totals: [] };
  const sums = await sumStoreDays(db, source.connectionId, coverage.covered);
  const totals = sums.length > 0 || !source.currency ? sums : [{ ...NOTHING, currency: source.currency }];
  return { ...coverage, totals: totals.map(inMajorUnits) };
}
