import { type Interval, ratioInterval } from '../intervals.js';
import { optimisesFor } from './assemble.js';
import { type Benchmark, benchmarkFor, standingOf } from './benchmark.js';
import { type BudgetOwner, budgetOf } from './budget-owners.js';
import { disagreementOf, stopOf } from './results.js';
import { type Snapshot, type Tally, tally } from './snapshot.js';

/** A week is worse than the one before when its results for the money are surely under this share of it. */
const WORSENED_BELOW = 0.9;

export const RECOMMENDATIONS = {
  not_running: 'maintain',
  account_blocked: 'investigate',
  incomplete_data: 'investigate',
  no_delivery: 'investigate',
  results_stopped: 'investigate',
  figures_disagree: 'investigate',
  not_measured: 'maintain',
  too_new: 'maintain',
  no_results: 'reduce',
  recently_changed: 'maintain',
  above_target: 'reduce',
  recovering: 'maintain',
  above_account: 'investigate',
  worsened: 'investigate',
  too_few_results: 'maintain',
  no_benchmark: 'maintain',
  learning: 'maintain',
  held_back: 'increase',
  budget_not_spent: 'maintain',
  within_range: 'maintain',
} as const;
export type BudgetReason = keyof typeof RECOMMENDATIONS;

export const LACKS_DATA: BudgetReason[] = [
  'incomplete_data',
  'no_delivery',
  'not_measured',
  'too_new',
  'too_few_results',
];

export interface BudgetAdvice {
  reason: BudgetReason;
  week: Tally;
  previousWeek: Tally;
  /** Both weeks, without the days whose conversions are still arriving. */
  settled: Tally;
  cost: Interval | null;
  benchmark: Benchmark | null;
  /** The share of seven daily budgets that the last week spent. */
  budgetUsed: number | null;
  isConstrained: boolean;
}

/** The first reason that holds decides: doubts about the data, then losses, then gains. */
export function adviseOn(owner: BudgetOwner, snapshot: Snapshot): BudgetAdvice {
  const { windows, standard } = snapshot;
  const [{ resultKind }] = owner.campaigns;
  const over = (window: keyof typeof windows) => tally(owner.slices, resultKind, windows[window]);
  const [week, previousWeek, settled, settledWeek] = [
    over('week'),
    over('previousWeek'),
    over('settledFortnight'),
    over('settledWeek'),
  ];
  const benchmark = benchmarkFor(owner, settled, snapshot);
  const { verdict, cost } = standingOf(settled, benchmark, snapshot);
  const { dailyBudget } = budgetOf(owner);
  const budgetUsed = dailyBudget && week.days > 0 ? week.spend / (7 * dailyBudget) : null;
  const isLimitedBy = (limit: string) => owner.entities.some(({ fields }) => fields.deliveryLimits?.includes(limit));
  const isConstrained = isLimitedBy('budget_constrained');
  const running = owner.campaigns.filter(({ isRunning }) => isRunning);

  function decide(): BudgetReason {
    if (!owner.isRunning) return 'not_running';
    if (isBlocked(snapshot.accountStatus)) return 'account_blocked';
    if (!snapshot.isCovered) return 'incomplete_data';
    if (week.days === 0)
      return owner.slices.some(({ lastDay }) => lastDay > windows.week.to) ? 'too_new' : 'no_delivery';
    if (running.some((campaign) => stopOf(campaign, snapshot))) return 'results_stopped';
    if (running.some((campaign) => disagreementOf(campaign, snapshot))) return 'figures_disagree';
    if (
      !running.every((campaign) => campaign.isMeasured && campaign.resultKind === resultKind) ||
      !optimisesForResult(owner)
    )
      return 'not_measured';
    if (previousWeek.days === 0) return 'too_new';
    if (verdict === 'worse' && over('fortnight').results === 0) return 'no_results';
    if (owner.entities.some(({ id }) => snapshot.rebudgetedIds.includes(id))) return 'recently_changed';
    if (benchmark && verdict === 'worse') {
      if (week.spend <= week.results * benchmark.cost) return 'recovering';
      return benchmark.source === 'account' ? 'above_account' : 'above_target';
    }
    const trend = ratioInterval(
      { count: settledWeek.results, exposure: settledWeek.spend },
      { count: previousWeek.results, exposure: previousWeek.spend },
    );
    if (trend && trend.high < WORSENED_BELOW) return 'worsened';
    if (settled.results < standard.minResults) return 'too_few_results';
    if (!benchmark) return 'no_benchmark';
    if (verdict !== 'better') return 'within_range';
    if (isLimitedBy('learning')) return 'learning';
    return isConstrained || (budgetUsed ?? 0) * 100 >= standard.budgetUsedPercent ? 'held_back' : 'budget_not_spent';
  }

  return { reason: decide(), week, previousWeek, settled, cost, benchmark, budgetUsed, isConstrained };
}

const optimisesForResult = ({ type, entities, campaigns }: BudgetOwner) =>
  type !== 'adset' || optimisesFor(campaigns[0].resultKind, entities[0].fields);

/** Meta still delivers while an account settles a payment or is in its grace period. */
export const isBlocked = (accountStatus: string): boolean =>
  !['active', 'settling', 'in_grace_period'].includes(accountStatus);
