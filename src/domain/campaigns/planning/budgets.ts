import type { BudgetFact } from '../../changes/plan.js';
import { checkAmount } from '../../changes/update-row.js';
import { formatMoney, fromMajor } from '../../money.js';
import { Refusal } from '../../refusal.js';
import { DAY } from '../../time.js';
import { AMOUNT_FIELDS, type AmountField, type Fields, hasBudget } from '../fields.js';
import type { Spot } from './site.js';

type Amounts = Partial<Record<AmountField, number>>;

export const withoutBudget = ({ dailyBudget: _d, lifetimeBudget: _l, ...rest }: Fields): Fields => rest;

/** `source` with the amounts of `spec`. A budget of one kind replaces a source's of the other. */
export function withAmounts(spot: Spot, spec: Amounts, source: Fields): Fields {
  if (spec.dailyBudget && spec.lifetimeBudget)
    spot.fault('lifetimeBudget', 'give a daily or a lifetime budget, not both.');
  const fields = hasBudget(spec) ? withoutBudget(source) : { ...source };
  for (const field of AMOUNT_FIELDS) {
    const amount = spec[field];
    if (amount === undefined) continue;
    fields[field] = String(fromMajor(amount));
    try {
      checkAmount(spot.site.facts.account, field, fromMajor(amount));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      spot.fault(field, error.message, error.code);
    }
  }
  return fields;
}

export const runOf = ({ startAt, endAt }: Fields, now: Date): number | null =>
  endAt ? Date.parse(endAt) - Math.max(now.getTime(), startAt ? Date.parse(startAt) : 0) : null;

/** The budget is switched off, since its owner is created paused. Policy's ceiling applies all the same. */
export function budgetFactsOf(spot: Spot, fields: Fields, runMs: number | null): BudgetFact[] {
  if (!hasBudget(fields)) return [];
  const { moneyStep, minDailyBudget, currency } = spot.site.facts.account;
  const days = BigInt(Math.max(1, Math.ceil((runMs ?? 0) / DAY)));
  const step = BigInt(moneyStep);
  const daily = fields.dailyBudget ?? String((BigInt(fields.lifetimeBudget ?? 0) / days / step) * step);
  if (fields.lifetimeBudget && minDailyBudget && BigInt(daily) < BigInt(minDailyBudget)) {
    const least = formatMoney(BigInt(minDailyBudget) * days, currency);
    spot.fault('lifetimeBudget', `over ${days} days, this account's minimum is ${least}.`, 'amount_too_low');
  }
  return [{ ownerId: `new:${spot.rowId}`, daily: '0', dailyAfter: daily, switches: { new: false }, earnsRoom: false }];
}
