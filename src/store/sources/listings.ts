import { type RawBuilder, sql } from 'kysely';
import type { Day, Period } from '../../domain/days.js';
import type { MicrosText } from '../../domain/money.js';
import type { Customer, Order, Product } from '../../domain/sources/commerce.js';
import type { Db } from '../database.js';

export interface Slice {
  offset: number;
  limit: number;
}

type Stored<Item> = {
  [Key in keyof Item]: bigint extends Item[Key] ? Exclude<Item[Key], bigint> | MicrosText : Item[Key];
} & {
  connectionId: string;
};
export type StoredOrder = Stored<Omit<Order, 'lines' | 'refunds'>> & {
  day: Day;
  refunded: MicrosText;
};

const contains = (column: string, text: string) => sql`strpos(lower(${sql.ref(column)}), lower(${text})) > 0`;

/** One order over several sources. Each gives its own first rows, which its index has ready. */
async function sliceOf<Row>(
  db: Db,
  table: string,
  ids: string[],
  filters: RawBuilder<unknown>[],
  order: RawBuilder<unknown>,
  { offset, limit }: Slice,
) {
  const where = sql.join([sql`true`, ...filters], sql` and `);
  const [page, counted] = await Promise.all([
    sql<Row>`
      select found.* from unnest(${ids}::uuid[]) as source (id), lateral (
        select * from ${sql.table(table)} where connection_id = source.id and ${where} order by ${order} limit ${offset + limit}) as found
      order by ${order}, connection_id offset ${offset} limit ${limit}`.execute(db),
    sql<{ total: number }>`
      select count(*)::float8 as total from ${sql.table(table)} where connection_id = any(${ids}) and ${where}`.execute(
      db,
    ),
  ]);
  return { rows: page.rows, total: counted.rows[0]?.total ?? 0 };
}

/** Newest first, by each store's own days. */
export const listOrders = (
  db: Db,
  ids: string[],
  { from, to, financialStatus }: Partial<Period> & { financialStatus?: string },
  slice: Slice,
) =>
  sliceOf<StoredOrder>(
    db,
    'store_orders',
    ids,
    [
      sql`day between ${from ?? '-infinity'} and ${to ?? 'infinity'}`,
      ...(financialStatus ? [sql`financial_status = ${financialStatus}`] : []),
    ],
    sql`placed_at desc, external_id desc`,
    slice,
  );

export const listCustomers = (
  db: Db,
  ids: string[],
  search: { text: string } | { domain: string } | undefined,
  slice: Slice,
) =>
  sliceOf<Stored<Customer>>(
    db,
    'source_customers',
    ids,
    !search
      ? []
      : [
          'domain' in search
            ? sql`email_domain = ${search.domain}`
            : sql`(${contains('name', search.text)} or ${contains('email_domain', search.text)})`,
        ],
    sql`created_at desc, external_id desc`,
    slice,
  );

export const listProducts = (
  db: Db,
  ids: string[],
  { search, status }: { search?: string; status?: string },
  slice: Slice,
) =>
  sliceOf<Stored<Product>>(
    db,
    'store_products',
    ids,
    [...(search ? [contains('title', search)] : []), ...(status ? [sql`status = ${status}`] : [])],
    sql`lower(title), external_id`,
    slice,
  );

/** For customers whose source keeps no totals: their payments that moved money, less refunds, in each currency. */
export async function sumPaymentsOf(db: Db, customers: { connectionId: string; externalId: string }[]) {
  const { rows } = await sql<{
    connectionId: string;
    externalId: string;
    currency: string;
    payments: number;
    spent: MicrosText;
  }>`
    select given.*, sums.* from unnest(${customers.map(({ connectionId }) => connectionId)}::uuid[], ${customers.map(({ externalId }) => externalId)}::text[])
      as given (connection_id, external_id), lateral (
      select currency, count(*) filter (where kind = 'payment')::int as payments,
        round(sum(case kind when 'payment' then amount else -amount end)) as spent
      from source_payments where connection_id = given.connection_id and customer_id = given.external_id and amount > 0
      group by currency order by currency) as sums`.execute(db);
  return rows;
}
