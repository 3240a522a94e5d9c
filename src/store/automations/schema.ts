import type { ColumnType, Generated } from 'kysely';
import type { Definition } from '../../domain/automations/definition.js';
import type { FoundView } from '../../domain/automations/presenting.js';
import type { RunStatus, StepOutcome } from '../../domain/automations/run.js';
import type { Day } from '../../domain/days.js';
import type { Json } from '../json.js';

type JsonList<T> = ColumnType<T[], never, string>;

export interface AutomationTables {
  automations: {
    id: string;
    workspaceId: string;
    revision: number;
    nextRunAt: Date | null;
    createdAt: Date;
    deletedAt: Date | null;
  };
  automationRevisions: {
    automationId: string;
    revision: number;
    name: string;
    definition: Json<Definition>;
    accountIds: string[] | null;
    authorId: string;
    credentialId: string;
    savedAt: Date;
  };
  automationRuns: {
    id: Generated<string>;
    workspaceId: string;
    automationId: string;
    revision: number;
    scheduledFor: Date | null;
    requestedBy: string | null;
    status: RunStatus;
    detail: string | null;
    sources: JsonList<FoundView>;
    steps: JsonList<StepOutcome>;
    createdAt: Date;
    dueAt: Date | null;
    finishedAt: Date | null;
  };
  automationCooldowns: { workspaceId: string; topic: string; subject: string; at: Date; proposalId: string | null };
  modelUsage: { workspaceId: string; day: Day; requests: number; tokens: number };
}
