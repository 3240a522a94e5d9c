import { groupBy } from '../../collections.js';
import { formatMoney, larger, type Micros, percentOf, smaller, sum } from '../../money.js';
import { HOUR, later } from '../../time.js';
import type { PlanRow, TargetMove } from '../plan.js';
import { amountChangesOf, canRaiseSpend, type Level, levelsOf } from '../spend.js';
import { amountIn } from './amounts.js';
import { block, type Finding, pass } from './row-rules.js';
import type { PolicySettings } from './settings.js';

export interface LedgerLine {
  /** The entity. */
  id: string;
  /** The net change that reads have shown. */
  applied: Micros;
  /** Increases that await approval, are on their way, or are uncertain. A decrease in those states earns nothing. */
  promised: Micros;
  /** For spend: the level up to which `applied` has counted the budget. */
  level?: Micros;
}

/** Other proposals' changes within the window: to entities' own amounts, and to what each budget can spend in a day. */
export type Ledger = Record<'budget' | 'bid' | 'spend', LedgerLine[]>;

export const EMPTY_LEDGER: Ledger = { budget: [], bid: [], spend: [] };

export interface AccountFacts {
  enabled: boolean;
  frozen: boolean;
  /** The daily budgets that can spend now. */
  activeDailyBudget: Micros;
  ledger: Ledger;
  /** Those applied within the window, the oldest first. A pending one needs no place, since it would drift. */
  targetMoves?: TargetMove[];
}

export const windowStart = (settings: PolicySettings, now: Date): Date => later(now, -settings.windowHours * HOUR);

const totalsOf = (lines: LedgerLine[]) => ({
  applied: sum(lines.map((line) => line.applied)),
  all: sum(lines.map((line) => line.applied + line.promised)),
});

export function entityLimit(row: PlanRow, settings: PolicySettings, { ledger }: AccountFacts): Finding | undefined {
  const raises = amountChangesOf(row).filter(({ before, after }) => after > before);
  if (raises.length === 0 || row.reverses) return undefined;
  const limit = `${settings.entityIncreasePercent}% in ${settings.windowHours} hours`;
  for (const { field, before, after } of raises) {
    const earlier = totalsOf(ledger[field === 'bid' ? 'bid' : 'budget'].filter(({ id }) => id === row.entity.id));
    const most = percentOf(before - earlier.applied, settings.entityIncreasePercent);
    // A change with none before it answers to maxChangePercent alone.
    if (earlier.all <= 0n || earlier.all + after - before <= most) continue;
    const left = formatMoney(larger(0n, most - earlier.all), row.account.currency);
    const message = `With other recent and pending increases, "${row.entity.name}" would rise by more than ${limit}.`;
    return block('entity_increase_limit', `${message} ${left} is left. Wait, or withdraw a pending proposal.`);
  }
  return pass('within_entity_limit', `With recent and pending increases, nothing rises by more than ${limit}.`);
}

/** What rows add to daily spend, or take from it, counting each budget once, and not again what `counted` holds. */
export function netRise(rows: PlanRow[], counted: LedgerLine[] = []): Micros {
  const levelOf = new Map(counted.flatMap(({ id, level }) => (level ? [[id, level]] : [])));
  const uncounted = ({ ownerId, after, rise }: Level) =>
    smaller(BigInt(rise), larger(0n, BigInt(after) - (levelOf.get(ownerId) ?? 0n)));
  const byOwner = groupBy(rows.flatMap(levelsOf), (level) => level.ownerId);
  return sum(
    [...byOwner.values()].map((levels) => {
      const rises = levels.map(uncounted).sort((a, b) => Number(a - b));
      const [least = 0n, most = 0n] = [rises[0], rises.at(-1)];
      return most > 0n ? most : least;
    }),
  );
}

/** `batch` is one proposal's rows in one account. Its decreases count, because its increases wait for them. */
export function accountLimit(
  batch: PlanRow[],
  settings: PolicySettings,
  { ledger, activeDailyBudget }: AccountFacts,
  now: Date,
): Finding | undefined {
  // Undoing a change from before the window only returns to where things stood. It still counts against later rises.
  const rows = batch.filter(({ reverses }) => !reverses || new Date(reverses.appliedAt) >= windowStart(settings, now));
  const increases = rows.filter((row) => canRaiseSpend(row) && netRise([row]) > 0n);
  const account = increases[0]?.account;
  if (!account) return undefined;
  // One increase alone answers to the ceiling: otherwise an account with one campaign could never use its 30%.
  const budgetCount = new Set(increases.flatMap(levelsOf).map(({ ownerId }) => ownerId)).size;
  if (
    Math.min(increases.length, budgetCount) === 1 &&
    ledger.spend.every(({ applied, promised }) => applied <= 0n && promised === 0n)
  )
    return undefined;

  const earlier = totalsOf(ledger.spend);
  const most = larger(
    percentOf(activeDailyBudget - earlier.applied, settings.accountIncreasePercent),
    amountIn(account.currency, settings.accountIncreaseAllowance),
  );
  const own = netRise(rows, ledger.spend);
  const [rise, limit] = [own + earlier.all, most].map((amount) => formatMoney(amount, account.currency));
  const allowed = `${limit} in ${settings.windowHours} hours`;
  if (netRise(rows) <= 0n || own + earlier.all <= most)
    return pass('within_account_limit', `"${account.name}" stays within its rise of ${allowed}.`);
  return block(
    'account_increase_limit',
    `With recent and pending increases, daily budgets in "${account.name}" would rise by ${rise}; the limit is ${allowed}. ` +
      'Ask for less, withdraw a pending proposal, or have an owner raise accountIncreasePercent.',
  );
}
