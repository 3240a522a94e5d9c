import { sql } from 'kysely';
import type { Gate } from '../../domain/launcher/gate.js';
import type { Db } from '../database.js';

/** A line for each batch of these accounts, newest first. */
export const listBatches = (
  db: Db,
  workspaceId: string,
  accountIds: string[],
  { limit, offset }: { limit: number; offset: number },
) =>
  db
    .selectFrom('launcherBatches')
    .select(['id', 'accountId', 'createdAt'])
    .select([
      sql<string | null>`provenance ->> 'filename'`.as('filename'),
      sql<Gate['status'] | null>`gate ->> 'status'`.as('gate'),
      sql<number>`jsonb_array_length(draft -> 'items')`.as('itemCount'),
      sql<boolean>`exists (select from launcher_attempts where batch_id = launcher_batches.id)`.as('isProposed'),
    ])
    .where('workspaceId', '=', workspaceId)
    .where('accountId', '=', sql<string>`any(${accountIds})`)
    .orderBy('createdAt', 'desc')
    .orderBy('id')
    .limit(limit)
    .offset(offset)
    .execute();
