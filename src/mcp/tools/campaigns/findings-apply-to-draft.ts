import { z } from 'zod';
import { planFixes } from '../../../services/changes/planners/copies/fixes.js';
import { reason, text } from '../../inputs.js';
import { proposalSummary } from '../../proposal-summary.js';
import { defineTool, PROPOSAL } from '../../tool.js';

export const findingsApplyToDraft = defineTool({
  name: 'findings_apply_to_draft',
  area: 'campaigns',
  access: PROPOSAL,
  narrows: true,
  description:
    "Propose the fixes of one account's findings (ids from findings_review) for UTM tags, enhancements, " +
    'placements or tracking. On Meta they go to paused copies of the campaigns; on Google Ads they edit the live ones.',
  input: z.strictObject({ findingIds: z.array(text(200)).min(1).max(25), reason }),
  output: proposalSummary,
  run: async ({ findingIds, reason }, call) =>
    call.propose(await planFixes(call.deps, await call.reach(), findingIds), reason),
});
