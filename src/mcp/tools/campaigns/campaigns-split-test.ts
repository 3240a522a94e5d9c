import { z } from 'zod';
import { adSetSettings } from '../../../domain/campaigns/description.js';
import { METRICS, type Variable } from '../../../domain/campaigns/split-test.js';
import { Refusal } from '../../../domain/refusal.js';
import { planSplitTest, type VariantRequest } from '../../../services/changes/planners/copies/split-test.js';
import { planGoogleSplitTest } from '../../../services/changes/planners/google-split-test/index.js';
import type { ProposalView } from '../../../services/changes/proposal-view.js';
import { accountId, entityId, reason, text } from '../../inputs.js';
import { proposalSummary, summarise } from '../../proposal-summary.js';
import { type Call, defineTool, PROPOSAL } from '../../tool.js';
import { adTexts, assetId, parseAt } from './copy-inputs.js';
import { readGoogleVariants } from './google-variants.js';
import { splitTestSummary, summariseSplitTest } from './split-test-summary.js';

const name = text(400).optional();
const { targeting, placements, bidStrategy, bid, beneficiary, payer } = adSetSettings.shape;

/** A variant can name nothing but what is tested. The EU's two names only let it be shown there. */
const READERS: Record<Variable, (path: string, given: unknown) => VariantRequest> = {
  audience(path, given) {
    const {
      name: own,
      beneficiary: whose,
      payer: paidBy,
      ...rest
    } = parseAt(path, targeting.unwrap().extend({ name, beneficiary, payer }), given);
    return { name: own, adSet: { targeting: rest, beneficiary: whose, payer: paidBy } };
  },
  placements: (path, given) => ofAdSet(parseAt(path, z.strictObject({ name, placements: placements.unwrap() }), given)),
  bidding: (path, given) => ofAdSet(parseAt(path, z.strictObject({ name, bidStrategy, bid }), given)),
  ad_text(path, given) {
    const { name: own, ...texts } = parseAt(path, adTexts, given);
    return { name: own, texts };
  },
  creative: (path, given) => parseAt(path, z.strictObject({ name, assetId }), given),
};

const ofAdSet = ({ name: own, ...adSet }: VariantRequest['adSet'] & { name?: string }): VariantRequest => ({
  name: own,
  adSet,
});

const report = async (view: ProposalView, { deps }: Call) => ({
  ...summarise(view),
  splitTest: await summariseSplitTest(deps, view.proposal),
});

export const campaignsSplitTest = defineTool({
  name: 'campaigns_split_test',
  area: 'campaigns',
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose a split test. entityId runs and stays variant A: an ad for texts or creative, else an ad set or a Google campaign. ' +
    'Approval creates the variants paused; a person then launches it at splitTest.url. jobs_status with this actionId gives the result.',
  input: z.strictObject({
    accountId,
    entityId,
    name: text(200),
    variable: z.enum(['audience', 'placements', 'bidding', 'ad_text', 'search_ad_text', 'creative', 'google_creative']),
    variants: z
      .array(z.looseObject({}))
      .min(1)
      .max(3)
      .describe(
        'Only what differs from A. audience: countries, ageMin, ageMax, genders, interests, audiences, excludedAudiences. ' +
          'placements: placements (automatic, feeds). bidding: bidStrategy, bid. ad_text: primaryText, headline, description, ' +
          'callToAction. creative: assetId (image:<hash>, video:<id>). On Google: search_ad_text, ad_text: headlines, descriptions. ' +
          'google_creative: images, logos, videos. bidding: bidStrategy, targetCpa, targetRoas. placements: searchPartners, displayNetwork',
      ),
    shares: z.array(z.int().min(1).max(100)).max(4).optional().describe('Percentages, A first'),
    metric: z.enum(METRICS).default('cpa'),
    durationDays: z.int().min(1).max(30).default(14),
    reason,
  }),
  output: proposalSummary.extend({ splitTest: splitTestSummary.optional() }),
  report,
  async run({ accountId, variable, reason, ...test }, call) {
    const account = (await call.reach()).require(accountId);
    if (account.platform === 'google_ads') {
      const plan = await planGoogleSplitTest(call.deps, account, {
        ...test,
        ...readGoogleVariants(variable, test.variants),
      });
      return report(await call.submit(plan, reason), call);
    }
    if (variable === 'search_ad_text' || variable === 'google_creative')
      throw new Refusal('not_supported', `variable: ${variable} is for Google Ads. On Meta, use ad_text or creative.`);
    const variants = test.variants.map((given, index) => READERS[variable](`variants[${index}]`, given));
    const plan = await planSplitTest(call.deps, account, { ...test, variable, variants });
    return report(await call.submit(plan, reason), call);
  },
});
