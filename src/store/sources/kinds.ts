import type { RecordKind, RecordKinds } from '../../domain/sources/records.js';
import { paymentsTable, subscriptionsTable } from './billing.js';
import { customersTable } from './deletions.js';
import { ordersTable } from './orders.js';
import { metricDaysTable } from './series.js';
import { plainTable, type RecordTable } from './table.js';

export const RECORD_TABLES: { [Kind in RecordKind]: RecordTable<RecordKinds[Kind]> } = {
  orders: ordersTable,
  customers: customersTable,
  products: plainTable('store_products'),
  subscriptions: subscriptionsTable,
  payments: paymentsTable,
  metricDays: metricDaysTable,
};
