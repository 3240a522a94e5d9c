import type { AdAccount } from '../../domain/access/account.js';
import { type Membership, reachesAll } from '../../domain/access/principal.js';
import { describeValue, FIELD_LABELS, type Fields, namesIn } from '../../domain/campaigns/fields.js';
import { previewOf } from '../../domain/changes/atomic-preview.js';
import { type AtomicStep, type PlanRow, type Step, typeOf } from '../../domain/changes/plan.js';
import { saysMoreThanValues } from '../../domain/changes/platform-edit.js';
import { stepTitle } from '../../domain/changes/preview.js';
import { groupBy, indexBy, present, unique } from '../../domain/collections.js';
import { addDays, checkPeriod, type Day, dayIn, startOfDay } from '../../domain/days.js';
import { abridged, clipped } from '../../domain/text.js';
import { type HistoryEntry, type HistoryQuery, listHistory } from '../../store/changes/history.js';
import { listEditLogs } from '../../store/changes/platform-edits.js';
import { listProposalsById, type Proposal } from '../../store/changes/proposals.js';
import type { Deps } from '../deps.js';
import { isOverdue } from '../reporting/account-report.js';

const DEFAULT_DAYS = 28;
const REASON_LENGTH = 300;

export interface HistoryRequest {
  accounts: AdAccount[];
  viewer: Membership;
  from?: Day;
  to?: Day;
  person?: string;
  entityId?: string;
}

export type HistoryLine = ReturnType<typeof describe>;

function spansOf({ accounts, from, to }: HistoryRequest, now: Date) {
  return accounts.map(({ id, timeZone }) => {
    const today = dayIn(timeZone, now);
    const last = to ?? (from && from > today ? from : today);
    const period = checkPeriod({ from: from ?? addDays(last, 1 - DEFAULT_DAYS), to: last });
    return { accountId: id, since: startOfDay(timeZone, period.from), before: startOfDay(timeZone, addDays(last, 1)) };
  });
}

/** Who changed what, newest first: our applied writes, and what the platforms logged of everyone else. */
export async function readHistory(
  { db, clock }: Deps,
  request: HistoryRequest,
  page: Pick<HistoryQuery, 'limit' | 'offset' | 'uncounted'>,
) {
  const entries = await listHistory(db, { ...request, spans: spansOf(request, clock.now()), ...page });
  const ids = unique(entries.flatMap((entry) => (entry.source === 'countersign' ? entry.proposalId : [])));
  const proposals = indexBy(await listProposalsById(db, ids), ({ id }) => id);
  const accounts = indexBy(request.accounts, ({ id }) => id);
  return {
    receiptCount: entries[0]?.receiptCount ?? 0,
    platformEditCount: entries[0]?.editCount ?? 0,
    changes: entries.map((entry) =>
      describe(entry, present(accounts.get(entry.accountId), 'account'), proposals, request.viewer),
    ),
  };
}

/** The accounts whose outside edits are not all known for the period, with why. */
export async function historyGaps({ db, clock }: Deps, request: HistoryRequest) {
  const logs = indexBy(
    await listEditLogs(
      db,
      request.accounts.map(({ id }) => id),
    ),
    (log) => log.accountId,
  );
  const spans = spansOf(request, clock.now());
  const gaps = request.accounts.flatMap(({ id, name, timeZone, syncError }, index) => {
    const log = logs.get(id);
    const error = log?.error ?? syncError;
    const { since, before } = present(spans[index], 'span');
    const endsEarly = log?.until && log.until < before && isOverdue(log.until, clock.now());
    const gap = [
      !log?.since && "The platform's log has not been collected.",
      log?.since && log.since > since && `Collected from ${dayIn(timeZone, log.since)}.`,
      !error && endsEarly && `Collected up to ${log.until?.toISOString()}, when it was last synced.`,
      error && `The last read failed${log?.until ? `, so it ends at ${log.until.toISOString()}` : ''}. ${error}`,
    ].filter(Boolean);
    return gap.length > 0 ? { account: name, gap: gap.join(' ') } : [];
  });
  return [...groupBy(gaps, ({ gap }) => gap)].map(([gap, group]) => ({
    accounts: group.map(({ account }) => account),
    gap,
  }));
}

const describeFields = (before: Fields, after: Fields, currency: string) =>
  namesIn(after)
    .map((name) => {
      const [from, to] = [before, after].map((fields) => describeValue(name, fields[name], currency));
      return `${FIELD_LABELS[name]}: ${before[name] === undefined ? '' : `${from} to `}${to}`;
    })
    .join('; ');

/** Its title, and the first of its changes. */
function describeRequest(step: AtomicStep, currency: string): string {
  const lines = previewOf(step, currency).flatMap(({ lines }) =>
    lines.map(({ label, before, after }) => {
      const sides = [before, after].flatMap((values) => (values ? abridged(values, 5) || 'none' : []));
      return `${label}: ${sides.join(' to ')}`;
    }),
  );
  return `${step.title}. ${lines.slice(0, 5).join('; ')}${lines.length > 5 ? `; and ${lines.length - 5} more` : ''}`;
}

function describeStep(step: Step, account: PlanRow['account']): string {
  if (step.op === 'update') return describeFields(step.expect, step.set, account.currency);
  return step.op === 'atomic' ? describeRequest(step, account.currency) : stepTitle(step, account);
}

function describe(entry: HistoryEntry, account: AdAccount, proposals: Map<string, Proposal>, viewer: Membership) {
  const { at, source, person, via, entityId } = entry;
  const common = { at: at.toISOString(), accountId: account.id, account: account.name, source, person, via, entityId };
  if (entry.source === 'platform') {
    const { entityType, entityName, before, after, summary } = entry;
    const told = [saysMoreThanValues(entry) && summary, describeFields(before, after, account.currency)];
    return { ...common, entityType, entityName, change: told.filter(Boolean).join('; ') };
  }
  const { id, plan, reason, accountIds } = present(proposals.get(entry.proposalId), 'proposal of a receipt');
  const isIt = (one: Step) => one.id === entry.stepId;
  const row = present(
    plan.rows.find(({ steps }) => steps.some(isIt)),
    'row',
  );
  const step = present(row.steps.find(isIt), 'step');
  return {
    ...common,
    entityType: typeOf(step) as string,
    entityName: (step.op !== 'update' && step.set.name) || row.entity.name,
    change: describeStep(step, row.account),
    approvedBy: entry.approver ?? 'policy',
    state: entry.state,
    // A proposal's reason may speak of any of its accounts.
    ...(reachesAll(viewer, accountIds) && { actionId: id, reason: clipped(reason, REASON_LENGTH) }),
  };
}
