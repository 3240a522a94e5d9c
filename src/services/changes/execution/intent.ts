import { keptRows, type PlanRow } from '../../../domain/changes/plan.js';
import {
  approvalTerms,
  approverProblem,
  revertProblem,
  standingProblem,
} from '../../../domain/changes/policy/approval.js';
import { judge, type PolicyFacts } from '../../../domain/changes/policy/judge.js';
import { indexBy } from '../../../domain/collections.js';
import { later, SECOND } from '../../../domain/time.js';
import { inWaves, type Wave } from '../../../domain/waves.js';
import { membershipOf } from '../../../store/access/workspaces.js';
import { entityTraffic, type Intent, insertIntents } from '../../../store/changes/intents.js';
import { getStanding } from '../../../store/changes/proposals.js';
import { lockSteps, moveSteps, type StepPatch } from '../../../store/changes/steps.js';
import { saveUploads } from '../../../store/changes/uploads.js';
import { type Db, inTransaction } from '../../../store/database.js';
import { lockPolicyFacts } from '../policy-facts.js';
import type { Request } from './clearance.js';
import { recountScheduled } from './scheduled-levels.js';
import { byProposal, ended, type Moved, type Task } from './task.js';

const FRESH_READ_MS = 10 * SECOND;
/** A create whose worker dies between its intent and the wire ends up with a person, so few are there at a time. */
const INTENTS_AT_ONCE = 10;

export const LAPSED = { code: 'lapsed', message: 'It was withdrawn, or its deadline passed, before it could be sent.' };
const NOT_APPROVED = { code: 'not_approved', message: 'No approval covers this row as it is stored.' };

interface Wish extends Pick<Request, 'seen' | 'upload'> {
  task: Task;
}

interface Permission {
  record: Moved;
  intent?: Intent;
}

type Objection = (wish: Wish) => StepPatch | undefined;

export const changesBudget = ({ fields }: Task): boolean => Boolean(fields.dailyBudget ?? fields.lifetimeBudget);

/** The only permission to send. Without an `intent` in the answer, nothing may leave. */
export const commitIntent = inWaves<Wish, Permission>(byProposal, commitIntents, INTENTS_AT_ONCE);

function commitIntents(wave: Wave<Wish>): Promise<Permission[]> {
  const { deps, proposal } = wave[0].task;
  return inTransaction(deps.db, async (transaction) => {
    const facts = await lockPolicyFacts(deps, transaction, {
      workspaceId: proposal.workspaceId,
      rows: wave.map(({ task }) => task.row),
      exceptId: proposal.id,
    });
    const records = await lockSteps(
      transaction,
      proposal.id,
      wave.map(({ task }) => task.step.id),
    );
    const current = wave.filter(({ task }) => records.get(task.step.id)?.version === task.record.version);
    const objectionTo = await objections(wave, transaction, facts);
    const stalenessOf = await staleness(current, transaction, facts.now);
    const judged = current.map((wish) => ({ ...wish, objection: objectionTo(wish) ?? stalenessOf(wish) }));
    const allowed = judged.filter(({ objection }) => !objection);

    const inserted = await insertIntents(
      transaction,
      allowed.map(({ task, seen }) => ({
        proposalId: proposal.id,
        stepId: task.step.id,
        entityKey: seen?.entityKey,
        seenUpdatedAt: seen?.updatedAt,
        changesBudget: changesBudget(task),
        createdAt: facts.now,
        sendBy: later(facts.now, deps.timing.sendWindowMs),
      })),
    );
    const intents = indexBy(inserted, ({ stepId }) => stepId);
    await saveUploads(
      transaction,
      allowed.flatMap(({ upload }) => upload ?? []),
    );
    await recountScheduled(
      transaction,
      proposal.id,
      allowed.map(({ task }) => task.row),
    );
    const sending = ({ task: { step, record }, seen }: Wish): StepPatch => ({
      state: 'sending',
      intentId: intents.get(step.id)?.id,
      entityLock: seen?.entityKey,
      dueAt: null,
      reason: record.reason?.code === 'uploading' ? record.reason : null,
    });
    const moves = judged.map((wish) => ({ record: wish.task.record, patch: wish.objection ?? sending(wish) }));
    const moved = await moveSteps(transaction, proposal.id, moves);
    return wave.map(({ task: { step } }) => ({ record: moved.get(step.id), intent: intents.get(step.id) }));
  });
}

/** Reads once what holds for the whole proposal, and returns the check of one row. */
async function objections(wave: Wave<Wish>, transaction: Db, facts: PolicyFacts): Promise<Objection> {
  const { proposal, decision } = wave[0].task;
  const { approverId } = decision;
  const isApproved =
    decision.decision === 'approve' && decision.planHash === proposal.planHash && proposal.mode !== 'suggest';
  const standing = await getStanding(transaction, proposal.id, facts.now);
  const approver = approverId && {
    userId: approverId,
    ...(await membershipOf(transaction, proposal.workspaceId, approverId)),
  };
  const kept = keptRows(proposal.plan, decision.excludedRowIds);
  const rule = approvalTerms(kept, facts.policy, standing.requesterRole).approver;
  function authorityProblem(row: PlanRow) {
    if (!approver) return standingProblem(standing);
    if (proposal.plan.undoes?.scheduled) return revertProblem(standing, approver, row);
    return standingProblem(standing) ?? approverProblem(rule, proposal.requesterId, approver, [row]);
  }
  // What blocks one row blocks a wave with it, so rows need judging singly only to find out which.
  const allowsAll = judge(
    wave.map(({ task }) => task.row),
    facts,
    kept,
  ).allowed;

  return ({ task: { row } }) => {
    if (!isApproved || decision.excludedRowIds.includes(row.id)) return ended('blocked', NOT_APPROVED);
    if (standing.lapsesAt <= facts.now) return ended('skipped', LAPSED);
    let problem = authorityProblem(row);
    const verdict = allowsAll ? undefined : judge([row], facts, kept);
    if (verdict && !verdict.allowed) problem ??= verdict.reasons[0];
    return problem && ended('blocked', { code: problem.code, message: problem.message });
  };
}

/** Sends a step back to read again if another write has touched the entity since, even in this wave, or the read has aged. */
async function staleness(wishes: Wish[], transaction: Db, now: Date): Promise<Objection> {
  const asked = wishes.flatMap(({ seen }) => (seen ? { entityKey: seen.entityKey, since: now } : []));
  const answers = await entityTraffic(transaction, asked);
  const unclaimed = new Map(asked.map(({ entityKey }, index) => [entityKey, answers[index]]));
  return ({ seen }) => {
    if (!seen) return undefined;
    const traffic = unclaimed.get(seen.entityKey);
    const isFresh =
      traffic &&
      !traffic.locked &&
      traffic.lastIntentId === seen.lastIntentId &&
      later(seen.readAt, FRESH_READ_MS) > now;
    if (!isFresh) return { dueAt: later(now, 100) };
    unclaimed.delete(seen.entityKey);
    return undefined;
  };
}
