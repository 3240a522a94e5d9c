import { z } from 'zod';
import { publicValue } from '../domain/campaigns/fields.js';
import { previewOf } from '../domain/changes/atomic-preview.js';
import { type AtomicStep, typeOf } from '../domain/changes/plan.js';
import { changesOf } from '../domain/changes/preview.js';
import { RECONCILING } from '../domain/changes/restores.js';
import { describeSchedule } from '../domain/changes/schedule.js';
import { dailySpendByCurrency } from '../domain/changes/spend.js';
import { PROPOSAL_STATUSES, STATUS_MESSAGES, STEP_STATES } from '../domain/changes/status.js';
import { indexBy } from '../domain/collections.js';
import { inSlot } from '../domain/creatives/media.js';
import { toMajor } from '../domain/money.js';
import { presentFigures } from '../domain/reporting/figures.js';
import type { ProposalView, RowView } from '../services/changes/proposal-view.js';
import type { ObservedRow } from '../store/changes/schema.js';
import { negativeImpact } from './negative-impact.js';
import { fieldValue, figures, nextCursor, period, reasons } from './outputs.js';
import { PAGE_BYTES, type PageOptions, pageOf } from './paging.js';

const MOST_SENTENCES = 20;

const observedPeriod = period.extend(figures.partial().shape);

const previewRow = z.object({
  id: z.string(),
  accountId: z.string(),
  accountName: z.string(),
  currency: z.string(),
  entityType: z.string(),
  entityId: z.string().nullable(),
  entityName: z.string(),
  changes: z.array(
    z.object({ on: z.string().optional(), field: z.string(), before: fieldValue.optional(), after: fieldValue }),
  ),
  /** The rows that send an ad's files, each under its ratio or card. */
  uploads: z.array(z.string()).optional(),
  evidence: period.extend({ spend: z.number(), results: z.number(), resultKind: z.string() }).optional(),
  startAt: z.string().optional(),
  revertAt: z.string().optional(),
  negatives: negativeImpact.optional(),
  state: z.enum(STEP_STATES).optional(),
  reason: z.string().optional(),
  nextAttemptAt: z.string().optional(),
  created: z.array(z.object({ type: z.string(), id: z.string() })).optional(),
  observed: z.array(z.object({ days: z.number(), before: observedPeriod, after: observedPeriod })).optional(),
});

export const proposalSummary = z.object({
  actionId: z.string(),
  status: z.enum(PROPOSAL_STATUSES),
  message: z.string(),
  approvalUrl: z.string(),
  expiresAt: z.string(),
  planHash: z.string(),
  createdAt: z.string(),
  mode: z.string(),
  undoes: z.string().optional(),
  undoAvailable: z.boolean(),
  /** The scheduled revert, once approved. It is withdrawn by its own id. */
  revert: z.object({ actionId: z.string(), status: z.enum(PROPOSAL_STATUSES), url: z.string() }).optional(),
  alert: reasons.element.optional(),
  decision: z.object({ decision: z.string(), via: z.string(), at: z.string() }).optional(),
  /** Why it waits, or why some of it did not land. */
  reasons,
  policy: z.object({ version: z.number(), allowed: z.boolean(), passed: z.array(z.string()) }),
  observations: z.array(
    z.object({ days: z.number(), status: z.string(), dueAt: z.string(), detail: z.string().nullable() }),
  ),
  preview: z.object({
    title: z.string(),
    reason: z.string(),
    notes: z.array(z.string()),
    schedule: z.array(z.string()).optional(),
    rowCount: z.number(),
    rowsByState: z.record(z.string(), z.number()).optional(),
    dailySpend: z.array(z.object({ currency: z.string(), before: z.number(), after: z.number(), change: z.number() })),
    rows: z.array(previewRow),
    nextCursor,
  }),
});
export type ProposalSummary = z.infer<typeof proposalSummary>;

export const statusMessageOf = ({ proposal, status }: ProposalView): string =>
  proposal.voidedAt && status === 'executing' ? RECONCILING.message : STATUS_MESSAGES[status];

/** What every proposal tool returns, and what a retry or `jobs_status` returns again. */
export function summarise(view: ProposalView, page: PageOptions = {}): ProposalSummary {
  const { proposal, status, decision, observations } = view;
  const { plan, verdict } = proposal;
  const observed = observations.map(({ days, rows }) => ({ days, rows: indexBy(rows, (row) => row.rowId) }));
  const kept = view.rows.filter(({ state }) => state !== 'excluded').map(({ row }) => row);
  const rowReasons = view.rows.flatMap(({ row, reasons }) => reasons.map((reason) => ({ ...reason, rowId: row.id })));
  const reasons = withinBytes((verdict.allowed ? rowReasons : verdict.reasons).slice(0, MOST_SENTENCES));
  const notes = notesShown(plan.notes);
  const schedule = describeSchedule(plan.rows).slice(0, MOST_SENTENCES);
  const bytes = PAGE_BYTES * 0.75 - Buffer.byteLength(JSON.stringify([reasons, notes, schedule]));
  const rows = pageOf(view.rows, { bytes, ...page }, (row) => summariseRow(row, observed));
  const rowsByState: Record<string, number> = {};
  for (const { state } of view.rows) if (state) rowsByState[state] = (rowsByState[state] ?? 0) + 1;

  return {
    actionId: proposal.id,
    status,
    alert: view.alert,
    revert: view.revert,
    message: statusMessageOf(view),
    approvalUrl: view.url,
    expiresAt: proposal.expiresAt.toISOString(),
    planHash: proposal.planHash,
    createdAt: proposal.createdAt.toISOString(),
    mode: proposal.mode,
    undoes: plan.undoes?.actionId,
    undoAvailable: view.canUndo,
    decision: decision && { decision: decision.decision, via: decision.via, at: decision.decidedAt.toISOString() },
    reasons,
    policy: {
      version: verdict.policyVersion,
      allowed: verdict.allowed,
      passed: verdict.allowed ? verdict.reasons.slice(0, MOST_SENTENCES).map((reason) => reason.message) : [],
    },
    observations: observations.map(({ days, status, dueAt, detail }) => ({
      days,
      status,
      dueAt: dueAt.toISOString(),
      detail,
    })),
    preview: {
      title: plan.title,
      reason: proposal.reason,
      notes,
      schedule: schedule.length > 0 ? schedule : undefined,
      rowCount: plan.rows.length,
      rowsByState: decision?.decision === 'approve' ? rowsByState : undefined,
      dailySpend: dailySpendByCurrency(kept).map(({ currency, before, after }) => ({
        currency,
        before: toMajor(before),
        after: toMajor(after),
        change: toMajor(after - before),
      })),
      rows: rows.items,
      nextCursor: rows.nextCursor,
    },
  };
}

const withinBytes = <T>(sentences: T[]): T[] => pageOf(sentences, { bytes: PAGE_BYTES / 4 }).items;

function notesShown(notes: string[]): string[] {
  const shown = withinBytes(notes.slice(0, MOST_SENTENCES));
  return shown.length < notes.length
    ? [...shown, `${notes.length - shown.length} more are on the review page.`]
    : shown;
}

const MOST_LISTED = 15;
const MOST_CREATED = 50;

/** One row can hold thousands of changes, so lists are cut short and the lines end with the page. */
function atomicChanges(step: AtomicStep, currency: string): z.infer<typeof previewRow>['changes'] {
  const shown = (items: string[] = []) => {
    const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
    return items.length > 1 ? [...items.slice(0, MOST_LISTED), ...more] : (items[0] ?? null);
  };
  const lines = previewOf(step, currency).flatMap(({ owner, lines }) =>
    lines.map(({ label, before, after }) => ({
      on: owner,
      field: label,
      ...(before && { before: shown(before) }),
      after: shown(after),
    })),
  );
  const { items } = pageOf(lines, { bytes: PAGE_BYTES / 2 });
  const left = lines.length - items.length;
  return left > 0 ? [...items, { field: 'More', after: `${left} more lines are on the review page.` }] : items;
}

const createdBy = ({ changes }: AtomicStep, made: Record<string, string> | null = null) =>
  changes
    .flatMap(({ kind, id }) => (made?.[id] && kind !== 'asset' ? { type: kind as string, id: made[id] } : []))
    .slice(0, MOST_CREATED);

function summariseRow(
  { row, state, reasons, nextAttemptAt, steps }: RowView,
  observations: { days: number; rows: Map<string, ObservedRow> }[],
): z.infer<typeof previewRow> {
  const { account, entity, evidence } = row;
  const created = row.steps.flatMap((step) => {
    if (step.op === 'atomic') return createdBy(step, steps.find((record) => record.id === step.id)?.made);
    const id = step.op !== 'update' && steps.find((record) => record.id === step.id)?.resultId;
    return id ? { type: typeOf(step), id } : [];
  });
  const side = ({ figures, ...days }: ObservedRow['before']) => ({ ...days, ...(figures && presentFigures(figures)) });
  const observed = observations.flatMap(({ days, rows }) => {
    const own = rows.get(row.id);
    return own ? { days, before: side(own.before), after: side(own.after) } : [];
  });
  return {
    id: row.id,
    accountId: account.id,
    accountName: account.name,
    currency: account.currency,
    entityType: entity.type,
    entityId: entity.id,
    entityName: entity.name,
    changes: row.steps.flatMap((step) =>
      step.op === 'atomic'
        ? atomicChanges(step, account.currency)
        : changesOf(step).map(({ field, before, after }) => ({
            ...(step.op === 'update' ? { field, before: publicValue(field, before) } : { on: step.type, field }),
            after: publicValue(field, after),
          })),
    ),
    uploads: row.steps.find((step) => step.op === 'create')?.uploads?.map(({ slot, stepId }) => inSlot(slot, stepId)),
    evidence: evidence ? { ...evidence, spend: toMajor(evidence.spend) } : undefined,
    startAt: row.notBefore,
    revertAt: row.revert?.notBefore,
    negatives: row.negatives,
    state: state ?? undefined,
    reason: reasons.map((reason) => reason.message).join(' ') || undefined,
    nextAttemptAt: nextAttemptAt?.toISOString(),
    created: created.length > 0 ? created : undefined,
    observed: observed.length > 0 ? observed : undefined,
  };
}
