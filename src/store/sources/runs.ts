import { sql } from 'kysely';
import type { Place, Run } from '../../domain/sources/run.js';
import type { StreamState } from '../../domain/sources/source.js';
import type { Db } from '../database.js';
import type { Connection } from '../integrations/connections.js';

const OPENED: Run = { streams: null, failures: 0 };

export interface RunningSource extends Connection {
  timeZone: string;
  currency: string | null;
  run: Run;
  step: number;
}

export async function findRunningSource(db: Db, id: string): Promise<RunningSource | undefined> {
  const { rows } = await sql<RunningSource>`
    select connections.*, time_zone, currency, run, step from sources join connections on id = connection_id
    where id = ${id} and run is not null and disconnected_at is null`.execute(db);
  return rows[0];
}

/** With `again`, a sync that is under way is followed by another, since it may be past what has just changed. */
export async function openRun(db: Db, id: string, now: Date, again: boolean): Promise<boolean> {
  const { rows } = await sql`
    update sources set run = coalesce(run, ${JSON.stringify(OPENED)}), due_at = coalesce(due_at, ${now}),
      opened_at = case when run is null then ${now} else coalesce(opened_at, ${now}) end, finished_at = null,
      run_again = run_again or (${again} and run is not null and run -> 'streams' <> 'null')
    from connections where connection_id = ${id} and id = connection_id and disconnected_at is null returning id`.execute(
    db,
  );
  return rows.length > 0;
}

/** False when another worker has moved the sync on, or it was ended. It locks the source until the transaction ends. */
export async function moveRun(db: Db, id: string, step: number, run: Run, dueAt: Date): Promise<boolean> {
  const { rows } = await sql`
    update sources set run = ${JSON.stringify(run)}, step = step + 1, due_at = ${dueAt}
    where connection_id = ${id} and step = ${step} and run is not null returning step`.execute(db);
  return rows.length > 0;
}

/** Ends the sync, and opens the next if one was asked for. */
export async function closeRun(db: Db, id: string, step: number, error: string | null, now: Date): Promise<void> {
  await sql`
    update sources set step = step + 1, sync_error = ${error}, run_again = false,
      run = case when run_again then ${JSON.stringify(OPENED)}::jsonb end, due_at = case when run_again then ${now}::timestamptz end,
      opened_at = case when run_again then ${now} else opened_at end, finished_at = case when not run_again then ${now}::timestamptz end
    where connection_id = ${id} and step = ${step}`.execute(db);
}

/** Whatever a worker has in hand is then refused. */
export async function cancelRun(db: Db, id: string): Promise<void> {
  await sql`
    update sources set run = null, due_at = null, run_again = false, sync_error = null, step = step + 1,
      opened_at = null, finished_at = null
    where connection_id = ${id}`.execute(db);
}

export async function findStream(db: Db, id: string, stream: string) {
  const { rows } = await sql<StreamState & { place: Place | null }>`
    select * from source_streams where connection_id = ${id} and stream = ${stream}`.execute(db);
  return rows[0];
}

export async function saveStream(
  db: Db,
  id: string,
  stream: string,
  { place, ...state }: Partial<Omit<StreamState, 'stream'>> & { place: Place | null },
): Promise<void> {
  const set = Object.entries({ ...state, place: place && JSON.stringify(place) }).map(
    ([name, value]) => sql`${sql.id(name)} = ${value}`,
  );
  await sql`update source_streams set ${sql.join(set)} where connection_id = ${id} and stream = ${stream}`.execute(db);
}
