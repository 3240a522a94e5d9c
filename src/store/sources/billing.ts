import { sql } from 'kysely';
import type { Payment, Subscription } from '../../domain/sources/billing.js';
import type { Db } from '../database.js';

const toJson = (rows: object[]) => JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? `${value}` : value));

export async function saveSubscriptions(db: Db, connectionId: string, subscriptions: Subscription[]): Promise<void> {
  await sql`
    insert into source_subscriptions
    select ${connectionId}::uuid, id, "customerId", status, currency, cadence, mrr, nullif("laterMrr", '[]'), unpriced,
      "isCancelling", "startedOn", "endedOn"
    from jsonb_to_recordset(${toJson(subscriptions)}::jsonb) as given (id text, "customerId" text, status text, currency text,
      cadence text, mrr numeric, "laterMrr" jsonb, unpriced text[], "isCancelling" boolean, "startedOn" date, "endedOn" date)
    on conflict (connection_id, id) do update set customer_id = excluded.customer_id, status = excluded.status,
      currency = excluded.currency, cadence = excluded.cadence, mrr = excluded.mrr, later_mrr = excluded.later_mrr,
      unpriced = excluded.unpriced, is_cancelling = excluded.is_cancelling, started_on = excluded.started_on,
      ended_on = excluded.ended_on`.execute(db);
}

export async function savePayments(db: Db, connectionId: string, payments: Payment[]): Promise<void> {
  await sql`
    insert into source_payments
    select ${connectionId}::uuid, given.* from jsonb_to_recordset(${toJson(payments)}::jsonb)
      as given (id text, kind text, "customerId" text, day date, currency text, amount numeric)
    on conflict (connection_id, id) do update
      set customer_id = excluded.customer_id, day = excluded.day, amount = excluded.amount`.execute(db);
}
