import { sql } from 'kysely';
import type { RecordKind, RecordKinds, Records } from '../../domain/sources/records.js';
import type { Db } from '../database.js';
import { paymentsTable, subscriptionsTable } from './billing.js';
import { customersTable } from './customers.js';
import { ordersTable } from './orders.js';
import { metricDaysTable } from './series.js';
import { type Pass, plainTable, type RecordTable } from './table.js';

export const RECORD_TABLES: { [Kind in RecordKind]: RecordTable<RecordKinds[Kind]> } = {
  orders: ordersTable,
  customers: customersTable,
  products: plainTable('store_products'),
  subscriptions: subscriptionsTable,
  payments: paymentsTable,
  metricDays: metricDaysTable,
};

export async function writeRecords(db: Db, pass: Pass, records: Records): Promise<void> {
  const write = <Kind extends RecordKind>(kind: Kind, items: RecordKinds[Kind][] = []) =>
    items.length > 0 && RECORD_TABLES[kind].write(db, pass, items);
  for (const kind of Object.keys(records) as RecordKind[]) await write(kind, records[kind]);
}

/** How many records of each kind it holds. A kind of which it has none is left out. */
export async function countRecords(db: Db, id: string): Promise<Record<string, number>> {
  const counts = Object.entries(RECORD_TABLES).map(
    ([kind, { name }]) =>
      sql`select ${kind}::text as kind, count(*)::float8 from ${sql.table(name)} where connection_id = ${id}`,
  );
  const { rows } = await sql<{ kind: string; count: number }>`${sql.join(counts, sql` union all `)}`.execute(db);
  return Object.fromEntries(rows.filter(({ count }) => count > 0).map(({ kind, count }) => [kind, count]));
}
