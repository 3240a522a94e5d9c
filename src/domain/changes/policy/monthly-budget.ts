import { groupBy } from '../../collections.js';
import { formatMoney, larger, type Micros, smaller, sum, toWholeCents } from '../../money.js';
import type { MonthOutlook } from '../../reporting/pacing.js';
import { DAY, earliest, msUntil } from '../../time.js';
import type { PlanRow } from '../plan.js';
import { startOf } from '../schedule.js';
import { canRaiseSpend, levelsOf } from '../spend.js';
import { netRise } from './cumulative-rules.js';
import { block, type Finding, pass } from './row-rules.js';

export interface MonthlyBudget {
  id: string;
  amount: Micros;
  currency: string;
  accounts: {
    id: string;
    /** Undefined until its first sync. */
    outlook: MonthOutlook | undefined;
    /** Daily spend that the outlook does not show yet: increases that are pending, or were applied in its week. */
    unseen: Micros;
    /** Increases that start on a later day, and count from then. */
    scheduled?: { startsAt: Date; rise: Micros }[];
    /** By budget, what it is taken to spend in a day. */
    spending: Map<string, Micros>;
  }[];
}

/** What a cut takes from a budget that was not spending it saves nothing. */
function netSpendRise(rows: PlanRow[], spending: Map<string, Micros>): Micros {
  const raised = new Set(
    rows
      .filter(canRaiseSpend)
      .flatMap(levelsOf)
      .map(({ ownerId }) => ownerId),
  );
  const cuts = rows
    .filter((row) => !canRaiseSpend(row))
    .flatMap(levelsOf)
    .filter(({ ownerId }) => !raised.has(ownerId));
  const savings = [...groupBy(cuts, ({ ownerId }) => ownerId)].map(([ownerId, levels]) => {
    const spent = spending.get(ownerId) ?? 0n;
    return levels.map(({ before, after }) => smaller(spent, BigInt(before)) - BigInt(after)).reduce(larger, 0n);
  });
  return netRise(rows.filter(canRaiseSpend)) - sum(savings);
}

/** `batch` is one proposal's rows. */
export function monthlyLimit(
  batch: PlanRow[],
  { id, amount, currency, accounts }: MonthlyBudget,
  now: Date,
): Finding | undefined {
  // A decrease pays for an increase only if the plan makes the increase wait for it.
  const counts = (row: PlanRow) => canRaiseSpend(row) || row.account.monthlyBudgetId === id;
  const rowsOf = groupBy(batch, (row) => row.account.id);
  const rise = sum(
    accounts.map((account) => netSpendRise(rowsOf.get(account.id)?.filter(counts) ?? [], account.spending)),
  );
  if (rise <= 0n) return undefined;
  if (accounts.some(({ outlook }) => !outlook)) {
    const why =
      "The month's spend under the client's monthly budget cannot be projected until its first sync has finished.";
    return block('monthly_spend_unknown', `${why} pacing_review shows what has not been read.`);
  }
  const daysLeft = Math.max(...accounts.map(({ outlook }) => outlook?.daysLeft ?? 1));
  const daysFrom = (start: Date) => BigInt(Math.max(0, daysLeft - Math.floor(msUntil(start, now) / DAY)));
  const days = daysFrom(earliest(batch.filter(canRaiseSpend).map((row) => startOf(row) ?? now)));
  if (days === 0n)
    return pass('starts_next_month', "It starts after this month, and is held to that month's budget then.");
  const committed = accounts.flatMap(({ outlook, unseen, scheduled = [] }) => [
    (outlook?.projected ?? 0n) + unseen * daysFrom(now),
    ...scheduled.map((one) => one.rise * daysFrom(one.startsAt)),
  ]);
  const room = (amount - sum(committed)) / days;
  // Whoever reaches a proposal's accounts can read its verdict, and these amounts would tell what the others spend.
  const isWhole = accounts.every((account) => rowsOf.has(account.id));
  const limit = `the client's monthly budget${isWhole ? ` of ${formatMoney(amount, currency)}` : ''}`;
  if (rise <= room) return pass('within_monthly_budget', `The month is projected to stay within ${limit}.`);
  const [asked, left] = [rise, larger(0n, room)].map((daily) => formatMoney(toWholeCents(daily), currency));
  const detail = isWhole
    ? `With recent and pending increases, ${left} a day is left.`
    : 'Recent and pending increases count too.';
  return block(
    'monthly_budget_overrun',
    `${asked} more a day would overrun ${limit}. ${detail} ` +
      'Ask for less, or in the same proposal cut another budget to below what it spends. See pacing_review.',
  );
}
