import type { PlanRow } from '../../domain/changes/plan.js';
import { isOpen, type ProposalStatus, rowState, type StepState, statusAt } from '../../domain/changes/status.js';
import { groupBy, indexBy } from '../../domain/collections.js';
import type { Reason } from '../../domain/refusal.js';
import { listObservations, type Observation } from '../../store/changes/observations.js';
import { listDecisions, type Proposal } from '../../store/changes/proposals.js';
import { listSteps, type StepRecord } from '../../store/changes/steps.js';
import type { Deps } from '../deps.js';
import { undoableRows } from './planners/undo.js';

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
}

export async function viewProposals(deps: Deps, proposals: Proposal[]): Promise<ProposalView[]> {
  // One that is still waiting has nothing else to tell, which spares a new proposal three queries.
  const ids = proposals.filter(({ status }) => status !== 'awaiting_approval').map(({ id }) => id);
  const [decisions, steps, observations] =
    ids.length > 0
      ? await Promise.all([listDecisions(deps.db, ids), listSteps(deps.db, ids), listObservations(deps.db, ids)])
      : [[], [], []];
  const decisionOf = indexBy(decisions, (decision) => decision.proposalId);
  const stepsOf = groupBy(steps, (step) => step.proposalId);
  return proposals.map((proposal) =>
    composeView(deps, proposal, {
      decision: decisionOf.get(proposal.id),
      steps: stepsOf.get(proposal.id) ?? [],
      observations: observations.filter((observation) => observation.proposalId === proposal.id),
    }),
  );
}

export const viewProposal = async (deps: Deps, proposal: Proposal): Promise<ProposalView> =>
  (await viewProposals(deps, [proposal]))[0] as ProposalView;

function composeView(
  { clock, publicUrl }: Deps,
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
  const status = statusAt(proposal, clock.now());
  const canUndo = undoableRows(proposal, steps).length > 0;
  return { proposal, status, url: `${publicUrl}/actions/${proposal.id}`, decision, rows, observations, canUndo };
}
