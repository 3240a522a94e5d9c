import { type Insertable, type Selectable, sql } from 'kysely';
import type { Principal, Scope } from '../../domain/access/principal.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

/** An OAuth connection also ends when its client revokes its tokens, or lets the last one expire. */
export const isUsableAt = (now: Date) => sql<boolean>`(
  credentials.revoked_at is null and (credentials.expires_at is null or credentials.expires_at > ${now})
  and (credentials.kind <> 'oauth'
    or exists (select from oauth_access_tokens
      where reference_id = credentials.id::text and revoked is null and expires_at > ${now})
    or exists (select from oauth_refresh_tokens
      where reference_id = credentials.id::text and expires_at > ${now}
        and (revoked is null or rotation_replay_expires_at > ${now}))))`;

export type PrincipalLookup =
  { credentialId: string } | { tokenHash: string } | { oauthTokenHash: string; resource: string };

/** On every call's path, so it is one statement. An OAuth token counts only for the resource that it was issued for. */
export async function findPrincipal(db: Db, by: PrincipalLookup, now: Date): Promise<Principal | undefined> {
  const found =
    'oauthTokenHash' in by
      ? sql`oauth_access_tokens token join credentials on credentials.id = token.reference_id::uuid
          and token.token = ${by.oauthTokenHash} and token.revoked is null and token.expires_at > ${now}
          and token.resources ? ${by.resource} and token.confirmation is null`
      : sql`(select null::jsonb as scopes) token join credentials
          on ${'tokenHash' in by ? sql`token_hash = ${by.tokenHash}` : sql`credentials.id = ${by.credentialId}`}`;
  const { rows } = await sql<Principal & { tokenScopes: Scope[] | null; boundAccountId: string | null }>`
    select credentials.id as credential_id, credentials.kind as credential_kind, credentials.name as client_name,
      credentials.scopes, credentials.user_id, credentials.account_id as bound_account_id, token.scopes as token_scopes,
      members.role, members.account_ids,
      json_build_object('id', workspaces.id, 'name', workspaces.name, 'kind', workspaces.kind, 'plan', workspaces.plan,
        'membersPropose', workspaces.members_propose, 'frozen', workspaces.frozen_at is not null) as workspace
    from ${found}
    join workspaces on workspaces.id = credentials.workspace_id
    left join members on members.organization_id = workspaces.id and members.user_id = credentials.user_id
    where ${isUsableAt(now)}`.execute(db);
  if (!rows[0]) return undefined;
  const { tokenScopes, boundAccountId, scopes, accountIds, ...principal } = rows[0];
  return {
    ...principal,
    scopes: scopes.filter((scope) => tokenScopes?.includes(scope) ?? true),
    accountIds: boundAccountId ? [boundAccountId].filter((id) => accountIds?.includes(id) ?? true) : accountIds,
  };
}

/** A token that is already stored keeps its row, and so stays revoked if it was. */
export const saveCredential = (db: Db, credential: Insertable<Tables['credentials']>) =>
  db
    .insertInto('credentials')
    .values(credential)
    .onConflict((conflict) => conflict.column('tokenHash').doUpdateSet({ accountId: credential.accountId ?? null }))
    .returning('id')
    .executeTakeFirstOrThrow();

export async function saveHook(db: Db, hook: Insertable<Tables['approvalHooks']>): Promise<void> {
  await db
    .insertInto('approvalHooks')
    .values(hook)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export const findHook = (db: Db, id: string) =>
  db.selectFrom('approvalHooks').selectAll().where('id', '=', id).where('revokedAt', 'is', null).executeTakeFirst();

export type GrantTable = 'credentials' | 'approvalHooks';

export const listGrants = (db: Db, table: GrantTable, workspaceId: string) =>
  db
    .selectFrom(sql<Selectable<Tables[GrantTable]>>`${sql.table(table)}`.as('grant'))
    .innerJoin('users', 'users.id', 'grant.userId')
    .select(['grant.id', 'grant.name', 'users.email', 'grant.createdAt', 'grant.revokedAt'])
    .where('grant.workspaceId', '=', workspaceId)
    .$if(table === 'credentials', (query) => query.where(sql<boolean>`kind <> 'console'`))
    .orderBy('grant.createdAt')
    .execute();

/** The credentials of a workspace that would be accepted now. */
export const listUsableCredentials = (db: Db, workspaceId: string, now: Date) =>
  db
    .selectFrom('credentials')
    .innerJoin('users', 'users.id', 'credentials.userId')
    .select([
      'credentials.id',
      'credentials.name',
      'kind',
      'scopes',
      'userId',
      'users.email',
      'oauthClientId',
      'expiresAt',
      'accountId',
      'tier',
      'credentials.createdAt',
    ])
    .where('workspaceId', '=', workspaceId)
    .where('kind', '<>', 'console')
    .where(isUsableAt(now))
    .orderBy('credentials.createdAt')
    .execute();

export async function setCredentialScopes(db: Db, id: string, scopes: Scope[]): Promise<void> {
  await db.updateTable('credentials').set({ scopes }).where('id', '=', id).execute();
}

/** An OAuth connection's refresh tokens go too, or its client would keep renewing a token that is refused. */
export async function revokeGrant(db: Db, table: GrantTable, id: string, now: Date): Promise<boolean> {
  const { rows } = await sql`
    with ended as (delete from oauth_refresh_tokens where reference_id = ${id})
    update ${sql.table(table)} set revoked_at = coalesce(revoked_at, ${now}) where id = ${id} returning id`.execute(db);
  return rows.length > 0;
}

/** A person's credentials and hooks, in one workspace or in all. */
export async function revokeGrantsOf(db: Db, owner: { userId: string; workspaceId?: string }, now: Date) {
  for (const table of ['credentials', 'approvalHooks'] as const) {
    const grants = await db
      .selectFrom(table)
      .select('id')
      .where((where) => where.and(owner))
      .execute();
    for (const { id } of grants) await revokeGrant(db, table, id, now);
  }
}

export async function deletePasskeysOf(db: Db, userId: string): Promise<void> {
  await db.deleteFrom('passkeys').where('userId', '=', userId).execute();
}
