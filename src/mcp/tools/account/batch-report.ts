import { z } from 'zod';
import type { ActionRecord } from '../../../domain/changes/actions.js';
import { hasSucceeded, type ProposalStatus } from '../../../domain/changes/status.js';
import { present } from '../../../domain/collections.js';
import { assetIdOf } from '../../../domain/creatives/asset.js';
import type { ProposalView, RowView } from '../../../services/changes/proposal-view.js';
import { scopeOf } from '../../../services/signals/view.js';
import { reasons } from '../../outputs.js';
import { proposalSummary, summarise } from '../../proposal-summary.js';
import type { Call } from '../../tool.js';
import { scopeShape } from '../signals/shapes.js';
import { boundSignal } from './bound-account.js';

const string = z.string();
const stored = z.looseObject({});

export const batchReport = z.object({
  id: string,
  ...proposalSummary.pick({
    actionId: true,
    status: true,
    message: true,
    approvalUrl: true,
    expiresAt: true,
    planHash: true,
    reasons: true,
  }).shape,
  scope: scopeShape,
  execution_mode: string,
  policy: z.object({ decision: z.enum(['allowed', 'blocked']), version: z.number(), reasons }),
  approval_required: z.boolean(),
  approval_queue_url: string,
  prepared_again_as: string.optional(),
  proposer: z.object({ id: string, name: string }),
  rationale: string,
  actions: z.array(
    z.object({
      index: z.number(),
      type: string,
      target_entity: z.object({ type: string, id: string, name: string.optional() }),
      warning: string.optional(),
      params: stored,
      rationale: string,
      row_id: string.nullable(),
      state: string,
      result: z.object({ asset_id: string, ad_id: string }).partial().optional(),
    }),
  ),
  evidence_provenance: z.array(stored),
  preview: proposalSummary.shape.preview.omit({ reason: true, nextCursor: true }),
});

/** An action without a row was already so. In suggest-only mode, a row that was kept never runs. */
function stateOf(row: RowView | undefined, status: ProposalStatus): string {
  if (!row) return 'no_change';
  return status === 'suggested' && row.state !== 'excluded' ? status : (row.state ?? status);
}

/** What the action's last step made, once a read has shown it. */
function resultOf({ type }: ActionRecord, { row, steps }: RowView) {
  const last = steps.find(({ id }) => id === row.steps.at(-1)?.id);
  if (!last?.resultId) return undefined;
  if (type === 'duplicate_ad_with_creative') return { ad_id: last.resultId };
  return type === 'upload_asset' && hasSucceeded(last.state)
    ? { asset_id: assetIdOf({ kind: 'image', id: last.resultId }) }
    : undefined;
}

/** What every proposal tool of this catalogue returns, the first time and on each retry. */
export async function reportBatch(view: ProposalView, call: Call): Promise<z.input<typeof batchReport>> {
  const { proposal, rows, status } = view;
  const { verdict, mode } = proposal;
  const { actions, provenance } = present(proposal.plan.request, 'actions of a proposal');
  return {
    ...summarise(view, { limit: rows.length }),
    id: proposal.id,
    scope: scopeOf(await boundSignal(call)),
    execution_mode: mode,
    policy: {
      decision: verdict.allowed ? 'allowed' : 'blocked',
      version: verdict.policyVersion,
      reasons: verdict.reasons,
    },
    approval_required: verdict.allowed && mode !== 'automatic',
    approval_queue_url: `${call.deps.publicUrl}/`,
    prepared_again_as: proposal.successorId ?? undefined,
    proposer: { id: proposal.credentialId, name: proposal.clientName },
    rationale: proposal.reason,
    actions: actions.map((action) => {
      const own = rows.find(({ row }) => row.id === action.rowId);
      return {
        ...action,
        params: { ...action.params },
        warning: action.misnamed
          ? 'The platform has another name for this id. Check with the person that it is the one they chose.'
          : undefined,
        row_id: action.rowId,
        state: stateOf(own, status),
        result: own && resultOf(action, own),
      };
    }),
    evidence_provenance: provenance.map((source) => ({ ...source })),
  };
}
