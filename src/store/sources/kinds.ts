import type { RecordKind, RecordKinds } from '../../domain/sources/records.js';
import { ordersTable } from './orders.js';
import { plainTable, type RecordTable } from './table.js';

export const RECORD_TABLES: { [Kind in RecordKind]: RecordTable<RecordKinds[Kind]> } = {
  orders: ordersTable,
  customers: plainTable('source_customers'),
  products: plainTable('store_products'),
};
