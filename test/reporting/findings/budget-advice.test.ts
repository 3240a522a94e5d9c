import { expect, it } from 'vitest';
import { present } from '../../../src/domain/collections.js';
import { VOICES } from '../../../src/domain/language.js';
import { adviseOn, type BudgetReason, RECOMMENDATIONS } from '../../../src/domain/reporting/findings/budget-advice.js';
import { ownersByCampaign } from '../../../src/domain/reporting/findings/budget-owners.js';
import { presentAdvice } from '../../../src/domain/reporting/findings/budget-wording.js';
import { type CampaignSketch, type Sketch, snapshotOf } from './accounts.js';

function adviceFor(sketch: Sketch, language: 'en' | 'fr' = 'en') {
  const snapshot = snapshotOf(sketch);
  const owner = present(ownersByCampaign(snapshot).get('1')?.[0], 'owner');
  return presentAdvice(owner, adviseOn(owner, snapshot), snapshot, VOICES[language], 'USD');
}

/** Beside a campaign that pays 10 a result. */
const beside = (campaign: CampaignSketch, rest?: Sketch): Sketch => ({ campaigns: [campaign, {}], ...rest });
const targetCpa = (major: number): Sketch => ({ client: { targetCpa: String(major * 1e6) } });
const winner = { day: () => ({ spend: 100, results: 30 }) };

const CASES: Record<BudgetReason, Sketch> = {
  not_running: beside({ ...winner, status: 'paused' }),
  account_blocked: beside(winner, { accountStatus: 'disabled' }),
  incomplete_data: beside(winner, { isCovered: false }),
  no_delivery: beside({ day: (ago) => (ago <= 7 ? null : {}) }),
  results_stopped: beside({ day: (ago) => (ago <= 9 ? { results: 0 } : {}) }, targetCpa(10)),
  figures_disagree: beside({ day: () => ({ results: 0 }), groups: [{ ads: [{ sums: { purchases: 9 } }] }] }),
  not_measured: beside({ day: () => ({ results: 0 }), groups: [{ conversionEvent: 'add_to_cart' }] }),
  too_new: beside({ day: (ago) => (ago <= 6 ? winner.day() : null) }),
  no_results: beside({ day: () => ({ results: 0 }) }),
  recently_changed: beside(winner, { rebudgetedIds: ['1'] }),
  above_target: beside({}, targetCpa(5)),
  recovering: beside({ day: (ago) => (ago <= 7 ? { results: 17 } : { spend: 300 }) }, targetCpa(5)),
  above_account: beside({ day: () => ({ spend: 240 }) }),
  worsened: beside({ day: (ago) => ({ spend: 100, results: ago <= 7 ? 20 : 40 }) }),
  too_few_results: beside({ dailyBudget: '2000000', day: () => ({ spend: 2, results: 1 }) }),
  no_benchmark: { campaigns: [winner] },
  learning: beside({ ...winner, deliveryLimits: ['learning'] }),
  held_back: beside(winner),
  budget_not_spent: beside({ ...winner, dailyBudget: '200000000' }),
  within_range: beside({}),
};

it.each(Object.entries(CASES))('gives the reason %s, in both languages', (reason, sketch) => {
  const [en, fr] = [adviceFor(sketch), adviceFor(sketch, 'fr')];
  expect(en).toMatchObject({ reason, recommendation: RECOMMENDATIONS[reason as BudgetReason] });
  expect(en.summary.includes('Not enough data')).toBe(!en.enoughData);
  expect([fr.summary, fr.facts, fr.hypotheses, fr.unknowns].join(' ')).not.toMatch(
    /\b(the|is|has|of|and|its|undefined|NaN)\b/i,
  );
});

it('shows the days whose conversions are still arriving, and does not judge them', () => {
  expect(adviceFor(beside({ day: (ago) => (ago <= 2 ? { results: 0 } : {}) }, targetCpa(10)))).toMatchObject({
    reason: 'within_range',
    lastWeek: { spend: 560, results: 40, costPerResult: 14 },
    costInterval: { low: 8.19, high: 12.35 },
  });
});

it('holds a campaign to the stricter target, with a ROAS as a cost through the average order', () => {
  expect(adviceFor(beside({}, { client: { targetCpa: '20000000', targetRoas: 10 } }))).toMatchObject({
    recommendation: 'reduce',
    benchmark: { source: 'target_roas', cost: 5 },
  });
});

it("takes Google's word that a budget limits a campaign", () => {
  const limited = { ...winner, dailyBudget: '200000000', deliveryLimits: ['budget_constrained'] };
  expect(adviceFor(beside(limited, { platform: 'google_ads' })).recommendation).toBe('increase');
});

it('judges the campaigns on a shared budget together, against the one budget', () => {
  const sharing = (results: number) => ({ sharedBudgetId: '9', day: () => ({ spend: 50, results }) });
  expect(adviceFor({ platform: 'google_ads', campaigns: [sharing(9), sharing(1), {}] })).toMatchObject({
    entityType: 'shared_budget',
    campaignIds: ['1', '2'],
    dailyBudget: 100,
    lastWeek: { spend: 700, results: 70 },
    reason: 'within_range',
  });
});

it('compares with the median of the other budgets, whatever its own place among them', () => {
  const costing = (...costs: number[]) => ({ campaigns: costs.map((cost) => ({ day: () => ({ spend: cost * 8 }) })) });
  const medians = [costing(1, 10, 20, 90), costing(15, 10, 20, 90, 2), costing(99, 10, 20)].map(
    (sketch) => adviceFor(sketch).benchmark?.cost,
  );
  expect(medians).toEqual([20, 15, 15]);
});
