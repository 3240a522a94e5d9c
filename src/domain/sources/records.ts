import type { Customer, Order, Product } from './commerce.js';

/** Everything that a source can import, by kind. A kind has a table and a line in `store/sources/kinds.ts`. */
export interface RecordKinds {
  orders: Order;
  customers: Customer;
  products: Product;
}

export type RecordKind = keyof RecordKinds;

export type Records = { [Kind in RecordKind]?: RecordKinds[Kind][] };
