import { sql } from 'kysely';
import type { Day } from '../../domain/days.js';
import type { Db } from '../database.js';

type Term = 'month' | 'quarter' | 'history';

/** For each table: the time that a row's age is counted from, and how long it is kept. */
const AGED: Record<string, [column: string, term: Term]> = {
  channel_messages: ['ended_at', 'month'],
  calls: ['created_at', 'month'],
  sync_jobs: ['finished_at', 'month'],
  setup_links: ['expires_at', 'month'],
  sessions: ['expires_at', 'month'],
  verifications: ['expires_at', 'month'],
  invitations: ['expires_at', 'month'],
  oauth_access_tokens: ['expires_at', 'month'],
  oauth_refresh_tokens: ['expires_at', 'month'],
  oauth_client_assertions: ['expires_at', 'month'],
  automation_runs: ['finished_at', 'quarter'],
  automation_cooldowns: ['at', 'quarter'],
  model_usage: ['day', 'history'],
  operations: ['created_at', 'history'],
};

const ROWS_AT_ONCE = 10_000n;

export async function deleteAgedRows(db: Db, cutOffs: Record<Term, Date>): Promise<void> {
  for (const [name, [column, term]] of Object.entries(AGED)) {
    const table = sql.table(name);
    const some = sql`delete from ${table} where ctid = any(array(
      select ctid from ${table} where ${sql.ref(column)} < ${cutOffs[term]} limit ${ROWS_AT_ONCE}))`;
    while ((await some.execute(db)).numAffectedRows === ROWS_AT_ONCE);
  }
}

/** Coverage moves with the rows, so that a report shows the deleted days as a gap and not as zeros. */
export async function trimMirror(db: Db, firstDay: Day, firstEdit: Date): Promise<void> {
  const accounts = await db.selectFrom('adAccounts').select('id').where('coveredFrom', '<', firstDay).execute();
  for (const { id } of accounts)
    await sql`
      with figures as (delete from daily_metrics where account_id = ${id} and day < ${firstDay}),
        edits as (delete from platform_edits where account_id = ${id} and at < ${firstEdit}),
        log as (update edit_logs set since = least(until, ${firstEdit}) where account_id = ${id} and since < ${firstEdit})
      update ad_accounts set
        covered_from = case when covered_to >= ${firstDay} then ${firstDay}::date end,
        covered_to = case when covered_to >= ${firstDay} then covered_to end
      where id = ${id}`.execute(db);
}
