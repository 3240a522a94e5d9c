import { sql } from 'kysely';
import type { Day } from '../../domain/days.js';
import type { Db } from '../database.js';

interface WorkspaceDay {
  workspaceId: string;
  day: Day;
}

/** Counts a request and the most that it can use, unless that would pass the cap. */
export async function reserveTokens(
  db: Db,
  { workspaceId, day }: WorkspaceDay,
  tokens: number,
  cap: number,
): Promise<boolean> {
  if (tokens > cap) return false;
  const { rows } = await sql`
    insert into model_usage values (${workspaceId}, ${day}, 1, ${tokens})
    on conflict (workspace_id, day) do update set requests = model_usage.requests + 1, tokens = model_usage.tokens + excluded.tokens
    where model_usage.tokens + excluded.tokens <= ${cap} returning 1`.execute(db);
  return rows.length > 0;
}

export async function correctTokens(db: Db, { workspaceId, day }: WorkspaceDay, difference: number): Promise<void> {
  await sql`update model_usage set tokens = tokens + ${difference} where workspace_id = ${workspaceId} and day = ${day}`.execute(
    db,
  );
}

export async function usageOn(db: Db, key: WorkspaceDay): Promise<{ requests: number; tokens: number }> {
  const used = await db
    .selectFrom('modelUsage')
    .select(['requests', 'tokens'])
    .where((where) => where.and(key))
    .executeTakeFirst();
  return used ?? { requests: 0, tokens: 0 };
}
