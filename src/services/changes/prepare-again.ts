import type { ActionRequest } from '../../domain/changes/actions.js';
import { atomicStepOf, keptRows, type Plan, type PlanRow, updatesOf } from '../../domain/changes/plan.js';
import { standingProblem } from '../../domain/changes/policy/approval.js';
import { timesLeft } from '../../domain/changes/schedule.js';
import { type ProposalStatus, statusAt, wasNotApplied } from '../../domain/changes/status.js';
import { present } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { membershipOf } from '../../store/access/workspaces.js';
import {
  findProposal,
  getStanding,
  listDecisions,
  lockProposal,
  type Proposal,
  updateProposal,
} from '../../store/changes/proposals.js';
import { listSteps } from '../../store/changes/steps.js';
import { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';
import { checkBatchAllowsAgain } from '../launcher/again.js';
import { planActions } from './planners/actions.js';
import { planAtomicAgain } from './planners/atomic.js';
import { planLaunchAgain } from './planners/launch/index.js';
import { planUndo } from './planners/undo.js';
import { planOf, planUpdateRows, rowsIn, setting } from './planners/updates.js';
import { propose } from './propose.js';

export const canPrepareAgain = (status: ProposalStatus): boolean =>
  status === 'expired' || status === 'blocked' || status === 'failed' || status === 'partial';

/** Proposes afresh whatever a closed proposal did not apply, and returns the new one's id. It needs its own approval. */
export async function prepareAgain(deps: Deps, proposal: Proposal, userId: string): Promise<string> {
  if (proposal.successorId) return proposal.successorId;
  const now = deps.clock.now();
  const status = statusAt(proposal, now);
  if (!canPrepareAgain(status)) throw new Refusal('conflict', `A proposal that is ${status} cannot be prepared again.`);
  const standing = await getStanding(deps.db, proposal.id, now);
  const problem = standingProblem(standing);
  if (problem) throw new Refusal('forbidden', problem.message);

  const { workspaceId, credentialId, requesterId, clientName, tool, reason } = proposal;
  const successor = await propose(deps, {
    origin: { workspaceId, credentialId, requesterId, clientName, tool, reason },
    requesterRole: standing.requesterRole,
    actor: `user:${userId}`,
    plan: await planWhatIsMissing(deps, proposal, userId),
    async alongside(transaction, { id }) {
      if ((await lockProposal(transaction, proposal.id)).successorId)
        throw new Refusal('conflict', 'It was just prepared again.');
      await updateProposal(transaction, proposal.id, { successorId: id });
    },
  });
  return successor.id;
}

export async function planWhatIsMissing(deps: Deps, proposal: Proposal, userId: string): Promise<Plan> {
  const { db } = deps;
  const reach = await Reach.of(db, proposal.workspaceId, await membershipOf(db, proposal.workspaceId, userId));
  const { undoes, request, redo } = proposal.plan;
  if (redo) throw new Refusal('conflict', redo);
  if (undoes) return planUndo(deps, reach, present(await findProposal(db, undoes.actionId), 'action to undo'));

  const [[decision], steps] = await Promise.all([listDecisions(db, [proposal.id]), listSteps(db, [proposal.id])]);
  const unapplied = new Set(
    steps.filter(({ state }) => state === 'pending' || wasNotApplied(state)).map((step) => step.rowId),
  );
  const missing = keptRows(proposal.plan, decision?.excludedRowIds ?? []).filter((row) => unapplied.has(row.id));
  const account = () => reach.require(present(proposal.accountIds[0], 'account'));
  if (request) return planActionsAgain(deps, account(), request, missing);
  const [row] = proposal.plan.rows;
  const atomic = atomicStepOf(row);
  if (row && atomic) return planAtomicAgain(deps, account(), proposal.plan, row, atomic);
  if (proposal.plan.rows.every((row) => updatesOf(row).length === 0)) {
    await checkBatchAllowsAgain(deps, account(), proposal);
    const rest = await planLaunchAgain(deps, account(), proposal, decision?.excludedRowIds ?? []);
    if (rest.rows.length === 0) throw nothingLeft(rest.notes);
    return rest;
  }

  const updates = missing.flatMap((row) =>
    updatesOf(row).map(({ target, set }) => ({
      ...setting(reach.require(row.account.id), target, set),
      times: timesLeft(row, deps.clock.now()),
    })),
  );
  const results = await planUpdateRows(deps, updates);
  const rows = rowsIn(results);
  const notes = results.flatMap((result) => (result instanceof Refusal ? `Left out: ${result.message}` : []));
  if (rows.length === 0) throw nothingLeft(notes);
  return planOf(rows, notes, missing);
}

/** Targets and assets are read again. The evidence stays as it was observed, with its time. */
async function planActionsAgain(
  deps: Deps,
  account: ConnectedAccount,
  request: ActionRequest,
  missing: PlanRow[],
): Promise<Plan> {
  const wanted = request.actions.filter(({ rowId }) => missing.some(({ id }) => id === rowId));
  const { rows, records, faults, ...planned } = await planActions(deps, account, wanted);
  const notes = [...planned.notes, ...faults.map(({ refusal }) => `Left out: ${refusal.message}`)];
  if (rows.length === 0) throw nothingLeft(notes);
  const provenance = request.provenance.filter(
    ({ action_index: cited }) => cited === undefined || records.some(({ index }) => index === cited),
  );
  return { ...planOf(rows, notes), request: { actions: records, provenance } };
}

const nothingLeft = (notes: string[]) =>
  new Refusal('conflict', `Nothing is left to propose. ${notes.slice(0, 5).join(' ')}`);
