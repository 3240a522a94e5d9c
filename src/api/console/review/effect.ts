import type { PlanRow } from '../../../domain/changes/plan.js';
import { dailySpendByCurrency, dailySpendChange } from '../../../domain/changes/spend.js';
import { unique } from '../../../domain/collections.js';
import { sum } from '../../../domain/money.js';

export type Effect = ReturnType<typeof effectOf>;

/** What rows do to daily spend, in each currency in which any of them moves it. */
export function effectOf(rows: PlanRow[]) {
  const byRow = new Map(rows.map((row) => [row.id, dailySpendChange([row])]));
  const moved = new Set(rows.filter(({ id }) => byRow.get(id)).map(({ account }) => account.currency));
  const levels = dailySpendByCurrency(rows).filter(
    ({ currency, before, after }) => before !== after || moved.has(currency),
  );
  const owners = rows.flatMap(({ budgets }) => unique(budgets.map(({ ownerId }) => ownerId)));
  const total = sum(levels.map(({ before, after }) => after - before));
  return {
    levels,
    /** Whether the effect of any selection is the sum of its rows'. It is not when two rows bear on one budget. */
    addsUp: unique(owners).length === owners.length && sum([...byRow.values()]) === total,
  };
}
