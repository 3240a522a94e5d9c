import type { LiveEntity } from '../../../domain/campaigns/entity.js';
import { describeDifferences, differences } from '../../../domain/campaigns/fields.js';
import { inverseOf, undoableStep } from '../../../domain/changes/inverse.js';
import { atomicStepOf, type Plan, type PlanRow } from '../../../domain/changes/plan.js';
import { isSending, isUnderWay } from '../../../domain/changes/status.js';
import { indexBy } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import type { Proposal } from '../../../store/changes/proposals.js';
import { listSteps, type StepRecord } from '../../../store/changes/steps.js';
import type { Reach } from '../../access/accounts.js';
import type { Deps } from '../../deps.js';
import { planAtomicUndo } from './atomic.js';
import { planOf, planUpdateRows } from './updates.js';

/** The rows that an undo would reverse: applied, reversible, and not reversed yet. */
export function undoableRows({ plan, status }: Proposal, steps: StepRecord[]) {
  if (isSending(status) || status === 'reverted') return [];
  const records = indexBy(steps, (step) => step.id);
  return plan.rows.flatMap((row) => {
    const record = records.get(undoableStep(row)?.id ?? '');
    if (!record?.appliedAt || record.revertedBy || record.state === 'applied') return [];
    return { row, record, inverse: inverseOf(row, (id) => records.get(id)?.resultId), appliedAt: record.appliedAt };
  });
}

/** Restores what an action wrote. A row that someone has changed since is skipped, never overwritten. */
export async function planUndo(deps: Deps, reach: Reach, original: Proposal): Promise<Plan> {
  const applied = undoableRows(original, await listSteps(deps.db, [original.id]));
  const [first] = applied;
  if (!first) throw nothingToUndo(original);
  const step = atomicStepOf(first.row);
  if (step) {
    const plan = await planAtomicUndo(deps, reach.require(first.row.account.id), { ...first, step });
    const reverses = { rowId: first.row.id, appliedAt: first.appliedAt.toISOString() };
    const rows = plan.rows.map((row) => ({ ...row, reverses }));
    return { ...plan, rows, undoes: { actionId: original.id, skippedRowIds: [] } };
  }

  const undoable = applied.flatMap(({ inverse, ...rest }) => (inverse ? { ...rest, inverse } : []));
  const results = await planUpdateRows(
    deps,
    undoable.map(({ row, inverse: { target, written, restore } }) => ({
      account: reach.require(row.account.id),
      target,
      urgent: restore.status === 'paused',
      set({ fields }: LiveEntity) {
        const moved = differences(written, fields);
        if (moved.length === 0) return restore;
        const change = describeDifferences(moved, written, fields, row.account.currency);
        throw new Refusal(
          'changed_since',
          `"${row.entity.name}" was changed on the platform after this action: ${change}.`,
        );
      },
    })),
  );

  const rows: PlanRow[] = [];
  const skipped: { rowId: string; refusal: Refusal }[] = [];
  undoable.forEach(({ row, appliedAt }, index) => {
    const result = results[index] as PlanRow | Refusal;
    if (result instanceof Refusal) skipped.push({ rowId: row.id, refusal: result });
    else rows.push({ ...result, reverses: { rowId: row.id, appliedAt: appliedAt.toISOString() } });
  });
  if (rows.length === 0) {
    const why = skipped
      .slice(0, 5)
      .map(({ refusal }) => refusal.message)
      .join(' ');
    throw new Refusal(
      skipped[0]?.refusal.code ?? 'changed_since',
      `Nothing can be undone. ${why} Propose the value that you want instead.`,
    );
  }
  const plan = planOf(
    rows,
    skipped.map(({ refusal }) => `Skipped: ${refusal.message}`),
    undoable.map(({ row }) => row),
  );
  return {
    ...plan,
    title: `Undo: ${plan.title}`,
    undoes: { actionId: original.id, skippedRowIds: skipped.map(({ rowId }) => rowId) },
  };
}

function nothingToUndo({ status, plan }: Proposal): Refusal {
  if (isUnderWay(status)) {
    return new Refusal(
      'not_finished',
      `That action is still ${status}. Wait for it${isSending(status) ? ', or stop what is unsent with changes_withdraw' : ''}.`,
      true,
    );
  }
  const why = plan.rows.some(undoableStep)
    ? `That action is ${status}`
    : plan.rows.some(atomicStepOf)
      ? 'Google Ads cannot bring back what that action removed'
      : 'That action only creates, and everything it creates is paused';
  return new Refusal('not_reversible', `${why}, so there is nothing to undo.`);
}
