import { sql } from 'kysely';
import { present } from '../../domain/collections.js';
import type { Db } from '../database.js';

/** When the database was restored, unless a person has resumed since. */
export const heldSince = async (db: Db): Promise<Date | null> =>
  (await db.selectFrom('installation').select('restoredAt').executeTakeFirst())?.restoredAt ?? null;

/** Also waits for every transaction that has read the rules, since each holds the locks of its accounts. */
export async function lockHold(transaction: Db): Promise<Date | null> {
  const row = await transaction.selectFrom('installation').select('restoredAt').forUpdate().executeTakeFirst();
  await transaction.selectFrom('adAccounts').select('id').orderBy('id').forNoKeyUpdate().execute();
  return present(row, 'installation').restoredAt;
}

export async function setHold(db: Db, restoredAt: Date | null): Promise<void> {
  await db.updateTable('installation').set({ restoredAt }).execute();
}

export async function setAskUntil(db: Db, askUntil: Date | null): Promise<void> {
  await db.updateTable('installation').set({ askUntil }).execute();
}

/** Marks every open proposal, and makes it overdue, so that the next sweep wakes it. Returns those that were not marked already. */
export async function voidOpenProposals(transaction: Db, now: Date) {
  const { rows } = await sql<{ id: string; workspaceId: string }>`
    update proposals set
      voided_at = ${now},
      lapses_at = least(lapses_at, ${now}),
      status = case when status = 'uncertain' then status else 'executing' end,
      due_at = case when status <> 'uncertain' then created_at end
    where voided_at is null and (due_at is not null or status = 'uncertain') and mode <> 'suggest'
    returning id, workspace_id`.execute(transaction);
  await sql`update steps set due_at = null, version = version + 1
    where proposal_id = any(${rows.map(({ id }) => id)}) and state = 'pending'`.execute(transaction);
  return rows;
}

/** What has become of the proposals that a restore voided. */
export async function listVoided(db: Db, since: Date) {
  const count = (condition: string) =>
    sql<number>`(select count(*)::int from steps where proposal_id = proposals.id and ${sql.raw(condition)})`;
  return db
    .selectFrom('proposals')
    .select(['id', 'status', sql<string>`plan ->> 'title'`.as('title')])
    .select([count('true').as('steps'), count('applied_at is not null').as('applied')])
    .where('voidedAt', '>=', since)
    .orderBy('createdAt')
    .execute();
}
