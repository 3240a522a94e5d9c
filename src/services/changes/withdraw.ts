import { reachesAll } from '../../domain/access/principal.js';
import { keptRows } from '../../domain/changes/plan.js';
import { APPROVER_DESCRIPTIONS, approvalTerms, approverProblem } from '../../domain/changes/policy/approval.js';
import { isSending, statusAt } from '../../domain/changes/status.js';
import { Refusal } from '../../domain/refusal.js';
import { membershipOf } from '../../store/access/workspaces.js';
import { currentPolicy } from '../../store/changes/policies.js';
import { listDecisions, lockProposal, type Proposal, updateProposal } from '../../store/changes/proposals.js';
import { closePendingSteps } from '../../store/changes/steps.js';
import { type Db, inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { type Actor, aboutProposal, audit } from './audit.js';
import { refreshProgress } from './execution/progress.js';
import { trimRevert } from './execution/scheduled-revert.js';
import { originalOf, revertsScheduledBy } from './reverts.js';

/** A change without its revert is not what was approved, so keeping it takes a person who could approve it. */
async function requireApprover(db: Db, revert: Proposal, actor: Actor): Promise<void> {
  const { id, workspaceId, requesterId, plan } = await originalOf(db, revert);
  const [decision] = await listDecisions(db, [id]);
  const rows = keptRows(plan, decision?.excludedRowIds ?? []);
  const requester = await membershipOf(db, workspaceId, requesterId);
  // A revert outlives its requester's access. Then the admins take over, as they do for a member.
  const role = (reachesAll(requester, revert.accountIds) && requester.role) || 'member';
  const rule = approvalTerms(rows, await currentPolicy(db, workspaceId), role).approver;
  const userId = /^user:(.+)/.exec(actor)?.[1];
  const person = userId && { userId, ...(await membershipOf(db, workspaceId, userId)) };
  if (person && !approverProblem(rule, requesterId, person, rows)) return;
  throw new Refusal(
    'forbidden',
    `Withdrawing a revert keeps its change for good, so only ${APPROVER_DESCRIPTIONS[rule]} can do it, on the revert's page. ` +
      `To cancel both before the start, withdraw the change, ${id}.`,
  );
}

/** Takes back whatever has not been sent. What is in flight or applied stays, and is still verified. */
export async function withdraw(deps: Deps, proposal: Proposal, actor: Actor): Promise<void> {
  const status = await inTransaction(deps.db, async (transaction) => {
    const locked = await lockProposal(transaction, proposal.id);
    const now = deps.clock.now();
    const status = statusAt(locked, now);
    if (status === 'withdrawn') return status;
    if (status !== 'awaiting_approval' && status !== 'uncertain' && !isSending(status)) {
      // Withdrawing the revert unasked would make the change permanent, which is the opposite of taking it back.
      const [revert] = await revertsScheduledBy(transaction, [proposal]);
      const choice =
        revert?.status === 'scheduled'
          ? ` To take it back now, undo it. To keep it for good, an approver can withdraw its scheduled revert, ${revert.id}, on that page.`
          : '';
      throw new Refusal('conflict', `This proposal is ${status}: nothing is left to withdraw.${choice}`);
    }
    if (proposal.plan.undoes?.scheduled) await requireApprover(transaction, proposal, actor);

    const reason = { code: 'withdrawn', message: 'Withdrawn before it was sent.' };
    const steps = await closePendingSteps(transaction, proposal.id, { state: 'withdrawn', reason });
    // Lapsing now also stops a step in flight from being tried again.
    const patch =
      status === 'awaiting_approval' ? { status: 'withdrawn' as const, dueAt: null } : { lapsesAt: now, dueAt: now };
    await updateProposal(transaction, proposal.id, patch);
    const data = { stepIds: steps.map((step) => step.id) };
    await audit(deps, transaction, { ...aboutProposal(proposal), kind: 'proposal.withdrawn', actor, data });
    return patch.status ?? status;
  });
  if (status !== 'withdrawn') await refreshProgress(deps, proposal);
  await trimRevert(deps, proposal);
  await deps.runs.wakeProposal(proposal);
}
