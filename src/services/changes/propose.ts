import { randomUUID } from 'node:crypto';
import type { Role } from '../../domain/access/principal.js';
import { accountIdsOf, type Plan } from '../../domain/changes/plan.js';
import { approvalTerms, isDirectUpload } from '../../domain/changes/policy/approval.js';
import { judge, type PolicyFacts } from '../../domain/changes/policy/judge.js';
import { asPossibleRepeat } from '../../domain/changes/restores.js';
import { revertTimeOf, startOf } from '../../domain/changes/schedule.js';
import { amountChangesOf, levelsOf } from '../../domain/changes/spend.js';
import { unique } from '../../domain/collections.js';
import { digestOf } from '../../domain/digest.js';
import { sum } from '../../domain/money.js';
import { DAY, earliest, later, MINUTE } from '../../domain/time.js';
import { insertDecision, insertProposal, type Proposal } from '../../store/changes/proposals.js';
import { insertSteps } from '../../store/changes/steps.js';
import { type Db, inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { type Actor, aboutProposal, audit } from './audit.js';
import { lockPolicyFacts } from './policy-facts.js';

/** Long enough for 500 rows at the pace of Meta's lowest tier. */
const SEND_WITHIN_MS = DAY;

export type Origin = Pick<Proposal, 'workspaceId' | 'credentialId' | 'requesterId' | 'clientName' | 'tool' | 'reason'>;

export interface ProposalRequest {
  origin: Origin;
  requesterRole: Role | null;
  actor: Actor;
  plan: Plan;
  /** Runs in the same transaction, for what must commit with the proposal or not at all. */
  alongside?: (transaction: Db, proposal: Proposal) => Promise<void>;
}

/** Judges a plan and stores it, reserving its increases. Nothing reaches a platform. */
export async function propose(deps: Deps, request: ProposalRequest): Promise<Proposal> {
  const { origin, actor, plan, alongside } = request;
  const proposal = await inTransaction(deps.db, async (transaction) => {
    const facts = await lockPolicyFacts(deps, transaction, { workspaceId: origin.workspaceId, rows: plan.rows });
    const proposal = draftProposal(request, facts);
    const { id, planHash, status, mode, verdict } = proposal;
    await insertProposal(transaction, proposal);
    await insertSteps(transaction, stepsOf(proposal));
    await alongside?.(transaction, proposal);
    const automatic = status === 'approved';
    const decision = {
      decision: 'approve' as const,
      planHash,
      excludedRowIds: [],
      approverId: null,
      via: 'policy' as const,
    };
    if (automatic) await insertDecision(transaction, { ...decision, proposalId: id, decidedAt: facts.now });

    const about = aboutProposal(proposal);
    await audit(deps, transaction, {
      ...about,
      kind: 'proposal.created',
      actor,
      data: { ...origin, plan: proposal.plan, planHash, status, mode, verdict },
    });
    if (automatic)
      await audit(deps, transaction, {
        ...about,
        kind: 'proposal.decided',
        actor: 'policy',
        data: { ...decision, status, verdict },
      });
    return proposal;
  });
  if (proposal.verdict.allowed) await deps.runs.wakeProposal(proposal);
  return proposal;
}

/** What `propose` would store now. */
export const rehearse = (deps: Deps, request: ProposalRequest): Promise<Proposal> =>
  inTransaction(deps.db, async (transaction) =>
    draftProposal(
      request,
      await lockPolicyFacts(deps, transaction, { workspaceId: request.origin.workspaceId, rows: request.plan.rows }),
    ),
  );

function termsOf({ origin, plan, requesterRole }: ProposalRequest, { policy, askUntil, now }: PolicyFacts) {
  const terms = { ...approvalTerms(plan.rows, policy, requesterRole), plan };
  if (terms.mode === 'ask' && isDirectUpload(origin.tool, plan.rows, requesterRole))
    return { ...terms, mode: 'automatic' as const };
  if (terms.mode === 'automatic' && askUntil && now < askUntil)
    return { ...terms, mode: 'ask' as const, plan: asPossibleRepeat(plan, askUntil) };
  return terms;
}

function draftProposal(request: ProposalRequest, facts: PolicyFacts): Proposal {
  const { now } = facts;
  const { plan, mode, expiryMinutes } = termsOf(request, facts);
  const verdict = judge(plan.rows, facts);
  // Nothing can be approved once it would already have been put back.
  const expiresAt = earliest([
    later(now, expiryMinutes * MINUTE),
    ...plan.rows.flatMap((row) => revertTimeOf(row) ?? []),
  ]);
  const opening =
    mode === 'automatic'
      ? { status: 'approved' as const, dueAt: now }
      : { status: 'awaiting_approval' as const, dueAt: expiresAt };
  return {
    ...request.origin,
    ...(verdict.allowed ? opening : { status: 'blocked', dueAt: null }),
    id: randomUUID(),
    plan,
    planHash: digestOf(plan),
    accountIds: unique([...accountIdsOf(plan.rows), ...(plan.notedAccountIds ?? [])]),
    mode,
    verdict,
    createdAt: now,
    expiresAt,
    lapsesAt: lapseOf(plan, expiresAt),
    successorId: null,
    voidedAt: null,
  };
}

export const lapseOf = ({ rows }: Plan, expiresAt: Date): Date =>
  new Date(Math.max(...rows.map((row) => Number(startOf(row) ?? 0)), Number(expiresAt)) + SEND_WITHIN_MS);

export const stepsOf = ({ id: proposalId, plan, verdict }: Proposal) =>
  plan.rows.flatMap((row) =>
    row.steps.map((step, index) => {
      // The first step reserves for the whole row.
      const changes = index === 0 ? amountChangesOf(row) : [];
      const delta = (isBid: boolean) =>
        String(
          sum(changes.filter(({ field }) => (field === 'bid') === isBid).map(({ before, after }) => after - before)),
        );
      return {
        proposalId,
        id: step.id,
        rowId: row.id,
        accountId: row.account.id,
        entityId: row.entity.id,
        state: verdict.allowed ? ('pending' as const) : ('blocked' as const),
        dueAt: startOf(row) ?? null,
        budgetDelta: delta(false),
        bidDelta: delta(true),
        levels: JSON.stringify(index === 0 ? levelsOf(row) : []),
      };
    }),
  );
