import { sql } from 'kysely';
import type { Day, Period } from '../../domain/days.js';
import type { DayRead, TermDay } from '../../domain/reporting/search-terms/days.js';
import type { Db } from '../database.js';

/** An older read never replaces a newer one. Days before `keptFrom` are dropped. */
export async function saveTermDays(
  db: Db,
  accountId: string,
  days: TermDay[],
  readAt: Date,
  keptFrom: Day,
): Promise<void> {
  await sql`
    with dropped as (delete from search_term_days where account_id = ${accountId} and day < ${keptFrom})
    insert into search_term_days
    select ${accountId}, day, ${readAt}, groups
    from unnest(${days.map(({ day }) => day)}::date[], ${days.map(({ groups }) => JSON.stringify(groups))}::text[]) as given (day, groups)
    where day >= ${keptFrom}
    on conflict (account_id, day) do update set read_at = excluded.read_at, groups = excluded.groups
    where search_term_days.read_at <= excluded.read_at`.execute(db);
}

const daysOf = (db: Db, accountId: string, { from, to }: Period) =>
  db
    .selectFrom('searchTermDays')
    .where('accountId', '=', accountId)
    .where('day', '>=', from)
    .where('day', '<=', to)
    .orderBy('day');

export const listDayReads = (db: Db, accountId: string, period: Period): Promise<DayRead[]> =>
  daysOf(db, accountId, period).select(['day', 'readAt']).execute();

/** `groups` is JSON, left for the reader to parse one day at a time. */
export const listTermDays = (db: Db, accountId: string, period: Period) =>
  daysOf(db, accountId, period).select(['day', 'readAt', 'groups']).execute();

/** Why the account's last finished sync could not read them, if it could not. */
export async function lastSearchTermsError(db: Db, accountId: string): Promise<string | null> {
  const job = await db
    .selectFrom('syncJobs')
    .select(sql<string | null>`progress ->> 'searchTermsError'`.as('error'))
    .where('accountId', '=', accountId)
    .where('finishedAt', 'is not', null)
    .orderBy('createdAt', 'desc')
    .limit(1)
    .executeTakeFirst();
  return job?.error ?? null;
}
