import type { PlanRow } from '../../../domain/changes/plan.js';
import { dailySpendByCurrency, dailySpendChange } from '../../../domain/changes/spend.js';
import { unique } from '../../../domain/collections.js';
import { type Micros, sum } from '../../../domain/money.js';

const known = new WeakMap<PlanRow, Micros>();

/** What one row does to daily spend on its own. Several parts of a long page ask. */
export function effectOfRow(row: PlanRow): Micros {
  const effect = known.get(row) ?? dailySpendChange([row]);
  known.set(row, effect);
  return effect;
}

export type Effect = ReturnType<typeof effectOf>;

/** What rows do to daily spend, in each currency in which any of them moves it. */
export function effectOf(rows: PlanRow[]) {
  const moved = new Set(rows.filter(effectOfRow).map(({ account }) => account.currency));
  const levels = dailySpendByCurrency(rows).filter(
    ({ currency, before, after }) => before !== after || moved.has(currency),
  );
  const owners = rows.flatMap(({ budgets }) => unique(budgets.map(({ ownerId }) => ownerId)));
  const total = sum(levels.map(({ before, after }) => after - before));
  return {
    levels,
    /** Whether the effect of any selection is the sum of its rows'. It is not when two rows bear on one budget. */
    addsUp: unique(owners).length === owners.length && sum(rows.map(effectOfRow)) === total,
  };
}
