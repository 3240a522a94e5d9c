import { reachesAll } from '../../domain/access/principal.js';
import { rowMissingItsSource } from '../../domain/changes/ordering.js';
import { keptRows, type PlanRow } from '../../domain/changes/plan.js';
import { approvalTerms, approverProblem, standingProblem } from '../../domain/changes/policy/approval.js';
import { judge, type PolicyFacts, type Verdict } from '../../domain/changes/policy/judge.js';
import type { ApproverRule } from '../../domain/changes/policy/settings.js';
import { type ProposalStatus, statusAt } from '../../domain/changes/status.js';
import { unique } from '../../domain/collections.js';
import { type Reason, Refusal } from '../../domain/refusal.js';
import { membershipOf } from '../../store/access/workspaces.js';
import {
  type Decision,
  getStanding,
  insertDecision,
  listDecisions,
  lockProposal,
  type Proposal,
  updateProposal,
} from '../../store/changes/proposals.js';
import { closePendingSteps } from '../../store/changes/steps.js';
import { type Db, inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { aboutProposal, audit } from './audit.js';
import { lockPolicyFacts } from './policy-facts.js';
import { revertsScheduledBy, scheduleRevert } from './reverts.js';

export interface DecisionRequest extends Pick<Decision, 'decision' | 'planHash' | 'excludedRowIds' | 'via'> {
  approverId: string;
}

/**
 * The one way to approve or decline. It refuses with `forbidden`, `conflict` or `invalid_selection`.
 * The proposal's row lock lets exactly one of two decisions, or of a decision and the expiry, win.
 */
export async function decide(deps: Deps, proposal: Proposal, given: DecisionRequest): Promise<ProposalStatus> {
  const request = { ...given, excludedRowIds: given.decision === 'approve' ? unique(given.excludedRowIds).sort() : [] };
  const status = await inTransaction(deps.db, async (transaction) => {
    const facts = await lockPolicyFacts(deps, transaction, {
      workspaceId: proposal.workspaceId,
      rows: proposal.plan.rows,
      exceptId: proposal.id,
    });
    const current = statusAt(await lockProposal(transaction, proposal.id), deps.clock.now());
    const rows = keptRows(proposal.plan, request.excludedRowIds);
    const standing = await getStanding(transaction, proposal.id, facts.now);
    await checkApprover(
      transaction,
      proposal,
      request,
      approvalTerms(rows, facts.policy, standing.requesterRole).approver,
    );
    if (request.planHash !== proposal.planHash) {
      throw new Refusal('conflict', 'planHash is not the hash of this proposal. Read the proposal again.');
    }
    if (current !== 'awaiting_approval') return repeatOrRefuse(transaction, proposal, request, current);
    if (request.decision === 'decline')
      return record(deps, transaction, proposal, request, 'declined', proposal.verdict);

    forbid(standingProblem(standing));
    const verdict = judgeSelection(proposal, request.excludedRowIds, rows, facts);
    const approved = proposal.mode === 'suggest' ? 'suggested' : 'approved';
    return record(deps, transaction, proposal, request, verdict.allowed ? approved : 'blocked', verdict);
  });
  await deps.runs.wakeProposal({ ...proposal, status });
  for (const revert of await revertsScheduledBy(deps.db, [proposal])) await deps.runs.wakeProposal(revert);
  return status;
}

export const noSuchProposal = (): Refusal => new Refusal('not_found', 'There is no such proposal within your access.');

function forbid(problem: Reason | undefined) {
  if (problem) throw new Refusal('forbidden', problem.message);
}

async function checkApprover(transaction: Db, proposal: Proposal, request: DecisionRequest, rule: ApproverRule) {
  const approver = {
    userId: request.approverId,
    ...(await membershipOf(transaction, proposal.workspaceId, request.approverId)),
  };
  // Whoever must approve it, people may always turn down what their own agent proposed.
  if (request.decision === 'decline' && approver.userId === proposal.requesterId && approver.role) return;
  const problem = approverProblem(rule, proposal.requesterId, approver, proposal.plan.rows);
  // Someone without access to its accounts is not told that it exists.
  if (!reachesAll(approver, proposal.accountIds)) throw noSuchProposal();
  forbid(problem);
}

async function repeatOrRefuse(transaction: Db, proposal: Proposal, request: DecisionRequest, status: ProposalStatus) {
  const [earlier] = await listDecisions(transaction, [proposal.id]);
  if (earlier?.decision !== request.decision) {
    throw new Refusal('conflict', `This proposal is ${status}, and can no longer be decided.`);
  }
  if (earlier.excludedRowIds.join() !== request.excludedRowIds.join()) {
    throw new Refusal('conflict', 'This proposal was already approved with another selection of rows.');
  }
  return status;
}

function judgeSelection({ plan }: Proposal, excludedRowIds: string[], rows: PlanRow[], facts: PolicyFacts): Verdict {
  const unknown = excludedRowIds.find((id) => !plan.rows.some((row) => row.id === id));
  if (unknown !== undefined)
    throw new Refusal('invalid_selection', `excludedRowIds: the proposal has no row "${unknown}".`);
  if (rows.length === 0)
    throw new Refusal('invalid_selection', 'No row is left to approve. Keep at least one, or decline.');
  const orphan = rowMissingItsSource(rows);
  if (orphan)
    throw new Refusal(
      'invalid_selection',
      `Row ${orphan.id} builds on a row that was dropped. Keep both or drop both.`,
    );
  const torn = plan.rows.find(
    ({ id, group }) => group && excludedRowIds.includes(id) && rows.some((row) => row.group === group),
  );
  if (torn)
    throw new Refusal(
      'invalid_selection',
      `"${torn.entity.name}" belongs with the other rows. Keep them all, or decline.`,
    );

  const verdict = judge(rows, facts);
  if (verdict.allowed || excludedRowIds.length === 0) return verdict;
  // The proposal stays open, since another selection may pass.
  const why = verdict.reasons
    .slice(0, 3)
    .map((reason) => reason.message)
    .join(' ');
  throw new Refusal('conflict', `Policy does not allow the rows that remain. ${why}`);
}

async function record(
  deps: Deps,
  transaction: Db,
  proposal: Proposal,
  request: DecisionRequest,
  status: ProposalStatus,
  verdict: Verdict,
): Promise<ProposalStatus> {
  const { id } = proposal;
  const now = deps.clock.now();
  const decision = { ...request, proposalId: id, decidedAt: now };
  await insertDecision(transaction, decision);
  await updateProposal(transaction, id, {
    status,
    verdict: JSON.stringify(verdict),
    dueAt: status === 'approved' ? now : null,
  });
  if (request.excludedRowIds.length > 0)
    await closePendingSteps(transaction, id, { state: 'excluded', rowIds: request.excludedRowIds });
  if (status !== 'approved')
    await closePendingSteps(transaction, id, { state: status === 'blocked' ? 'blocked' : 'skipped' });
  const actor = `user:${request.approverId}` as const;
  const revertEvents =
    status === 'approved' ? await scheduleRevert(transaction, { ...proposal, verdict }, decision, actor) : [];
  await audit(
    deps,
    transaction,
    { ...aboutProposal(proposal), kind: 'proposal.decided', actor, data: { ...request, status, verdict } },
    ...revertEvents,
  );
  return status;
}
