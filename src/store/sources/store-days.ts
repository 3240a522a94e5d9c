import { sql } from 'kysely';
import type { Day, Period } from '../../domain/days.js';
import type { StoreDimension, StoreFigures } from '../../domain/sources/commerce.js';
import type { Db } from '../database.js';

const SUMS = sql`
  currency, sum(orders)::float8 as orders, sum(gross) as gross, sum(refunded) as refunded, sum(order_refunds) as order_refunds,
  sum(tax) as tax, sum(cost) as cost, sum(units)::float8 as units, sum(units_without_cost)::float8 as units_without_cost,
  sum(test_orders)::float8 as test_orders, sum(cancelled_orders)::float8 as cancelled_orders, sum(cancelled_total) as cancelled_total`;

type Key = 'day' | 'segment';

/** For each currency, and for each day or segment that has any. Only the days that the orders stream covers are whole. */
export async function sumStoreDays<By extends Key = never>(
  db: Db,
  connectionId: string,
  { from, to }: Period,
  { dimension = 'total', by = [], segments }: { dimension?: StoreDimension; by?: By[]; segments?: string[] } = {},
) {
  const keys = sql.join([...by, 'currency'].map((key) => sql.id(key)));
  const { rows } = await sql<StoreFigures & Pick<{ day: Day; segment: string }, By>>`
    select ${sql.join([...by.map((key) => sql.id(key)), SUMS])} from store_days
    where connection_id = ${connectionId} and dimension = ${dimension} and day between ${from} and ${to}
      ${segments ? sql`and segment = any(${segments})` : sql``}
    group by ${keys} order by ${keys}`.execute(db);
  return rows;
}

/** Sums the days whose orders or refunds have changed. */
export async function refreshStoreDays(db: Db, connectionId: string): Promise<void> {
  const stale = await sql<{ day: Day }>`
    delete from store_stale_days where connection_id = ${connectionId} returning day`.execute(db);
  const days = stale.rows.map(({ day }) => day);
  if (days.length === 0) return;
  await sql`delete from store_days where connection_id = ${connectionId} and day = any(${days})`.execute(db);
  // The lookups are lateral, since the planner knows nothing yet of tables that a first sync has just filled.
  await sql`
    with placed as (
      select *, not test and cancelled_at is null as counts from store_orders
      where connection_id = ${connectionId} and day = any(${days})
    ), sold as materialized (
      select day, currency, country, line.* from placed, lateral (
        select product, sum(sales) as sales, coalesce(sum(unit_cost * kept_quantity), 0) as cost, sum(kept_quantity) as units,
          coalesce(sum(kept_quantity) filter (where unit_cost is null), 0) as uncosted
        from store_order_lines where connection_id = ${connectionId} and order_id = placed.external_id group by product) as line
      where counts
    ), parts (day, currency, country, orders, gross, refunded, order_refunds, tax, cost, units, uncosted, tests, cancelled, lost) as (
      select day, currency, country, count(*), sum(gross), 0, sum(refunded), sum(tax), 0, 0, 0, 0, 0, 0
      from placed where counts group by 1, 2, 3
      union all
      select day, currency, country, 0, 0, 0, 0, 0, 0, 0, 0, count(*) filter (where test), count(*) filter (where not test),
        coalesce(sum(total) filter (where not test), 0)
      from placed where not counts group by 1, 2, 3
      union all
      select day, currency, country, 0, 0, 0, 0, 0, sum(cost), sum(units), sum(uncosted), 0, 0, 0 from sold group by 1, 2, 3
      union all
      select day, currency, country, 0, 0, sum(amount), 0, 0, 0, 0, 0, 0, 0, 0 from store_refunds, lateral (
        select currency, country from store_orders
        where connection_id = ${connectionId} and external_id = order_id and not test and cancelled_at is null limit 1) as its
      where connection_id = ${connectionId} and day = any(${days}) group by 1, 2, 3
    )
    insert into store_days
    select ${connectionId}::uuid, dimension, day, segment, currency, sum(orders), sum(gross), sum(refunded), sum(order_refunds), sum(tax),
      sum(cost), sum(units), sum(uncosted), sum(tests), sum(cancelled), sum(lost)
    from parts, lateral (values ('total', ''), ('country', coalesce(country, '(not set)'))) as split (dimension, segment)
    group by dimension, day, segment, currency
    union all
    select ${connectionId}, 'product', day, product, currency, count(*), sum(sales), 0, 0, 0, sum(cost), sum(units), sum(uncosted), 0, 0, 0
    from sold group by day, product, currency`.execute(db);
}
