import { sql } from 'kysely';
import { NO_POLICY, type Policy } from '../../domain/changes/policy/settings.js';
import type { Db } from '../database.js';

/** The policy in force, whether the whole workspace is frozen, and whether a restore holds all writing. */
export async function currentRules(
  db: Db,
  workspaceId: string,
): Promise<{ policy: Policy; frozen: boolean; held: boolean }> {
  const { rows } = await sql<{ policy: Policy | null; frozen: boolean; held: boolean }>`
    select frozen_at is not null as frozen, (select restored_at is not null from installation) as held,
      (select jsonb_build_object('version', version, 'workspace', workspace, 'accounts', accounts)
        from policies where workspace_id = workspaces.id order by version desc limit 1) as policy
    from workspaces where id = ${workspaceId}`.execute(db);
  return { policy: rows[0]?.policy ?? NO_POLICY, frozen: rows[0]?.frozen ?? true, held: rows[0]?.held ?? false };
}

export const currentPolicy = async (db: Db, workspaceId: string): Promise<Policy> =>
  (await currentRules(db, workspaceId)).policy;

export async function insertPolicy(db: Db, workspaceId: string, policy: Policy, createdAt: Date): Promise<void> {
  const [workspace, accounts] = [JSON.stringify(policy.workspace), JSON.stringify(policy.accounts)];
  await db
    .insertInto('policies')
    .values({ workspaceId, version: policy.version, workspace, accounts, createdAt })
    .execute();
}
