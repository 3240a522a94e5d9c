import type { ColumnType, Generated } from 'kysely';
import type { AccountProfile, Platform } from '../domain/access/account.js';
import type { Provider } from '../domain/access/connection.js';
import type { CredentialKind, Role, Scope, TokenTier, Workspace } from '../domain/access/principal.js';
import type { Plan } from '../domain/changes/plan.js';
import type { Verdict } from '../domain/changes/policy/judge.js';
import type { Mode, Policy } from '../domain/changes/policy/settings.js';
import type { Level } from '../domain/changes/spend.js';
import type { ProposalStatus, StepState } from '../domain/changes/status.js';
import type { ImageType } from '../domain/creatives/image.js';
import type { Day, Period } from '../domain/days.js';
import type { MicrosText } from '../domain/money.js';
import type { Reason } from '../domain/refusal.js';
import type { Figures } from '../domain/reporting/figures.js';
import type { AutomationTables } from './automations/schema.js';
import type { CampaignTables } from './campaigns/schema.js';
import type { SplitTestTables } from './campaigns/split-tests.js';
import type { UploadTables } from './changes/upload-tables.js';
import type { ChannelTables } from './channels/schema.js';
import type { DriveTables } from './drive/schema.js';
import type { Json } from './json.js';
import type { LauncherTables } from './launcher/schema.js';
import type { ReportingTables } from './reporting/schema.js';
import type { StandardTables } from './reporting/standards.js';
import type { SignalTables } from './signals/schema.js';

export type OperationOutcome = { actionId: string } | { result: unknown } | { refusal: Reason };

type KnowledgeScope = 'all' | 'selected' | 'none';

export interface ObservedRow {
  rowId: string;
  before: Period & { figures: Figures | null };
  after: Period & { figures: Figures | null };
}

/** The tables of `migrations/`, apart from those that only the auth library reads. */
export interface Tables
  extends UploadTables,
    LauncherTables,
    ChannelTables,
    SplitTestTables,
    AutomationTables,
    CampaignTables,
    DriveTables,
    ReportingTables,
    StandardTables,
    SignalTables {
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
  setupLinks: {
    id: Generated<string>;
    workspaceId: string;
    userId: string;
    provider: Provider;
    connectionId: string | null;
    expiresAt: Date;
    usedAt: Date | null;
  };
  knowledgeEntries: {
    id: Generated<string>;
    workspaceId: string;
    kind: 'skill' | 'shortcut';
    command: string;
    name: string;
    description: string;
    prompt: string;
    metaScope: KnowledgeScope;
    metaAccountIds: string[];
    integrationScope: KnowledgeScope;
    integrationConnectionIds: string[];
    favoriteOf: Generated<string[]>;
    updatedAt: Date;
  };
  installation: {
    onlyRow: Generated<boolean>;
    secretFingerprint: string;
    sealingKeyId: string;
    restoredAt: Date | null;
  };
  connections: {
    id: string;
    workspaceId: string;
    provider: Provider;
    externalId: string;
    name: string;
    baseUrl: string | null;
    sealedSecret: string;
    method: 'token' | 'oauth';
    scopes: string[] | null;
    expiresAt: Date | null;
    createdAt: Date;
    disconnectedAt: Date | null;
  };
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
  policies: {
    workspaceId: string;
    version: number;
    workspace: Json<Policy['workspace']>;
    accounts: Json<Policy['accounts']>;
    createdAt: Date;
  };
  proposals: {
    id: string;
    workspaceId: string;
    credentialId: string;
    requesterId: string;
    clientName: string;
    tool: string;
    reason: string;
    plan: Json<Plan>;
    planHash: string;
    accountIds: string[];
    mode: Mode;
    verdict: Json<Verdict>;
    status: ProposalStatus;
    createdAt: Date;
    expiresAt: Date;
    lapsesAt: Date;
    dueAt: Date | null;
    successorId: string | null;
    voidedAt: Date | null;
  };
  decisions: {
    proposalId: string;
    decision: 'approve' | 'decline';
    planHash: string;
    excludedRowIds: string[];
    approverId: string | null;
    via: 'page' | 'hook' | 'slack' | 'policy';
    decidedAt: Date;
  };
  steps: {
    proposalId: string;
    id: string;
    rowId: string;
    accountId: string;
    entityId: string | null;
    state: StepState;
    version: Generated<number>;
    dueAt: Date | null;
    reason: Json<Reason | null>;
    entityLock: string | null;
    intentId: string | null;
    resultId: string | null;
    appliedAt: Date | null;
    made: Json<Record<string, string> | null>;
    revertedBy: string | null;
    budgetDelta: MicrosText;
    bidDelta: MicrosText;
    levels: Json<Level[]>;
  };
  intents: {
    id: Generated<string>;
    proposalId: string;
    stepId: string;
    entityKey: string | null;
    changesBudget: boolean;
    seenUpdatedAt: string | null;
    createdAt: Date;
    sendBy: Date;
    outcome: 'accepted' | 'refused' | 'unknown' | null;
    receipt: Json<Record<string, unknown> | null>;
    recordedAt: Date | null;
  };
  stagedMedia: {
    id: Generated<string>;
    workspaceId: string;
    accountId: string;
    sha256: string;
    mimeType: ImageType;
    sizeBytes: Generated<number>;
    content: Buffer;
    wantedAt: Date;
  };
  observations: {
    proposalId: string;
    days: number;
    status: 'pending' | 'measured' | 'skipped';
    dueAt: Date;
    checkAt: Date | null;
    detail: string | null;
    rows: ColumnType<ObservedRow[], never, string>;
  };
  auditHeads: { workspaceId: string; position: number; hash: string };
  auditRecords: {
    workspaceId: string;
    position: number;
    at: Date;
    kind: string;
    actor: string;
    subjectId: string;
    data: Json<object>;
    hash: string;
  };
}
