import { z } from 'zod';
import { planPublishing } from '../../../services/campaigns/publish.js';
import { defineTool, PROPOSAL } from '../../tool.js';
import { launchSummary, proposeLaunch, reportLaunch } from './publication.js';

export const campaignsPublishDraft = defineTool({
  name: 'campaigns_publish_draft',
  area: 'campaigns',
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose creating, paused, whatever the platform still lacks of a validated draft, or of a launch that stopped part way. Nothing is created twice.',
  input: z.strictObject({ draftId: z.string().min(1).max(200).describe('Or a launchId') }),
  output: launchSummary,
  run: async ({ draftId }, call) =>
    proposeLaunch(await planPublishing(call.deps, await call.reach(), call.principal.userId, draftId), call),
  report: reportLaunch,
});
