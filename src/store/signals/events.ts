import { sql } from 'kysely';
import type { LedgerEvent } from '../../domain/signals/signal.js';
import type { Db } from '../database.js';

/** Of a row's `ledgerKey`. */
const keyHashOf = (eventId: string) => sql`sha256(convert_to(kind || ' ' || ${sql.raw(eventId)}, 'UTF8'))`;

/**
 * Writes the ledger, the outbox and the counts in one statement, and returns each new `ledgerKey`. No key may come
 * twice in `events`. They go in by id, so that two processes with the same events cannot deadlock. One that was
 * erased is not new. Its hash is taken only if the Signal has any such.
 */
export async function appendEvents(db: Db, signalId: string, events: LedgerEvent[], now: Date): Promise<Set<string>> {
  const rows = JSON.stringify(events);
  const { rows: written } = await sql<{ ids: string[] | null }>`
    with given as materialized (
      select nextval('event_ledger_position_seq') as position, * from json_to_recordset(${rows}::json) as given(
        "eventId" text, "eventName" text, kind text, source text, "eventTime" bigint, people text[], payload text)
    ), added as (
      insert into event_ledger (signal_id, event_id, position, event_name, kind, source, event_time, received_at, people)
      overriding system value
      select ${signalId}, "eventId", position, "eventName", kind, source, to_timestamp("eventTime"), ${now}, people
      from given
      where not exists (select from erased_events where signal_id = ${signalId})
        or not exists (select from erased_events where signal_id = ${signalId} and key_hash = ${keyHashOf('"eventId"')})
      order by "eventId" collate "C", kind
      on conflict do nothing
      returning event_id, position, kind
    ), queued as (
      insert into event_outbox (signal_id, position, event_name, event_time, received_at, payload)
      select ${signalId}, position, "eventName", to_timestamp("eventTime"), ${now}, payload from given
      where kind = 'observed' and (position in (select position from added)) is true
    ), counted as (
      insert into event_counts as counts (signal_id, minute, observed, test, modeled, last_event_at)
      select ${signalId}, date_trunc('minute', ${now}::timestamptz), count(*) filter (where kind = 'observed'),
        count(*) filter (where kind = 'test'), count(*) filter (where kind = 'modeled'),
        case when bool_or(kind = 'observed') then ${now}::timestamptz end
      from added having count(*) > 0
      on conflict (signal_id, minute) do update set observed = counts.observed + excluded.observed,
        test = counts.test + excluded.test, modeled = counts.modeled + excluded.modeled,
        last_event_at = greatest(counts.last_event_at, excluded.last_event_at)
    )
    select json_agg(kind || ' ' || event_id) as ids from added`.execute(db);
  return new Set(written[0]?.ids);
}

export const findEvent = (db: Db, signalId: string, eventId: string) =>
  db
    .selectFrom('eventLedger')
    .selectAll()
    .where('signalId', '=', signalId)
    .where('eventId', '=', eventId)
    .orderBy(sql`kind <> 'observed'`)
    .executeTakeFirst();

/**
 * Deletes the events that carry any of `people`, or with `alone`, those that carry no other key besides.
 * It reads the Signal's whole ledger: an index would slow every event down for the sake of a rare request.
 */
export async function eraseEvents(db: Db, signalId: string, people: string[], now: Date, { alone = false } = {}) {
  const { rows } = await sql<{ position: string; people: string[] }>`
    with erased as (
      delete from event_ledger
      where signal_id = ${signalId} and people && ${people}::text[] and (${!alone} or people <@ ${people}::text[])
      returning kind, event_id, position, people
    ), remembered as (
      insert into erased_events (signal_id, key_hash, erased_at)
      select ${signalId}, ${keyHashOf('event_id')}, ${now} from erased on conflict do nothing
    )
    select position, people from erased`.execute(db);
  return rows;
}

export async function forgetErasuresBefore(db: Db, signalId: string, cutOff: Date): Promise<void> {
  await db.deleteFrom('erasedEvents').where('signalId', '=', signalId).where('erasedAt', '<', cutOff).execute();
}

/** Returns how many went. The verification event holds nothing of anyone, and stays so that it is written only once. */
export async function deleteEventsBefore(db: Db, signalId: string, cutOff: Date, limit: number): Promise<number> {
  const { numAffectedRows } = await sql`
    delete from event_ledger where ctid = any(array(
      select ctid from event_ledger where signal_id = ${signalId} and received_at < ${cutOff} and source <> 'verification'
      order by received_at limit ${limit}))`.execute(db);
  return Number(numAffectedRows);
}
