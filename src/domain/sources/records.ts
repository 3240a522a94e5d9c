import type { Payment, Subscription } from './billing.js';
import type { Customer, Order, Product } from './commerce.js';
import type { MetricDay } from './series.js';

/** Takes the place of a record that the source has deleted. */
export interface Deleted {
  externalId: string;
  deleted: true;
}

/** Everything that a source can import, by kind. A kind has a table and a line in `store/sources/kinds.ts`. */
export interface RecordKinds {
  orders: Order;
  customers: Customer | Deleted;
  products: Product;
  subscriptions: Subscription;
  payments: Payment;
  metricDays: MetricDay;
}

export type RecordKind = keyof RecordKinds;

export type Records = { [Kind in RecordKind]?: RecordKinds[Kind][] };
