import { differences } from '../../../domain/campaigns/fields.js';
import { inverseOf } from '../../../domain/changes/inverse.js';
import { type PlanRow, type UpdateStep, updatesOf } from '../../../domain/changes/plan.js';
import { NEVER_APPLIED, notNeeded, whyNoRevert } from '../../../domain/changes/revert.js';
import { isUnderWay } from '../../../domain/changes/status.js';
import { groupBy, indexBy, present } from '../../../domain/collections.js';
import type { Reason } from '../../../domain/refusal.js';
import { backOff, MINUTE, SECOND } from '../../../domain/time.js';
import { inWaves } from '../../../domain/waves.js';
import type { Proposal } from '../../../store/changes/proposals.js';
import { listReverts } from '../../../store/changes/reverts.js';
import { closePendingSteps, listSteps, type StepRecord } from '../../../store/changes/steps.js';
import { announceStuckRevert } from '../../channels/notices.js';
import type { Deps } from '../../deps.js';
import { originalOf } from '../reverts.js';
import type { Clearance } from './clearance.js';
import { refreshProgress } from './progress.js';
import { readEntity } from './reads.js';
import { byProposal, clientOf, ended, type Task } from './task.js';

const TOO_LATE = { code: 'lapsed', message: 'The time to put it back came before it could be sent.' };
const DONE_BY_HAND = notNeeded('someone has already done so on the platform');
const UNSETTLED = {
  code: 'original_uncertain',
  message: 'It is not known whether the change took effect. Settle that on its page, then undo it.',
};

/** What became of the rows that are now to be put back. Any that is still unsent is stopped first, unless a restore has it looked for. */
const outcomeOf = inWaves<{ task: Task }, { row: PlanRow; records: Map<string, StepRecord> }>(
  byProposal,
  async (wave) => {
    const { deps, proposal } = wave[0].task;
    const original = await originalOf(deps.db, proposal);
    const rowIds = wave.map(({ task }) => task.row.id);
    const stopped = proposal.voidedAt
      ? []
      : await closePendingSteps(deps.db, original.id, { state: 'skipped', reason: TOO_LATE, rowIds });
    if (stopped.length > 0) await deps.runs.wakeProposal(original);
    const records = indexBy(await listSteps(deps.db, [original.id]), ({ id }) => id);
    const rows = indexBy(original.plan.rows, ({ id }) => id);
    return rowIds.map((id) => ({ row: present(rows.get(id), `row ${id}`), records }));
  },
);

/** `excluded`, because the rows that wait for it can still go ahead. */
const leftOut = (reason: Reason): Clearance => ({ instead: ended('excluded', reason) });

/** Clears a scheduled revert as any other update, once it is known that there is something to put back. */
export async function clearRevert(
  task: Task,
  step: UpdateStep,
  clearUpdate: (task: Task, step: UpdateStep) => Promise<Clearance>,
): Promise<Clearance> {
  const { voidedAt } = task.proposal;
  const startsAt = new Date(task.row.notBefore ?? 0);
  const { row, records } = await outcomeOf({ task });
  const record = present(records.get(updatesOf(row)[0]?.id ?? ''), `update of row ${row.id}`);
  const needless = whyNoRevert(record);
  if (needless) return leftOut(needless);
  if (record.state === 'uncertain') return { instead: ended('blocked', UNSETTLED) };
  if (!record.appliedAt || record.state === 'applied') {
    const dueAt = backOff(voidedAt ?? startsAt, task.deps.clock.now(), SECOND, MINUTE);
    return {
      instead: { dueAt, reason: { code: 'original_under_way', message: 'The change is still being applied.' } },
    };
  }

  const written = inverseOf(row, (id) => records.get(id)?.resultId)?.written;
  const clearance = await clearUpdate(task, { ...step, expect: { ...step.expect, ...written } });
  // Its time had not come by the restore, so this is not our write.
  if ('alreadyThere' in clearance && voidedAt && voidedAt < startsAt) return leftOut(DONE_BY_HAND);
  if (!('instead' in clearance) || clearance.instead.reason?.code !== 'drift') return clearance;
  const live = await readEntity(clientOf(task), step.target);
  const isBack = live && differences(task.fields, live.fields).length === 0;
  return isBack ? leftOut(DONE_BY_HAND) : clearance;
}

/**
 * Drops from a scheduled revert what `proposal` did not apply, or has just undone, which frees what it had reserved.
 * If `proposal` is the revert itself, raises the alert for what it could not put back.
 */
export async function trimRevert(deps: Deps, proposal: Proposal): Promise<void> {
  const { db } = deps;
  const { id, plan } = proposal;
  if (plan.undoes?.scheduled) return announceStuckRevert(deps, id);
  if (!plan.undoes && !plan.rows.some(({ revert }) => revert)) return;
  const originalId = plan.undoes?.actionId ?? id;
  const [revert] = await listReverts(db, [originalId]);
  if (!revert || !isUnderWay(revert.status)) return;
  const needless = (await listSteps(db, [originalId])).filter(whyNoRevert);
  let count = 0;
  for (const steps of groupBy(needless, (step) => whyNoRevert(step)?.message).values()) {
    const reason = (steps[0] && whyNoRevert(steps[0])) ?? NEVER_APPLIED;
    const rowIds = steps.map(({ rowId }) => rowId);
    count += (await closePendingSteps(db, revert.id, { state: 'excluded', reason, rowIds })).length;
  }
  if (count === 0) return;
  await refreshProgress(deps, revert);
  await deps.runs.wakeProposal(revert);
}
