import { type Selectable, sql } from 'kysely';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type AuditRecord = Selectable<Tables['auditRecords']>;
export type AuditHead = Selectable<Tables['auditHeads']>;

/** Locks the workspace's chain until the transaction ends, so it comes last in one. */
export const lockAuditHead = (db: Db, workspaceId: string): Promise<AuditHead> =>
  db
    .insertInto('auditHeads')
    .values({ workspaceId, position: 0, hash: '' })
    .onConflict((conflict) =>
      conflict.column('workspaceId').doUpdateSet((set) => ({ hash: set.ref('auditHeads.hash') })),
    )
    .returningAll()
    .executeTakeFirstOrThrow();

export async function appendAuditRecords(db: Db, records: AuditRecord[], head: AuditHead): Promise<void> {
  const { workspaceId, position, hash } = head;
  await db
    .with('appended', (query) =>
      query
        .insertInto('auditRecords')
        .values(records.map((record) => ({ ...record, data: JSON.stringify(record.data) }))),
    )
    .updateTable('auditHeads')
    .set({ position, hash })
    .where('workspaceId', '=', workspaceId)
    .execute();
}

export const listAuditHeads = (db: Db): Promise<AuditHead[]> => db.selectFrom('auditHeads').selectAll().execute();

export const listAuditRecords = (
  db: Db,
  workspaceId: string,
  after: number | null,
  limit: number,
): Promise<AuditRecord[]> =>
  db
    .selectFrom('auditRecords')
    .selectAll()
    .where('workspaceId', '=', workspaceId)
    .$if(after !== null, (query) => query.where('position', '>', after))
    .orderBy('position')
    .limit(limit)
    .execute();

/** For each mark: whether the chain has lost it, and whether an operator has owned up to a restore since it was taken. */
export async function compareMarks(
  db: Db,
  marks: { workspaceId: string; position: number; hash: string; at?: Date }[],
) {
  const { rows } = await sql<{ workspaceId: string; lost: boolean; superseded: boolean }>`
    select id as workspace_id,
      not exists (select from audit_records where workspace_id = id and (position, hash) = (mark.position, mark.hash)) as lost,
      exists (select from audit_records where workspace_id = id and kind like 'restore.%' and actor = 'operator'
        and at > coalesce(mark.at, '-infinity')) as superseded
    from jsonb_to_recordset(${JSON.stringify(marks)}) as mark ("workspaceId" text, position int, hash text, at timestamptz)
    join workspaces on id::text = "workspaceId"`.execute(db);
  return rows;
}
