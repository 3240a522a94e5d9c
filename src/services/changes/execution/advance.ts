import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { prerequisitesOf, readinessOf } from '../../../domain/changes/ordering.js';
import { type PlanRow, resolvedFields, type Step } from '../../../domain/changes/plan.js';
import { canRaiseSpend } from '../../../domain/changes/spend.js';
import { isOpen, isUnderWay, type Progress } from '../../../domain/changes/status.js';
import { indexBy, present } from '../../../domain/collections.js';
import { digestOf } from '../../../domain/digest.js';
import { together } from '../../../domain/promises.js';
import { SECOND } from '../../../domain/time.js';
import { getAccounts } from '../../../store/access/accounts.js';
import {
  type Decision,
  findProposal,
  listDecisions,
  markExecuting,
  type Proposal,
} from '../../../store/changes/proposals.js';
import { listSteps, type StepRecord } from '../../../store/changes/steps.js';
import type { Deps } from '../../deps.js';
import { refreshReviews } from '../../reporting/reviews.js';
import { checkProposal } from '../expire.js';
import { recallRevert } from '../reverts.js';
import { Lane } from './lane.js';
import { refreshProgress } from './progress.js';
import { recoverStep } from './recover.js';
import { trimRevert } from './scheduled-revert.js';
import { sendStep } from './send.js';
import type { Moved, Task } from './task.js';
import { verifyStep } from './verify.js';
import { verifyAtomic } from './verify-atomic.js';

/** A large plan runs in chunks: after this long, no further step is begun. */
const CHUNK_MS = 15 * SECOND;
const HEAD_START_MS = 3 * SECOND;
/** A change outdates its accounts' findings. A reader can evaluate this many again without noticing. */
const ACCOUNTS_LEFT_TO_READER = 5;

/** Does whatever is due on an approved proposal. Any number of workers may do so at once, and at any time. */
export async function advanceProposal(deps: Deps, actionId: string, stop: AbortSignal): Promise<Progress> {
  const { db } = deps;
  const [stored, [recorded], steps] = await Promise.all([
    findProposal(db, actionId),
    listDecisions(db, [actionId]),
    listSteps(db, [actionId]),
  ]);
  const { status, plan, accountIds } = present(stored, `proposal ${actionId}`);
  const decision = recorded ?? (stored?.voidedAt && forgottenDecision(stored));
  // The three reads share no snapshot, so a decision may have come between them. Then it is simply asked for again.
  if (!stored || !decision || !isUnderWay(status)) return checkProposal(deps, actionId);
  // The hash is taken afresh, so that the approval is held to the plan that is about to run.
  const proposal = { ...stored, planHash: digestOf(plan) };
  const chunk = new Chunk(deps, proposal, decision, steps, stop);

  const starts = (status === 'approved' || status === 'scheduled') && chunk.dueSteps(plan.rows).length > 0;
  const [accounts] = await Promise.all([getAccounts(db, accountIds), starts && markExecuting(db, actionId)]);
  const stepsIn = (accountId: string) => steps.filter((step) => step.accountId === accountId).length;
  const lanes = await Promise.all(accounts.map((account) => Lane.open(deps, account, stepsIn(account.id))));
  const others = plan.rows.filter((row) => !canRaiseSpend(row));
  const firstPasses = lanes.map((lane) => chunk.runAccount(lane, others));
  // Increases let other accounts' decreases go first, but do not wait long for an account that is not answering.
  const headStart = Promise.race([Promise.allSettled(firstPasses), sleep(HEAD_START_MS, undefined, { ref: false })]);
  // A retry must never overlap the writes of this attempt.
  await together(
    ...lanes.map(async (lane, index) => {
      await Promise.all([firstPasses[index], headStart]);
      await chunk.runAccount(lane, plan.rows);
    }),
  );
  await recallRevert(deps, proposal);
  const progress = await refreshProgress(deps, proposal);
  await trimRevert(deps, proposal);
  if (!isUnderWay(progress.status) && accountIds.length > ACCOUNTS_LEFT_TO_READER)
    await refreshReviews(deps, accountIds);
  return progress;
}

/** Stands in for a decision that a restore may have lost, so that its writes can be looked for. It approves nothing. */
const forgottenDecision = ({ id, planHash, createdAt }: Proposal): Decision => ({
  proposalId: id,
  planHash,
  decision: 'decline',
  excludedRowIds: [],
  approverId: null,
  via: 'policy',
  decidedAt: createdAt,
});

class Chunk {
  private readonly records: Map<string, StepRecord>;
  private readonly prerequisites: Map<string, string[]>;
  /** Steps that another worker has in hand, or that must wait: those are left to the workflow's timer. */
  private readonly setAside = new Set<string>();
  private readonly inHand = new Set<string>();
  private readonly endsAt = performance.now() + CHUNK_MS;

  constructor(
    private readonly deps: Deps,
    private readonly proposal: Proposal,
    private readonly decision: Decision,
    steps: StepRecord[],
    private readonly stop: AbortSignal,
  ) {
    this.records = indexBy(steps, (step) => step.id);
    this.prerequisites = prerequisitesOf(proposal.plan, proposal.voidedAt);
  }

  dueSteps(rows: PlanRow[]): { row: PlanRow; step: Step }[] {
    const readiness = readinessOf(this.prerequisites, (id) => this.recordOf(id).state);
    const canRun = ({ id }: Step) =>
      !this.inHand.has(id) && this.isDue(id) && (this.recordOf(id).state !== 'pending' || readiness(id) === 'ready');
    return rows.flatMap((row) => row.steps.filter(canRun).map((step) => ({ row, step })));
  }

  /** Each account goes at its own pace. A step begins as soon as those that it needs have succeeded. */
  async runAccount(lane: Lane, rows: PlanRow[]): Promise<void> {
    const own = rows.filter((row) => row.account.id === lane.account.id);
    const running = new Set<Promise<unknown>>();
    try {
      while (true) {
        for (const { row, step } of this.isOver() ? [] : this.dueSteps(own)) {
          this.inHand.add(step.id);
          const run: Promise<unknown> = lane
            .inSlot(step, () => this.runStep(lane, row, step))
            .then(() => running.delete(run));
          running.add(run);
        }
        if (running.size === 0) return;
        await Promise.race(running);
        // Steps end in waves, and the plan is searched once for each.
        await nextTurn();
      }
    } finally {
      await Promise.allSettled(running);
    }
  }

  private async runStep(lane: Lane, row: PlanRow, step: Step): Promise<void> {
    const { deps, proposal, decision } = this;
    const { account } = lane;
    const fields = resolvedFields(step, (id) => this.recordOf(id).resultId);
    while (this.isDue(step.id)) {
      const record = this.recordOf(step.id);
      if (record.state === 'pending' && this.isOver()) return;
      const moved = await nextMove({ deps, proposal, decision, account, lane, row, step, fields, record });
      if (moved) this.records.set(step.id, moved);
      if (!moved || moved.dueAt) this.setAside.add(step.id);
    }
  }

  private recordOf(stepId: string): StepRecord {
    return present(this.records.get(stepId), `step ${stepId}`);
  }

  private isDue(stepId: string): boolean {
    const { state, dueAt } = this.recordOf(stepId);
    return isOpen(state) && !this.setAside.has(stepId) && (!dueAt || dueAt <= this.deps.clock.now());
  }

  private isOver(): boolean {
    return this.stop.aborted || performance.now() > this.endsAt;
  }
}

function nextMove(task: Task): Promise<Moved> {
  if (task.record.state === 'pending') return sendStep(task);
  if (task.record.state === 'sending') return recoverStep(task);
  return task.step.op === 'atomic' ? verifyAtomic(task, task.step) : verifyStep(task);
}
