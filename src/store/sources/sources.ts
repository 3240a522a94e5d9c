import { sql } from 'kysely';
import type { Db } from '../database.js';
import { redateOrders } from './orders.js';

/** Creates the source and its streams, or brings them up to date. Days that were cut in another zone are read again. */
export async function saveSource(
  db: Db,
  id: string,
  { timeZone, currency }: { timeZone: string; currency: string | null },
  streams: string[],
): Promise<void> {
  const { rows } = await sql<{ timeZone: string }>`
    with before as (select time_zone from sources where connection_id = ${id}), saved as (
      insert into sources (connection_id, time_zone, currency) values (${id}, ${timeZone}, ${currency})
      on conflict (connection_id) do update set time_zone = excluded.time_zone, currency = excluded.currency)
    select time_zone from before`.execute(db);
  await sql`
    with dropped as (delete from source_streams where connection_id = ${id} and stream <> all(${streams}))
    insert into source_streams (connection_id, stream) select ${id}, unnest(${streams}::text[]) on conflict do nothing`.execute(
    db,
  );
  if (!rows[0] || rows[0].timeZone === timeZone) return;
  await rereadAll(db, id);
  await redateOrders(db, id, timeZone);
}

/** The next pass over each stream starts from the beginning. */
export async function rereadAll(db: Db, id: string): Promise<void> {
  await sql`update source_streams set reread_at = null, place = null where connection_id = ${id}`.execute(db);
}

export async function deleteSource(db: Db, id: string): Promise<void> {
  await sql`
    with lines as (delete from store_order_lines where connection_id = ${id}),
      refunds as (delete from store_refunds where connection_id = ${id})
    delete from sources where connection_id = ${id}`.execute(db);
}

/** Of every workspace. */
export async function listConnectedSources(db: Db): Promise<{ id: string; workspaceId: string }[]> {
  const { rows } = await sql<{ id: string; workspaceId: string }>`
    select id, workspace_id from sources join connections on id = connection_id where disconnected_at is null`.execute(
    db,
  );
  return rows;
}

/** Disconnected sources whose data has not been deleted. */
export async function listKeptSources(db: Db, workspaceId: string) {
  const { rows } = await sql<{ connectionId: string; provider: string; name: string }>`
    select connection_id, provider, name from sources join connections on id = connection_id
    where workspace_id = ${workspaceId} and disconnected_at is not null order by disconnected_at`.execute(db);
  return rows;
}

/** Makes these the client's only sources. */
export async function tieSources(db: Db, clientId: string, ids: string[]): Promise<void> {
  await sql`
    update sources set client_id = case when connection_id = any(${ids}) then ${clientId}::uuid end
    where connection_id = any(${ids}) or client_id = ${clientId}`.execute(db);
}
