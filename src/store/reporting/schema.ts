import type { Generated } from 'kysely';
import type { Entity, EntityType } from '../../domain/campaigns/entity.js';
import type { Fields } from '../../domain/campaigns/fields.js';
import type { PlatformEdit } from '../../domain/changes/platform-edit.js';
import type { Day } from '../../domain/days.js';
import type { MicrosText } from '../../domain/money.js';
import type { DailyMetrics, MetricLevel } from '../../domain/reporting/figures.js';
import type { Review } from '../../domain/reporting/findings/review.js';
import type { Standard } from '../../domain/reporting/findings/standard.js';
import type { SyncPart, SyncProgress } from '../../domain/reporting/sync-parts.js';
import type { Client } from '../../domain/reporting/targets.js';
import type { Json } from '../json.js';

/** The mirror of the ad accounts, and what it is measured against. */
export interface ReportingTables {
  entities: {
    accountId: string;
    type: EntityType;
    id: string;
    fields: Json<Fields>;
    effectiveStatus: string;
    review: Entity['review'];
    issues: Json<string[]>;
    updatedAt: string | null;
    remainingBudget: MicrosText | null;
    readAt: Date;
    idle: Generated<boolean>;
  };
  dailyMetrics: DailyMetrics & { accountId: string; level: MetricLevel };
  syncJobs: {
    id: Generated<string>;
    workspaceId: string;
    accountId: string;
    status: 'queued' | 'running' | 'succeeded' | 'failed';
    progress: Json<SyncProgress | null>;
    detail: string | null;
    createdAt: Date;
    dueAt: Date | null;
    finishedAt: Date | null;
  };
  syncPages: {
    jobId: string;
    step: number;
    kind: SyncPart['kind'];
    level: MetricLevel | null;
    readAt: Date;
    items: string;
  };
  platformEdits: Omit<PlatformEdit, 'at' | 'before' | 'after'> & {
    accountId: string;
    at: Date;
    before: Json<Fields>;
    after: Json<Fields>;
    intentId: string | null;
  };
  searchTermDays: { accountId: string; day: Day; readAt: Date; groups: string };
  editLogs: { accountId: string; since: Date | null; until: Date | null; error: string | null };
  weeklyReach: { accountId: string; entityId: string; firstDay: Day; lastDay: Day; reach: number; frequency: number };
  clients: Omit<Client, 'id' | 'accountIds'> & { id: Generated<string>; workspaceId: string; updatedAt: Date };
  standards: {
    workspaceId: string;
    version: number;
    workspace: Json<Standard['workspace']>;
    accounts: Json<Standard['accounts']>;
    createdAt: Date;
  };
  accountReviews: {
    accountId: string;
    inputsDigest: string;
    findings: Json<Review['findings']>;
    campaigns: Json<Review['campaigns']>;
  };
}
