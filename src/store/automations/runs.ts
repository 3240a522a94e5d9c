import { type Insertable, type Selectable, sql, type Updateable } from 'kysely';
import type { StepOutcome } from '../../domain/automations/run.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

/** With the name and the accounts of the revision that it ran. */
export type Run = Selectable<Tables['automationRuns']> & {
  name: string;
  accountIds: string[] | null;
  requesterEmail: string | null;
};

const runs = (db: Db) =>
  db
    .selectFrom('automationRuns as run')
    .innerJoin('automationRevisions as saved', (join) =>
      join.onRef('saved.automationId', '=', 'run.automationId').onRef('saved.revision', '=', 'run.revision'),
    )
    .leftJoin('users', 'users.id', 'run.requestedBy')
    .selectAll('run')
    .select(['saved.name', 'saved.accountIds', 'users.email as requesterEmail']);

export const findRun = (db: Db, id: string): Promise<Run | undefined> =>
  runs(db).where('run.id', '=', id).executeTakeFirst();

export const findOpenRun = (db: Db, automationId: string): Promise<Run | undefined> =>
  runs(db).where('run.automationId', '=', automationId).where('finishedAt', 'is', null).executeTakeFirst();

export interface RunFilter {
  workspaceId: string;
  /** Only those that read no other account. Null for someone who reaches them all. */
  within: string[] | null;
  automationId?: string;
  id?: string;
  /** Only those that a person asked for. */
  requested?: boolean;
}

export function listRuns(
  db: Db,
  { workspaceId, within, automationId, id, requested }: RunFilter,
  limit: number,
): Promise<Run[]> {
  let query = runs(db).where('run.workspaceId', '=', workspaceId).orderBy('run.createdAt', 'desc').limit(limit);
  if (within) query = query.where('saved.accountIds', '<@', sql<string[]>`${within}`);
  if (automationId) query = query.where('run.automationId', '=', automationId);
  if (id) query = query.where('run.id', '=', id);
  if (requested) query = query.where('requestedBy', 'is not', null);
  return query.execute();
}

export async function insertRun(db: Db, run: Insertable<Tables['automationRuns']>): Promise<string> {
  return (await db.insertInto('automationRuns').values(run).returning('id').executeTakeFirstOrThrow()).id;
}

const openRun = (db: Db, id: string) =>
  db.updateTable('automationRuns').where('id', '=', id).where('finishedAt', 'is', null);

export async function updateRun(db: Db, id: string, patch: Updateable<Tables['automationRuns']>): Promise<void> {
  await openRun(db, id).set(patch).execute();
}

/** Adds the last of `outcomes`. False if another attempt has recorded that step, or ended the run. */
export async function appendOutcome(db: Db, id: string, outcomes: StepOutcome[]): Promise<boolean> {
  const { numUpdatedRows } = await openRun(db, id)
    .set({ steps: JSON.stringify(outcomes) })
    .where(sql<boolean>`json_array_length(steps) = ${outcomes.length - 1}`)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}
