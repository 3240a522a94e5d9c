import { z } from 'zod';
import { planUpdate, setting } from '../../../services/changes/planners/updates.js';
import { accountId, entityId, entityType, reason, STATUS_OF, status } from '../../inputs.js';
import { proposalSummary } from '../../proposal-summary.js';
import { type Call, defineTool, PROPOSAL } from '../../tool.js';

const statusChange = z.strictObject({ accountId, entityId, entityType, status, reason });

export async function proposeStatus(input: z.infer<typeof statusChange>, call: Call) {
  const account = (await call.reach()).require(input.accountId);
  const request = setting(account, { type: input.entityType, id: input.entityId }, { status: STATUS_OF[input.status] });
  return call.propose(await planUpdate(call.deps, request), input.reason);
}

export const campaignsSetStatus = defineTool({
  name: 'campaigns_set_status',
  area: 'changes',
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose pausing or resuming a campaign, ad group or ad. Nothing changes until a person approves, nor if it was edited in the meantime.',
  input: statusChange,
  output: proposalSummary,
  run: proposeStatus,
});
