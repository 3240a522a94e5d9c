import { z } from 'zod';
import { LINES_SHOWN, pageOfAutomation } from '../../../domain/automations/compose.js';
import { MOST_DEFINITION_KB } from '../../../domain/automations/definition.js';
import { describeSchedule } from '../../../domain/automations/schedule.js';
import { documentOf } from '../../../domain/campaigns/documents.js';
import { firstLines } from '../../../domain/text.js';
import type { AutomationView } from '../../../services/automations/view.js';
import type { Deps } from '../../../services/deps.js';
import { listRuns, type Run } from '../../../store/automations/runs.js';
import type { Call } from '../../tool.js';

export const automationId = z.string().min(1).max(64);
export const zone = z.string().max(64).describe('IANA, such as Europe/Paris');
/** It is validated inside, so that the listing stays small. */
export const document = documentOf(MOST_DEFINITION_KB);

const lines = z.array(z.string());
/** A run over a whole agency would otherwise outgrow a result. */
const someLines = lines.overwrite((all) => firstLines(all, LINES_SHOWN));

export const sourceResults = z.array(
  z.object({
    id: z.string(),
    type: z.string(),
    checked: z.number(),
    matched: z.number(),
    unknown: z.number(),
    gaps: someLines,
    notes: someLines,
    rows: z.array(z.looseObject({})),
  }),
);

const message = z.object({
  title: z.string(),
  text: lines.optional(),
  sections: z.array(z.object({ heading: z.string(), lines })).optional(),
});

export const stepResults = z.array(
  z.object({
    type: z.string(),
    status: z.string(),
    detail: z.string(),
    changes: someLines.optional(),
    leftOut: lines.optional(),
    actionIds: lines.optional(),
    channelId: z.string().optional(),
    message: message.optional(),
    answer: z.string().optional(),
    tokens: z.number().optional(),
  }),
);

export const runSummary = z.object({
  id: z.string(),
  status: z.string(),
  createdAt: z.string(),
  detail: z.string().nullable(),
});

/** What `jobs_status` adds to a job that is an automation's run. */
export const runFields = {
  automationId: z.string().optional(),
  name: z.string().optional(),
  revision: z.number().optional(),
  scheduledFor: z.string().optional(),
  requestedBy: z.string().optional(),
  actionIds: lines.optional(),
  sources: sourceResults.optional(),
  steps: stepResults.optional(),
};

export const showRun = ({ sources, steps, ...run }: Run) => ({
  ...run,
  createdAt: run.createdAt.toISOString(),
  finishedAt: run.finishedAt?.toISOString(),
  scheduledFor: run.scheduledFor?.toISOString(),
  requestedBy: run.requesterEmail ?? undefined,
  actionIds: steps.flatMap(({ actionIds = [] }) => actionIds),
});

/** Every run is a `workflow` job. One that `workflows_run` started is also a `background` one. */
export async function findRuns(
  kind: 'workflow' | 'background',
  id: string | undefined,
  { deps, principal }: Call,
  limit: number,
) {
  const filter = {
    workspaceId: principal.workspace.id,
    within: principal.accountIds,
    id,
    requested: kind === 'background',
  };
  return (await listRuns(deps.db, filter, limit)).map((run) => ({
    kind,
    ...showRun(run),
    ...(id && { sources: run.sources, steps: run.steps }),
  }));
}

export const automation = z.object({
  automationId: z.string(),
  name: z.string(),
  enabled: z.boolean(),
  schedule: z.string(),
  nextRunAt: z.string().nullable(),
  revision: z.number(),
  author: z.string(),
  problems: lines,
  lastRun: runSummary.nullable(),
  url: z.string(),
  definition: z.looseObject({}),
});

export const showAutomation = ({ publicUrl }: Deps, view: AutomationView) =>
  automation.parse({
    ...view,
    enabled: view.nextRunAt !== null,
    schedule: describeSchedule(view.definition.schedule),
    nextRunAt: view.nextRunAt?.toISOString() ?? null,
    author: view.authorEmail,
    lastRun: view.lastRun ? showRun(view.lastRun) : null,
    url: publicUrl + pageOfAutomation(view),
  });
