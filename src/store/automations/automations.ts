import type { Insertable, Selectable, Updateable } from 'kysely';
import { isUuid } from '../../domain/text.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type Revision = Selectable<Tables['automationRevisions']> & { authorEmail: string };
/** With its current revision. */
export type Automation = Selectable<Tables['automations']> & Revision;

const revisions = (db: Db) =>
  db
    .selectFrom('automationRevisions')
    .innerJoin('users', 'users.id', 'authorId')
    .selectAll('automationRevisions')
    .select('users.email as authorEmail');

const automations = (db: Db) =>
  revisions(db)
    .innerJoin('automations', (join) =>
      join
        .onRef('automations.id', '=', 'automationId')
        .onRef('automations.revision', '=', 'automationRevisions.revision'),
    )
    .selectAll('automations')
    .where('deletedAt', 'is', null)
    .orderBy('automations.createdAt')
    .orderBy('automations.id');

export async function findAutomation(db: Db, id: string): Promise<Automation | undefined> {
  return isUuid(id) ? automations(db).where('automations.id', '=', id).executeTakeFirst() : undefined;
}

/** Puts edits of an automation, and the opening of its runs, in single file. */
export async function lockAutomation(db: Db, id: string): Promise<Automation | undefined> {
  if (!isUuid(id)) return undefined;
  await db.selectFrom('automations').select('id').where('id', '=', id).forNoKeyUpdate().execute();
  return findAutomation(db, id);
}

export const listAutomations = (db: Db, workspaceId: string): Promise<Automation[]> =>
  automations(db).where('workspaceId', '=', workspaceId).execute();

export const listEnabledAutomations = (db: Db): Promise<Automation[]> =>
  automations(db).where('nextRunAt', 'is not', null).execute();

export const listRevisions = (db: Db, automationId: string, limit: number): Promise<Revision[]> =>
  revisions(db).where('automationId', '=', automationId).orderBy('revision', 'desc').limit(limit).execute();

export async function insertAutomation(db: Db, automation: Insertable<Tables['automations']>): Promise<void> {
  await db.insertInto('automations').values(automation).execute();
}

export async function updateAutomation(db: Db, id: string, patch: Updateable<Tables['automations']>): Promise<void> {
  await db.updateTable('automations').set(patch).where('id', '=', id).execute();
}

export async function insertRevision(db: Db, revision: Omit<Revision, 'authorEmail'>): Promise<void> {
  await db
    .insertInto('automationRevisions')
    .values({ ...revision, definition: JSON.stringify(revision.definition) })
    .execute();
}
