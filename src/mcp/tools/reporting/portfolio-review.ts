import { z } from 'zod';
import { groupBy } from '../../../domain/collections.js';
import { VOICES } from '../../../domain/language.js';
import { dataCaveats } from '../../../domain/reporting/findings/data-state.js';
import { inReadingOrder, presentLine, prioritiesAmong } from '../../../domain/reporting/findings/portfolio.js';
import { locatedSummary, presentFinding, ruleOf } from '../../../domain/reporting/findings/presenting.js';
import { CLASSIFICATIONS } from '../../../domain/reporting/findings/rule.js';
import { reviewsOf } from '../../../services/reporting/reviews.js';
import { accountIds, language, offset, responseMode } from '../../inputs.js';
import { period } from '../../outputs.js';
import { defineTool, READ } from '../../tool.js';
import { benchmark, budgetOwner, countsOf, limit, nextOffset, pageFrom, sentences } from './analysis-shapes.js';

const remarks = z.array(
  z.object({ findingId: z.string().optional(), severity: z.string().optional(), text: z.string() }),
);
const measured = z.number().nullish();

const line = z.object({
  accountId: z.string(),
  id: z.string(),
  name: z.string(),
  state: z.string(),
  objective: z.string().nullable(),
  goals: sentences,
  budgetOwner,
  currency: z.string(),
  daysWithData: z.number(),
  spend: measured,
  resultKind: z.string(),
  results: measured,
  costPerResult: measured,
  roas: measured,
  benchmark,
  standing: z.string(),
  assessment: z.string().optional(),
  providerIssues: remarks,
  policyDifferences: remarks,
  hypotheses: remarks,
  unknowns: remarks,
});

export const portfolioReview = defineTool({
  name: 'portfolio_review',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    'Review every campaign of the selected accounts against its own objective and target, over the last 14 whole days, ' +
    'and name at most three priorities. Keeps platform issues, departures from the standard, hypotheses and unknowns ' +
    'apart, and lists campaigns without findings too, worst first. Counts cover every page.',
  input: z.strictObject({ language, responseMode, accountIds: accountIds.optional(), offset, limit }),
  output: z.object({
    answer: z.string(),
    accountCount: z.number(),
    campaignCount: z.number(),
    runningCount: z.number(),
    withFindingsCount: z.number(),
    findingCounts: z.record(z.string(), z.number()),
    unknowns: sentences,
    priorities: z.array(
      z.object({
        findingId: z.string(),
        accountId: z.string(),
        campaignId: z.string(),
        severity: z.string(),
        classification: z.string(),
        summary: z.string(),
        advice: z.string(),
        similarCount: z.number(),
      }),
    ),
    accounts: z
      .array(
        period.extend({
          id: z.string(),
          name: z.string(),
          platform: z.string(),
          complete: z.boolean(),
          syncedAt: z.string(),
        }),
      )
      .optional(),
    campaigns: z.array(line).optional(),
    nextOffset: nextOffset.optional(),
  }),
  async run(input, { deps, reach }) {
    const voice = VOICES[input.language];
    const { accounts } = (await reach()).narrowedTo(input.accountIds);
    const reviews = await reviewsOf(deps, accounts, ['findings', 'campaigns']);
    const lines = reviews.flatMap(({ account, campaigns, findings }) => {
      const findingsOf = groupBy(findings, ({ campaignId }) => campaignId);
      return campaigns
        .toSorted((a, b) => (b.figures?.spend ?? 0) - (a.figures?.spend ?? 0))
        .map((campaign) => ({ account, campaign, findings: findingsOf.get(campaign.id) ?? [] }));
    });
    const all = reviews.flatMap(({ account, findings }) => findings.map((finding) => ({ account, finding })));
    const priorities = prioritiesAmong(all).map((found) => {
      const shown = presentFinding(found, voice);
      return { ...shown, findingId: shown.id, summary: locatedSummary(found, voice), similarCount: found.similarCount };
    });
    const runningCount = lines.filter(({ campaign }) => campaign.state === 'running').length;
    const withFindingsCount = lines.filter(({ findings }) => findings.length > 0).length;
    const unknowns = dataCaveats(accounts, deps.clock.now(), voice);
    const answer = [
      voice.say(
        `Accounts reviewed: ${reviews.length}. Running campaigns: ${runningCount}, of which ${withFindingsCount} with findings.`,
        `Comptes examinés : ${reviews.length}. Campagnes actives : ${runningCount}, dont ${withFindingsCount} avec des constats.`,
      ),
      ...priorities.map(
        ({ summary, advice }, index) => `${voice.say('Priority', 'Priorité')} ${index + 1}. ${summary} ${advice}`,
      ),
      ...(priorities.length === 0 && reviews.length > 0
        ? [voice.say('Nothing that was checked is urgent.', "Rien de ce qui a été vérifié n'est urgent.")]
        : []),
      ...unknowns,
    ].join(' ');
    const findingCounts = countsOf(
      CLASSIFICATIONS,
      all.map(({ finding }) => ruleOf(finding).classification),
    );
    const whole = {
      answer,
      accountCount: reviews.length,
      campaignCount: lines.length,
      runningCount,
      withFindingsCount,
      findingCounts,
      unknowns,
      priorities,
    };
    if (input.responseMode === 'answer') return whole;

    const { items, nextOffset } = pageFrom(inReadingOrder(lines), input, (one) => line.parse(presentLine(one, voice)));
    const onPage = reviews.filter(({ account }) => items.some(({ accountId }) => accountId === account.id));
    return {
      ...whole,
      accounts: onPage.map(({ account, context }) => ({
        ...account,
        ...context.windows.fortnight,
        complete: context.isCovered,
        syncedAt: context.at.toISOString(),
      })),
      campaigns: items,
      nextOffset,
    };
  },
});
