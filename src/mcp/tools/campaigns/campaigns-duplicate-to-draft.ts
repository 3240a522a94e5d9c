import { z } from 'zod';
import { planDuplicate } from '../../../services/changes/planners/copies/duplicate.js';
import { accountId, entityId, reason } from '../../inputs.js';
import { proposalSummary } from '../../proposal-summary.js';
import { defineTool, PROPOSAL } from '../../tool.js';
import { adTexts } from './copy-inputs.js';

export const campaignsDuplicateToDraft = defineTool({
  name: 'campaigns_duplicate_to_draft',
  area: 'campaigns',
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose a paused copy of a campaign as it is now: targeting, bidding, budget, keywords, extensions and ads. The notes name ' +
    'what cannot be copied. On Meta, 3 to 5 variants with other texts replace the ad sourceAdId in the copy.',
  input: z.strictObject({
    accountId,
    entityId,
    sourceAdId: entityId.optional(),
    variants: z.array(adTexts).min(3).max(5).optional(),
    reason,
  }),
  output: proposalSummary,
  async run({ accountId, entityId, reason, ...replacement }, call) {
    const account = (await call.reach()).require(accountId);
    return call.propose(await planDuplicate(call.deps, account, { campaignId: entityId, ...replacement }), reason);
  },
});
