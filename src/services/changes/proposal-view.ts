import type { PlanRow } from '../../domain/changes/plan.js';
import { revertAlert } from '../../domain/changes/revert.js';
import { isOpen, type ProposalStatus, rowState, type StepState, statusAt } from '../../domain/changes/status.js';
import { groupBy, indexBy } from '../../domain/collections.js';
import type { Reason } from '../../domain/refusal.js';
import { listObservations, type Observation } from '../../store/changes/observations.js';
import { listDecisions, type Proposal } from '../../store/changes/proposals.js';
import { listSteps, type StepRecord } from '../../store/changes/steps.js';
import type { Deps } from '../deps.js';
import { undoableRows } from './planners/undo.js';
import { revertsScheduledBy } from './reverts.js';

export interface RowView {
  row: PlanRow;
  /** Null until the proposal is approved. */
  state: StepState | null;
  /** Why it waits, or why it did not land. */
  reasons: Reason[];
  nextAttemptAt: Date | null;
  steps: StepRecord[];
}

/** A proposal as it stands, for tools and pages alike. */
export interface ProposalView {
  proposal: Proposal;
  status: ProposalStatus;
  url: string;
  decision: Awaited<ReturnType<typeof listDecisions>>[number] | undefined;
  rows: RowView[];
  observations: Observation[];
  canUndo: boolean;
  /** The undo that its approval covers too, which is a proposal of its own. */
  revert?: { actionId: string; status: ProposalStatus; url: string };
  /** On a change and on its scheduled revert alike, while the revert has left some of the change in force. */
  alert?: Reason;
}

const urlOf = ({ publicUrl }: Deps, { id }: Proposal) => `${publicUrl}/actions/${id}`;

export async function viewProposals(deps: Deps, proposals: Proposal[]): Promise<ProposalView[]> {
  // One that is still waiting has nothing else to tell, which spares a new proposal three queries.
  const decided = proposals.filter(({ status }) => status !== 'awaiting_approval');
  const ids = decided.map(({ id }) => id);
  const reverts = await revertsScheduledBy(deps.db, decided);
  const partnerIds = [
    ...reverts.map(({ id }) => id),
    ...decided.flatMap(({ plan }) => (plan.undoes?.scheduled ? plan.undoes.actionId : [])),
  ];
  const [decisions, steps, observations] =
    ids.length > 0
      ? await Promise.all([
          listDecisions(deps.db, ids),
          listSteps(deps.db, [...ids, ...partnerIds]),
          listObservations(deps.db, ids),
        ])
      : [[], [], []];
  const decisionOf = indexBy(decisions, (decision) => decision.proposalId);
  const stepsOf = groupBy(steps, (step) => step.proposalId);
  function revertFacts(proposal: Proposal): Pick<ProposalView, 'revert' | 'alert'> {
    const own = reverts.find(({ plan }) => plan.undoes?.actionId === proposal.id);
    const revert = proposal.plan.undoes?.scheduled ? proposal : own;
    if (!revert) return {};
    const [forth = [], back = []] = [stepsOf.get(revert.plan.undoes?.actionId ?? ''), stepsOf.get(revert.id)];
    return {
      revert: own && { actionId: own.id, status: own.status, url: urlOf(deps, own) },
      alert: revertAlert(revert.plan.rows, forth, back),
    };
  }
  return proposals.map((proposal) => ({
    ...revertFacts(proposal),
    ...composeView(deps, proposal, {
      decision: decisionOf.get(proposal.id),
      steps: stepsOf.get(proposal.id) ?? [],
      observations: observations.filter((observation) => observation.proposalId === proposal.id),
    }),
  }));
}

export const viewProposal = async (deps: Deps, proposal: Proposal): Promise<ProposalView> =>
  (await viewProposals(deps, [proposal]))[0] as ProposalView;

function composeView(
  deps: Deps,
  proposal: Proposal,
  { decision, steps, observations }: Pick<ProposalView, 'decision' | 'observations'> & { steps: StepRecord[] },
): ProposalView {
  const records = indexBy(steps, (step) => step.id);
  const objections = groupBy(proposal.verdict.allowed ? [] : proposal.verdict.reasons, (reason) => reason.rowId);
  const rows = proposal.plan.rows.map((row): RowView => {
    const own = row.steps.flatMap((step) => records.get(step.id) ?? []);
    const mayHaveRun = decision?.decision === 'approve' || proposal.voidedAt;
    const state = mayHaveRun ? rowState(own.map((step) => step.state)) : null;
    const leading = own.find((step) => step.state === state);
    return {
      row,
      state,
      reasons: leading?.reason ? [leading.reason] : (objections.get(row.id) ?? []),
      nextAttemptAt: leading && isOpen(leading.state) ? leading.dueAt : null,
      steps: own,
    };
  });
  const status = statusAt(proposal, deps.clock.now());
  const canUndo = undoableRows(proposal, steps).length > 0;
  return { proposal, status, url: urlOf(deps, proposal), decision, rows, observations, canUndo };
}
