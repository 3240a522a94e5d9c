import { sql } from 'kysely';
import { unique } from '../../domain/collections.js';
import type { Period } from '../../domain/days.js';
import type { MicrosText } from '../../domain/money.js';
import { PAYING, type Payment, type Subscription, type UnpricedReason } from '../../domain/sources/billing.js';
import type { Db } from '../database.js';
import { plainTable, type RecordTable, upsert } from './table.js';

export const subscriptionsTable = plainTable<Subscription>('source_subscriptions', (one) => ({
  ...one,
  laterMrr: one.laterMrr.length > 0 ? one.laterMrr : null,
}));

export const paymentsTable: RecordTable<Payment> = {
  name: 'source_payments',
  async write(db, pass, payments) {
    const ids = unique(payments.map(({ externalId }) => externalId));
    // The lookup is lateral, since the planner knows nothing yet of a table that a first sync is filling.
    const addToDays = (sign: number) =>
      sql`
        insert into source_payment_days as days
        select ${pass.connectionId}::uuid, day, currency, kind, count(*) * ${sign}::int, sum(amount) * ${sign}::int
        from unnest(${ids}::text[]) as id, lateral (
          select * from source_payments where connection_id = ${pass.connectionId} and external_id = id limit 1) as payment
        where amount > 0 group by day, currency, kind
        on conflict (connection_id, day, currency, kind) do update set count = days.count + excluded.count, amount = days.amount + excluded.amount`.execute(
        db,
      );
    await addToDays(-1);
    await upsert(db, 'source_payments', pass, payments);
    await addToDays(1);
  },
};

export interface PayingTotals {
  currency: string;
  /** Null for all cadences together. */
  cadence: string | null;
  subscriptions: number;
  customers: number;
  mrr: MicrosText;
  cancellingMrr: MicrosText;
  pastDueMrr: MicrosText;
}

/** Paying subscriptions, with the discounts that held at `at`. */
export async function sumPaying(db: Db, connectionId: string, at: Date): Promise<PayingTotals[]> {
  const { rows } = await sql<PayingTotals>`
    with paying as (
      select currency, cadence, customer_id, status, is_cancelling, case when later_mrr is null then mrr else coalesce((
        select (step ->> 'mrr')::bigint from jsonb_array_elements(later_mrr) as step
        where (step ->> 'from')::timestamptz <= ${at} order by step ->> 'from' desc limit 1), mrr) end as mrr
      from source_subscriptions where connection_id = ${connectionId} and status = any(${PAYING}) offset 0)
    select currency collate "C", cadence collate "C", count(*)::int as subscriptions,
      count(distinct customer_id collate "C")::int as customers, sum(mrr) as mrr,
      coalesce(sum(mrr) filter (where is_cancelling), 0) as cancelling_mrr,
      coalesce(sum(mrr) filter (where status = 'past_due'), 0) as past_due_mrr
    from paying group by 1, rollup (2) order by 1, mrr desc`.execute(db);
  return rows;
}

export async function countSubscriptions(db: Db, connectionId: string, { from, to }: Period) {
  const { rows } = await sql<{ currency: string; status: string; count: number; started: number; ended: number }>`
    select currency, status, count(*)::int, count(*) filter (where started_on between ${from} and ${to})::int as started,
      count(*) filter (where ended_on between ${from} and ${to})::int as ended
    from source_subscriptions where connection_id = ${connectionId} group by 1, 2 order by 1, 2`.execute(db);
  return rows;
}

export async function countUnpriced(db: Db, connectionId: string) {
  const { rows } = await sql<{ currency: string; reason: UnpricedReason; items: number }>`
    select currency, reason, count(*)::int as items from source_subscriptions, unnest(unpriced) as reason
    where connection_id = ${connectionId} and status = any(${PAYING}) and unpriced <> '{}' group by 1, 2 order by 1, 2`.execute(
    db,
  );
  return rows;
}

export interface CashDay {
  day: string;
  currency: string;
  kind: 'payment' | 'refund';
  count: number;
  amount: MicrosText;
}

export async function sumCashByDay(db: Db, connectionId: string, { from, to }: Period): Promise<CashDay[]> {
  const { rows } = await sql<CashDay>`
    select day, currency, kind, count, amount from source_payment_days
    where connection_id = ${connectionId} and day between ${from} and ${to} and count > 0`.execute(db);
  return rows;
}
