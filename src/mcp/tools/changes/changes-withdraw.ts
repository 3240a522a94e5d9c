import { z } from 'zod';
import { Refusal } from '../../../domain/refusal.js';
import { viewProposal } from '../../../services/changes/proposal-view.js';
import { withdraw } from '../../../services/changes/withdraw.js';
import { actionId } from '../../inputs.js';
import { proposalSummary, summarise } from '../../proposal-summary.js';
import { defineTool, PROPOSAL } from '../../tool.js';
import { actionInReach } from './action-in-reach.js';

export const changesWithdraw = defineTool({
  name: 'changes_withdraw',
  area: 'changes',
  core: true,
  access: { ...PROPOSAL, effect: 'change' },
  narrows: true,
  description:
    'Withdraw what is unsent of your proposal, with its scheduled revert. What was applied stays; see actions_undo.',
  input: z.strictObject({ actionId }),
  output: proposalSummary,
  async run({ actionId }, call) {
    const { deps, principal } = call;
    const reach = await call.reach();
    const proposal = await actionInReach(call, reach, actionId);
    if (proposal.requesterId !== principal.userId) {
      throw new Refusal('not_yours', "That is someone else's proposal. An owner or admin can withdraw it on its page.");
    }
    await withdraw(deps, proposal, `credential:${principal.credentialId}`);
    return summarise(await viewProposal(deps, await actionInReach(call, reach, actionId)));
  },
});
