import { sql } from 'kysely';
import { MEGABYTE } from '../../domain/creatives/image.js';
import type { Db } from '../database.js';

/** Every part but a file's last has this size. */
export const PART_BYTES = MEGABYTE;

export const insertUploadedFile = (db: Db, workspaceId: string, sizeBytes: number, writtenAt: Date) =>
  db
    .insertInto('uploadedFiles')
    .values({ workspaceId, sizeBytes, writtenAt })
    .returning('id')
    .executeTakeFirstOrThrow();

export async function insertPart(db: Db, fileId: string, position: number, content: Buffer, now: Date): Promise<void> {
  await db.updateTable('uploadedFiles').set({ writtenAt: now }).where('id', '=', fileId).execute();
  await db.insertInto('uploadedParts').values({ fileId, position, content }).execute();
}

export async function uploadedBytesOf(db: Db, workspaceId: string): Promise<number> {
  const { rows } = await sql<{ bytes: number }>`
    select coalesce(sum(size_bytes), 0)::float8 as bytes from uploaded_files where workspace_id = ${workspaceId}`.execute(
    db,
  );
  return rows[0]?.bytes ?? 0;
}

/** The bytes from `start` up to `end`. It stops early if the file is gone. */
export async function* readUploadedRange(db: Db, fileId: string, start: number, end: number): AsyncIterable<Buffer> {
  for (let position = Math.floor(start / PART_BYTES); position * PART_BYTES < end; position++) {
    const part = await db
      .selectFrom('uploadedParts')
      .select('content')
      .where((where) => where.and({ fileId, position }))
      .executeTakeFirst();
    if (!part) return;
    yield part.content.subarray(Math.max(0, start - position * PART_BYTES), end - position * PART_BYTES);
  }
}

export async function deleteUploadedFile(db: Db, id: string): Promise<void> {
  await db.deleteFrom('uploadedFiles').where('id', '=', id).execute();
}

/** Spares whatever a step may still have to send. */
export async function deleteUnneededFiles(db: Db, writtenBefore: Date): Promise<void> {
  await sql`
    delete from uploaded_files file where written_at < ${writtenBefore} and not exists (
      select from steps join proposals on proposals.id = steps.proposal_id
      where proposals.workspace_id = file.workspace_id and steps.state in ('pending', 'sending', 'uncertain')
        and plan #>> '{rows,0,steps,0,file,id}' = file.id::text)`.execute(db);
}
