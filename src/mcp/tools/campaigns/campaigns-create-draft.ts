import { z } from 'zod';
import { OBJECTIVE_OF } from '../../../domain/campaigns/brief/describe.js';
import { age, type CampaignDescription } from '../../../domain/campaigns/description.js';
import { type Fault, fieldOf, rewordFaults } from '../../../domain/campaigns/launch.js';
import { instant } from '../../../domain/inputs.js';
import { planLaunch } from '../../../services/changes/planners/launch/index.js';
import { accountId, amount, country, entityId, reason, text } from '../../inputs.js';
import { proposalSummary } from '../../proposal-summary.js';
import { defineTool, PROPOSAL } from '../../tool.js';

const CALLS_TO_ACTION = {
  'Learn more': 'learn_more',
  'Shop now': 'shop_now',
  'Sign up': 'sign_up',
  'Contact us': 'contact_us',
  'Get offer': 'get_offer',
  'Book now': 'book_now',
};

const keyOf = <T extends object>(table: T) => z.enum(Object.keys(table) as (keyof T & string)[]);

/** This tool's names for the fields of a description, where they differ. */
const INPUTS: Record<string, string> = { media: 'imageHash', pageId: 'facebookPageId', link: 'destinationUrl' };

const inInputTerms = (fault: Fault): Fault => ({ ...fault, path: INPUTS[fieldOf(fault)] ?? fieldOf(fault) });

export const campaignsCreateDraft = defineTool({
  name: 'campaigns_create_draft',
  area: 'campaigns',
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose a new Meta campaign with one website ad set and one image ad, from an image already in the ' +
    'account. After approval everything is created paused. If a build stops part way, call again with ' +
    'corrected input: what exists is reused.',
  input: z.strictObject({
    accountId,
    name: text(200),
    objective: keyOf(OBJECTIVE_OF),
    currency: z.string().toUpperCase().length(3).describe("The account's currency"),
    dailyBudget: amount.describe('In major units'),
    countries: z.array(country).min(1).max(100),
    ageMin: age,
    ageMax: age.describe('65 means 65 and over'),
    startAt: instant,
    endAt: instant,
    placements: z.enum(['feeds', 'automatic']),
    specialAdCategory: z.enum(['None']).describe('Housing, employment, credit and political ads cannot be built here'),
    facebookPageId: entityId,
    pixelId: entityId.optional().describe('Needed for Sales and Leads'),
    conversionEvent: z
      .enum(['Purchase', 'Lead', 'Complete_registration', 'Add_to_cart'])
      .optional()
      .describe('By default Purchase, or Lead for Leads'),
    beneficiary: text(512).describe('Who benefits from and pays for the ad, as shown in the EU'),
    destinationUrl: z.url({ protocol: /^https?$/, normalize: true }).max(1000),
    callToAction: keyOf(CALLS_TO_ACTION),
    imageHash: z.string().regex(/^[\w-]{1,64}$/, 'Use the hash of an image in the account'),
    headline: text(255),
    primaryText: text(2200),
    description: text(255).optional(),
    reason,
  }),
  output: proposalSummary,
  async run(input, call) {
    const { name, countries, ageMin, ageMax, startAt, endAt, placements, pixelId, beneficiary } = input;
    const ad = {
      media: [`image:${input.imageHash}`],
      pageId: input.facebookPageId,
      link: input.destinationUrl,
      callToAction: CALLS_TO_ACTION[input.callToAction],
      primaryTexts: [input.primaryText],
      headlines: [input.headline],
      descriptions: input.description ? [input.description] : [],
    };
    const adSet = {
      startAt,
      endAt,
      placements,
      pixelId,
      beneficiary,
      conversionEvent: input.conversionEvent?.toLowerCase(),
      targeting: { countries, ageMin, ageMax },
      ads: [ad],
    };
    const description: CampaignDescription = {
      currency: input.currency,
      // As a variable, so that braces in it stay as they are.
      variables: { name },
      campaigns: [
        { name: '{name}', objective: OBJECTIVE_OF[input.objective], dailyBudget: input.dailyBudget, adSets: [adSet] },
      ],
    };
    const account = (await call.reach()).require(input.accountId);
    const { plan } = await planLaunch(call.deps, account, description).catch(rewordFaults(inInputTerms));
    return call.propose(plan, input.reason);
  },
});
