import { type Insertable, sql } from 'kysely';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export async function recordCall(db: Db, call: Insertable<Tables['calls']>): Promise<void> {
  await db.insertInto('calls').values(call).execute();
}

export interface CallFilter {
  credentialId: string;
  id?: string;
  before?: number;
  /** Each must appear in the call or its result. */
  words?: string[];
  limit: number;
}

/** Newest first. */
export function listCalls(db: Db, { credentialId, id, before, words = [], limit }: CallFilter) {
  let query = db
    .selectFrom('calls')
    .selectAll()
    .where((where) => where.and({ credentialId, id }))
    .orderBy('id', 'desc')
    .limit(limit);
  if (before) query = query.where('id', '<', String(before));
  for (const word of words)
    query = query.where(
      sql<boolean>`strpos(lower(concat_ws(' ', tool, user_statement, input, result)), lower(${word})) > 0`,
    );
  return query.execute();
}
