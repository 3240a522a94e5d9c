import { sql } from 'kysely';
import type { Period } from '../../domain/days.js';
import type { MicrosText } from '../../domain/money.js';
import { PAYING, type Subscription, type UnpricedReason } from '../../domain/sources/billing.js';
import type { Db } from '../database.js';
import { plainTable } from './table.js';

export const subscriptionsTable = plainTable<Subscription>('source_subscriptions', (one) => ({
  ...one,
  laterMrr: one.laterMrr.length > 0 ? one.laterMrr : null,
}));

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
    select currency, cadence, count(*)::int as subscriptions, count(distinct customer_id collate "C")::int as customers, sum(mrr) as mrr,
      coalesce(sum(mrr) filter (where is_cancelling), 0) as cancelling_mrr,
      coalesce(sum(mrr) filter (where status = 'past_due'), 0) as past_due_mrr
    from (
      select currency, cadence, customer_id, status, is_cancelling, case when later_mrr is null then mrr else coalesce((
        select (step ->> 'mrr')::numeric from jsonb_array_elements(later_mrr) as step
        where (step ->> 'from')::timestamptz <= ${at} order by step ->> 'from' desc limit 1), mrr) end as mrr
      from source_subscriptions where connection_id = ${connectionId} and status = any(${PAYING}) offset 0) as paying
    group by currency, rollup (cadence) order by currency, mrr desc`.execute(db);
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
    select day, currency, kind, count(*)::int, sum(amount) as amount from source_payments
    where connection_id = ${connectionId} and day between ${from} and ${to} and amount > 0 group by 1, 2, 3`.execute(
    db,
  );
  return rows;
}
