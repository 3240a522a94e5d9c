import { sql } from 'kysely';
import type { Db } from '../database.js';

/** Whether a client of this member has signed in, or has called a tool. */
export async function hasCalled(db: Db, workspaceId: string, userId: string): Promise<boolean> {
  const { rows } = await sql`
    select from credentials where workspace_id = ${workspaceId} and user_id = ${userId} and revoked_at is null
      and (kind = 'oauth' or exists (select from calls where credential_id = credentials.id)) limit 1`.execute(db);
  return rows.length > 0;
}
