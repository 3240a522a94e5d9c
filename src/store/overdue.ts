import { sql } from 'kysely';
import type { Db } from './database.js';

const WATCHED = {
  channel: { table: 'channel_messages', id: 'channel_id', column: 'due_at' },
  proposal: { table: 'proposals', id: 'id', column: 'due_at' },
  observation: { table: 'observations', id: 'proposal_id', column: 'check_at' },
  sync: { table: 'sync_jobs', id: 'id', column: 'due_at' },
  batch: { table: 'launcher_batches', id: 'id', column: 'due_at' },
  automation: { table: 'automation_runs', id: 'id', column: 'due_at' },
} as const;

/** Ids of the work that has shown no life since `cutOff`. Claiming moves its time on, so only one worker wakes it. */
export async function claimOverdue(db: Db, kind: keyof typeof WATCHED, cutOff: Date, now: Date): Promise<string[]> {
  const [table, id, column] = [
    sql.table(WATCHED[kind].table),
    sql.ref(WATCHED[kind].id),
    sql.ref(WATCHED[kind].column),
  ];
  const { rows } = await sql<{ id: string }>`
    update ${table} set ${column} = ${now}
    where ctid = any(array(
      select ctid from ${table} where ${column} < ${cutOff} order by ${column} limit 500 for no key update skip locked))
    returning ${id} as id`.execute(db);
  return [...new Set(rows.map((row) => row.id))];
}
