import type { ColumnType, Generated } from 'kysely';
import type { Plan } from '../../domain/changes/plan.js';
import type { Verdict } from '../../domain/changes/policy/judge.js';
import type { Mode, Policy } from '../../domain/changes/policy/settings.js';
import type { Level } from '../../domain/changes/spend.js';
import type { ProposalStatus, StepState } from '../../domain/changes/status.js';
import type { ImageType } from '../../domain/creatives/image.js';
import type { Period } from '../../domain/days.js';
import type { MicrosText } from '../../domain/money.js';
import type { Reason } from '../../domain/refusal.js';
import type { Figures } from '../../domain/reporting/figures.js';
import type { Json } from '../json.js';

export interface ObservedRow {
  rowId: string;
  before: Period & { figures: Figures | null };
  after: Period & { figures: Figures | null };
}

export interface Transfer {
  sessionId: string;
  /** The bytes that the platform wants next. `end` is exclusive. */
  start: number;
  end: number;
  /** The saved state of a SHA-256 of the bytes before `start`. */
  hashState: string | null;
  /** The digest up to `end`, kept before the next request leaves, since the platform may have it without our knowing. */
  offered?: string;
}

export interface ChangeTables {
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
  uploads: { key: string; platformId: string | null; transfer: Json<Transfer | null>; writtenAt: Date };
  uploadedFiles: { id: Generated<string>; workspaceId: string; sizeBytes: number; writtenAt: Date };
  uploadedParts: { fileId: string; position: number; content: Buffer };
  scheduledReverts: { proposalId: string; revertId: string };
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
