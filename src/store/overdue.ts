import { type RawBuilder, sql } from 'kysely';
import type { Db } from './database.js';

interface Watched {
  table: string;
  id: string;
  /** When its workflow should next have shown life. */
  column: string;
  /** For a table in which that time stays set while there is nothing to do. */
  hasWork?: RawBuilder<boolean>;
}

const WATCHED = {
  proposal: { table: 'proposals', id: 'id', column: 'due_at' },
  observation: { table: 'observations', id: 'proposal_id', column: 'check_at' },
  sync: { table: 'sync_jobs', id: 'id', column: 'due_at' },
  automation: { table: 'automation_runs', id: 'id', column: 'due_at' },
  batch: { table: 'launcher_batches', id: 'id', column: 'due_at' },
  channel: { table: 'channel_messages', id: 'channel_id', column: 'due_at' },
  delivery: {
    table: 'signals',
    id: 'id',
    column: 'delivery_due_at',
    // The offset keeps it a lookup for each Signal, where a join could read the whole outbox.
    hasWork: sql<boolean>`exists (select from event_outbox where signal_id = signals.id limit 1 offset 0)`,
  },
  source: { table: 'sources', id: 'connection_id', column: 'due_at' },
} satisfies Record<string, Watched>;

export type WorkKind = keyof typeof WATCHED;
export const WORK_KINDS = Object.keys(WATCHED) as WorkKind[];

/** Ids of the work that has shown no life since `cutOff`. Claiming moves its time on, so only one worker wakes it. */
export async function claimOverdue(db: Db, kind: WorkKind, cutOff: Date, now: Date): Promise<string[]> {
  const watched: Watched = WATCHED[kind];
  const [table, column] = [sql.table(watched.table), sql.ref(watched.column)];
  const { rows } = await sql<{ id: string }>`
    update ${table} set ${column} = ${now}
    where ctid = any(array(
      select ctid from ${table} where ${column} < ${cutOff} and ${watched.hasWork ?? sql`true`}
      order by ${column} limit 500 for no key update skip locked))
    returning ${sql.ref(watched.id)} as id`.execute(db);
  return [...new Set(rows.map((row) => row.id))];
}
