import { NO_STANDARD, type Standard } from '../../domain/reporting/findings/standard.js';
import type { Db } from '../database.js';

export const currentStandard = async (db: Db, workspaceId: string): Promise<Standard> =>
  (await db
    .selectFrom('standards')
    .select(['version', 'workspace', 'accounts'])
    .where('workspaceId', '=', workspaceId)
    .orderBy('version', 'desc')
    .limit(1)
    .executeTakeFirst()) ?? NO_STANDARD;

export async function insertStandard(
  db: Db,
  workspaceId: string,
  { version, workspace, accounts }: Standard,
  createdAt: Date,
) {
  await db
    .insertInto('standards')
    .values({
      workspaceId,
      version,
      createdAt,
      workspace: JSON.stringify(workspace),
      accounts: JSON.stringify(accounts),
    })
    .execute();
}
