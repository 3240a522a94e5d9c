import { sql } from 'kysely';
import { dayIn } from '../../domain/days.js';
import { sum } from '../../domain/money.js';
import type { Order } from '../../domain/sources/commerce.js';
import type { Db } from '../database.js';
import { latestOf, type Pass, type RecordTable, relationOf, upsert } from './table.js';

/** Marks the days on which these orders and their refunds now lie. */
async function markDays(db: Db, connectionId: string, ids: string[]): Promise<void> {
  await sql`
    insert into store_stale_days
    select distinct ${connectionId}::uuid, day from unnest(${ids}::text[]) as given (id), lateral (
      select day from store_orders where connection_id = ${connectionId} and external_id = id
      union all select day from store_refunds where connection_id = ${connectionId} and order_id = id) as days
    on conflict do nothing`.execute(db);
}

async function writeParts(db: Db, { connectionId, timeZone }: Pass, orders: Order[], known: string[]): Promise<void> {
  const lines = orders.flatMap(({ externalId: orderId, lines }) => lines.map((line) => ({ orderId, ...line })));
  const refunds = orders.flatMap(({ externalId: orderId, refunds }) =>
    refunds.map((refund) => ({ orderId, ...refund, day: dayIn(timeZone, refund.refundedAt) })),
  );
  const earlier = await dropParts(db, connectionId, known);
  // A store knows only what a product costs now, so the cost that was first seen on a line stays.
  const costs = new Map(earlier.map(({ externalId, unitCost }) => [externalId, unitCost]));
  const costed = lines.map((line) => ({ ...line, unitCost: costs.get(line.externalId) ?? line.unitCost }));
  await sql`
    with lines as (
      insert into store_order_lines
      select ${connectionId}, order_id, external_id, product, quantity, kept_quantity, sales, unit_cost
      from ${relationOf('store_order_lines', costed)} on conflict do nothing)
    insert into store_refunds
    select ${connectionId}, order_id, external_id, refunded_at, day, amount from ${relationOf('store_refunds', refunds)}`.execute(
    db,
  );
}

/** Deletes the lines and refunds of these orders, and gives what the lines cost. */
async function dropParts(db: Db, connectionId: string, ids: string[]) {
  if (ids.length === 0) return [];
  const { rows } = await sql<{ externalId: string; unitCost: string | null }>`
    with refunds as (delete from store_refunds where connection_id = ${connectionId} and order_id = any(${ids}))
    delete from store_order_lines where connection_id = ${connectionId} and order_id = any(${ids})
    returning external_id, unit_cost`.execute(db);
  return rows;
}

export const ordersTable: RecordTable<Order> = {
  name: 'store_orders',

  async write(db, pass, given) {
    const { connectionId, timeZone } = pass;
    const orders = latestOf(given);
    const ids = orders.map(({ externalId }) => externalId);
    const found = await sql<{ id: string }>`
      select id from unnest(${ids}::text[]) as given (id),
      lateral (select from store_orders where connection_id = ${connectionId} and external_id = id limit 1) as known`.execute(
      db,
    );
    const known = found.rows.map(({ id }) => id);
    if (known.length > 0) await markDays(db, connectionId, known);
    const rows = orders.map(({ lines: _, refunds, ...order }) => ({
      ...order,
      day: dayIn(timeZone, order.placedAt),
      refunded: sum(refunds.map(({ amount }) => amount)),
    }));
    await upsert(db, 'store_orders', pass, rows);
    await writeParts(db, pass, orders, known);
    await markDays(db, connectionId, ids);
  },

  async prune(db, { connectionId, startedAt }, from) {
    const { rows } = await sql<{ id: string }>`
      select external_id as id from store_orders
      where connection_id = ${connectionId} and seen_at < ${startedAt} and day >= ${from ?? '-infinity'}`.execute(db);
    const ids = rows.map(({ id }) => id);
    await markDays(db, connectionId, ids);
    await dropParts(db, connectionId, ids);
    await sql`delete from store_orders where connection_id = ${connectionId} and external_id = any(${ids})`.execute(db);
  },
};

/** Cuts the days anew, also for orders that the store no longer gives. */
export async function redateOrders(db: Db, connectionId: string, timeZone: string): Promise<void> {
  await sql`
    with orders as (
      update store_orders set day = (placed_at at time zone ${timeZone})::date where connection_id = ${connectionId} returning day
    ), refunds as (
      update store_refunds set day = (refunded_at at time zone ${timeZone})::date where connection_id = ${connectionId} returning day)
    insert into store_stale_days
    select ${connectionId}::uuid, day from (
      select day from orders union select day from refunds union select day from store_days where connection_id = ${connectionId}) as days
    on conflict do nothing`.execute(db);
}
