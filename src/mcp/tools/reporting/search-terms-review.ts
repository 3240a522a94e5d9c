import { z } from 'zod';
import { fromMajor } from '../../../domain/money.js';
import { Refusal } from '../../../domain/refusal.js';
import { reviewSearchTerms } from '../../../services/reporting/search-terms/review.js';
import { accountId, amount, day, entityId } from '../../inputs.js';
import { period } from '../../outputs.js';
import { defineTool, READ } from '../../tool.js';

const LISTS = ['wastedTerms', 'wastedWords', 'unprovenTerms', 'promisingTerms', 'promisingWords'] as const;

const figures = {
  spend: z.number(),
  clicks: z.number(),
  conversions: z.number(),
  revenue: z.number(),
  cpa: z.number().nullable(),
};
const judged = { ...figures, expectedConversions: z.number() };
const ids = z.array(z.string());
const terms = z.array(
  z.object({
    term: z.string(),
    campaignId: z.string(),
    campaignName: z.string(),
    adGroupIds: ids,
    ...judged,
    isKeyword: z.boolean(),
  }),
);
const words = z.array(
  z.object({
    word: z.string(),
    termCount: z.number(),
    example: z.string(),
    campaignCount: z.number(),
    campaignIds: ids,
    ...judged,
    inKeywords: z.boolean(),
  }),
);

export const searchTermsReview = defineTool({
  name: 'search_terms_review',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    "Find wasted spend and promising searches in a Google Ads account's Search and Performance Max terms, by term and by word. " +
    'Wasted: chance and conversion lag do not explain it. Unproven: no conversion yet, too early to say. Default: the last 30 days. ' +
    'Add negatives or keywords with google_ads_edit.',
  input: z.strictObject({
    accountId,
    campaignId: entityId.optional(),
    from: day.optional(),
    to: day.optional(),
    minSpend: amount.optional(),
    limit: z.int().min(1).max(200).default(10).describe('Of each list'),
  }),
  output: z.object({
    accountId: z.string(),
    currency: z.string(),
    period,
    coverage: z.object({
      readAt: z.string().nullable(),
      missingDays: z.number(),
      unsettledDays: z.number(),
      hiddenSpend: z.number().optional(),
      hiddenPercent: z.number().optional(),
    }),
    totals: z
      .object({
        termCount: z.number(),
        ...figures,
        wastedSpend: z.number(),
        spendWithoutConversions: z.number(),
        alreadyExcludedSpend: z.number(),
      })
      .nullable(),
    /** How many each list has, before `limit`. */
    counts: z.record(z.string(), z.number()),
    wastedTerms: terms,
    wastedWords: words,
    unprovenTerms: terms,
    promisingTerms: terms,
    promisingWords: words,
    notes: z.array(z.string()),
  }),
  async run({ accountId, campaignId, from, to, minSpend, limit }, { deps, reach }) {
    if (Boolean(from) !== Boolean(to))
      throw new Refusal('invalid_period', 'from, to: give both, or neither for the last 30 days.');
    const review = await reviewSearchTerms(deps, (await reach()).require(accountId), {
      campaignId,
      period: from && to ? { from, to } : undefined,
      minSpend: fromMajor(minSpend ?? 0),
    });
    return {
      ...review,
      ...Object.fromEntries(LISTS.map((list) => [list, review[list].slice(0, limit)])),
      counts: Object.fromEntries(
        LISTS.filter((list) => list !== 'unprovenTerms').map((list) => [list, review[list].length]),
      ),
    };
  },
});
