import { sql } from 'kysely';
import { NO_POLICY, type Policy } from '../../domain/changes/policy/settings.js';
import type { Db } from '../database.js';

/** The policy in force, whether the whole workspace is frozen, and what a restore still holds back. */
export async function currentRules(db: Db, workspaceId: string) {
  const { rows } = await sql<{ policy: Policy | null; frozen: boolean; held: boolean; askUntil: Date | null }>`
    select frozen_at is not null as frozen, (select restored_at is not null from installation) as held,
      (select ask_until from installation) as ask_until,
      (select jsonb_build_object('version', version, 'workspace', workspace, 'accounts', accounts)
        from policies where workspace_id = workspaces.id order by version desc limit 1) as policy
    from workspaces where id = ${workspaceId}`.execute(db);
  const { policy, frozen = true, held, askUntil } = rows[0] ?? {};
  return { policy: policy ?? NO_POLICY, frozen, held, askUntil };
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
