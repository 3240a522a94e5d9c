import { z } from 'zod';
import { editRequest } from '../../../domain/campaigns/google-ads/edit/request.js';
import { planGoogleEdit } from '../../../services/changes/planners/google-edit/index.js';
import { accountId, reason } from '../../inputs.js';
import { proposalSummary } from '../../proposal-summary.js';
import { defineTool, PROPOSAL } from '../../tool.js';

export const googleAdsEdit = defineTool({
  name: 'google_ads_edit',
  area: 'campaigns',
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose edits to what a Google Ads account has, all or nothing. Each change names one campaign, ad group, asset group, ad or ' +
    'shared negative list, and what to set, add and remove in it; the rest stays. To reword a text, remove the old and add the new. ' +
    'The preview shows what new negatives would have blocked. Status, budgets and bids: changes_propose.',
  input: z.strictObject({ accountId, changes: z.array(editRequest).min(1).max(200), reason }),
  output: proposalSummary,
  run: async ({ accountId, changes, reason }, call) =>
    call.propose(await planGoogleEdit(call.deps, (await call.reach()).require(accountId), changes), reason),
});
