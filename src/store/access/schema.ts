import type { Generated } from 'kysely';
import type { AccountProfile, Platform } from '../../domain/access/account.js';
import type { CredentialKind, Role, Scope, TokenTier, Workspace } from '../../domain/access/principal.js';
import type { Day } from '../../domain/days.js';
import type { Reason } from '../../domain/refusal.js';
import type { Json } from '../json.js';

export type OperationOutcome = { actionId: string } | { result: unknown } | { refusal: Reason };

export interface AccessTables {
  users: { id: Generated<string>; name: string; email: string; emailVerified: boolean };
  workspaces: Pick<Workspace, 'name'> & {
    id: Generated<string>;
    slug: string;
    kind: Generated<Workspace['kind']>;
    plan: Generated<Workspace['plan']>;
    membersPropose: Generated<boolean>;
    frozenAt: Date | null;
    createdAt: Date;
  };
  members: {
    id: Generated<string>;
    organizationId: string;
    userId: string;
    role: Role;
    accountIds: string[] | null;
    createdAt: Date;
  };
  invitations: {
    id: Generated<string>;
    organizationId: string;
    inviterId: string | null;
    email: string;
    role: Role;
    accountIds: string[] | null;
    tokenHash: string;
    status: 'pending' | 'accepted' | 'canceled';
    createdAt: Date;
    expiresAt: Date;
  };
  passkeys: { userId: string };
  oauthClients: { clientId: string; name: string | null };
  adAccounts: AccountProfile & {
    id: Generated<string>;
    workspaceId: string;
    connectionId: string;
    position: Generated<string>;
    platform: Platform;
    enabled: Generated<boolean>;
    connected: Generated<boolean>;
    frozenAt: Date | null;
    syncedAt: Date | null;
    coveredFrom: Day | null;
    coveredTo: Day | null;
    syncError: string | null;
    clientId: string | null;
  };
  credentials: {
    id: Generated<string>;
    workspaceId: string;
    userId: string;
    kind: CredentialKind;
    name: string;
    tokenHash: string | null;
    oauthClientId: string | null;
    scopes: Scope[];
    accountId: string | null;
    tier: TokenTier | null;
    createdAt: Date;
    expiresAt: Date | null;
    revokedAt: Date | null;
  };
  approvalHooks: {
    id: string;
    workspaceId: string;
    userId: string;
    name: string;
    sealedSecret: string;
    createdAt: Date;
    revokedAt: Date | null;
  };
  rateWindows: { key: string; endsAt: Date; used: number };
  operations: {
    id: string;
    credentialId: string;
    tool: string;
    key: string;
    argumentsHash: string;
    state: 'running' | 'succeeded' | 'refused' | 'interrupted';
    leaseEndsAt: Date;
    outcome: Json<OperationOutcome | null>;
    createdAt: Date;
  };
  calls: {
    id: Generated<string>;
    credentialId: string;
    tool: string;
    input: Json<unknown>;
    userStatement: string | null;
    errorCode: string | null;
    result: string | null;
    createdAt: Date;
  };
  platformQuotas: { key: string; tier: string; usedPoints: number; windowEndsAt: Date; blockedUntil: Date | null };
}
