import { z } from 'zod';
import { requirePlatform } from '../../../domain/access/require-platform.js';
import { buildDescription } from '../../../domain/campaigns/google-ads/build/description.js';
import { overTemplate } from '../../../domain/campaigns/google-ads/build/template.js';
import { requireTemplateFor } from '../../../services/campaigns/templates.js';
import { planGoogleBuild } from '../../../services/changes/planners/google-build.js';
import { accountId, reason } from '../../inputs.js';
import { proposalSummary } from '../../proposal-summary.js';
import { defineTool, PROPOSAL } from '../../tool.js';

export const googleAdsBuild = defineTool({
  name: 'google_ads_build',
  area: 'campaigns',
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose new Google Ads, all paused. A campaign needs name, type, dailyBudget, locations and adGroups ' +
    '(performance_max: assetGroups); all but search also businessName and logos. With campaign.id it adds groups, ' +
    'and with adGroups[].id ads. A search ad takes 3-15 headlines of 30 characters and 2-4 descriptions of 90. ' +
    "Images are campaign_media ids, sorted by shape; videos are YouTube ids. Amounts are in the account's currency.",
  input: z.strictObject({ accountId, ...buildDescription.shape, templateId: z.string().max(64).optional(), reason }),
  output: proposalSummary,
  async run({ accountId, templateId, reason, ...given }, call) {
    const account = requirePlatform((await call.reach()).require(accountId), 'google_ads');
    const template = templateId && (await requireTemplateFor(call.deps, call.principal, templateId, 'Google Ads'));
    const description = template ? overTemplate(given, template) : given;
    return call.propose(await planGoogleBuild(call.deps, account, description), reason);
  },
});
