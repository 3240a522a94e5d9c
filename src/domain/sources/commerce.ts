import type { Micros, MicrosText } from '../money.js';

/** Every amount is in `currency`, the store's own, whatever the buyer paid in. */
export interface Order {
  externalId: string;
  name: string;
  placedAt: Date;
  currency: string;
  /** Before refunds and after discounts, with tax and shipping. */
  total: Micros;
  /** What it adds to revenue: the total, less gift cards and what was removed before it was paid for. */
  gross: Micros;
  /** What is left of the total after returns and edits. */
  currentTotal: Micros;
  /** The tax in `currentTotal`. */
  tax: Micros;
  test: boolean;
  cancelledAt: Date | null;
  /** The source's words, in lower case. */
  financialStatus: string | null;
  fulfilmentStatus: string | null;
  country: string | null;
  lineCount: number;
  /** Without gift cards. */
  lines: OrderLine[];
  /** Only those by which money went back. */
  refunds: Refund[];
}

export interface OrderLine {
  externalId: string;
  product: string;
  quantity: number;
  /** Less what was returned or removed. */
  keptQuantity: number;
  /** For what was kept, after discounts and before tax. */
  sales: Micros;
  /** Null where the store has not recorded one. */
  unitCost: Micros | null;
}

export interface Refund {
  externalId: string;
  refundedAt: Date;
  amount: Micros;
}

export interface Customer {
  externalId: string;
  name: string | null;
  /** From `emailDomainOf`. The address itself must not leave the provider. */
  emailDomain: string | null;
  country: string | null;
  createdAt: Date;
  /** These three are null where the source keeps no totals for a customer. */
  orderCount: number | null;
  spent: Micros | null;
  currency: string | null;
}

export interface Product {
  externalId: string;
  title: string;
  /** The source's word, in lower case. */
  status: string;
  type: string | null;
  vendor: string | null;
  currency: string;
  minPrice: Micros;
  maxPrice: Micros;
  /** Null where stock is not tracked. */
  inventory: number | null;
}

export const emailDomainOf = (address: string | null | undefined): string | null =>
  /@([^@\s]{1,253})$/.exec(address?.trim() ?? '')?.[1]?.toLowerCase() ?? null;

export type StoreDimension = 'total' | 'country' | 'product';

/**
 * Orders summed, without test and cancelled ones and their refunds.
 * A product has only `orders`, `gross`, `cost` and the units, and its `gross` is its lines' `sales`.
 */
export interface StoreFigures {
  currency: string;
  orders: number;
  gross: MicrosText;
  /** Paid back on these days, whenever the order was placed. */
  refunded: MicrosText;
  /** Paid back on these orders, whenever that was. */
  orderRefunds: MicrosText;
  /** These four leave out what was returned. */
  tax: MicrosText;
  cost: MicrosText;
  units: number;
  unitsWithoutCost: number;
  /** What was left out. */
  testOrders: number;
  cancelledOrders: number;
  cancelledTotal: MicrosText;
}
