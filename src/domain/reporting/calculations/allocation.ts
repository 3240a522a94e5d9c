import { z } from 'zod';
import { text } from '../../inputs.js';
import { fromMajor, type Micros, sum, toMajor } from '../../money.js';
import { defineCalculation, InvalidCalculation, money, percent, percentageOf, WHOLE_PERCENT } from './calculation.js';

const line = z.strictObject({
  name: text(100),
  amount: money.optional(),
  percent: percent.optional(),
});

const ALLOCATION_INPUTS = { budget: money.positive(), lines: z.array(line).min(1).max(100) };

/** Whole steps. The odd ones go to the largest remainders, so that shares of 100% add up to the budget. */
function apportion(budget: Micros, percents: number[], step: Micros): Micros[] {
  const unit = WHOLE_PERCENT * step;
  const exact = percents.map((share) => budget * fromMajor(share));
  const odd = Number(sum(exact.map((share) => share % unit)) / unit);
  const favoured = [...exact.entries()]
    .sort(([, a], [, b]) => Number((b % unit) - (a % unit)))
    .slice(0, odd)
    .map(([index]) => index);
  return exact.map((share, index) => (share / unit + (favoured.includes(index) ? 1n : 0n)) * step);
}

export const allocation = defineCalculation(ALLOCATION_INPUTS, (input, { voice, write, writePercent, step }) => {
  const unclear = input.lines.findIndex((one) => (one.amount === undefined) === (one.percent === undefined));
  if (unclear >= 0) throw new InvalidCalculation(`lines[${unclear}]: give either amount or percent.`);
  const budget = fromMajor(input.budget);
  const shares = apportion(
    budget,
    input.lines.map((one) => one.percent ?? 0),
    step,
  );
  const lines = input.lines.map(({ name, amount }, index) => ({
    name,
    amount: amount === undefined ? (shares[index] ?? 0n) : fromMajor(amount),
  }));
  const allocated = sum(lines.map(({ amount }) => amount));
  const [unallocated, allocatedPercent] = [budget - allocated, percentageOf(allocated, budget)];

  const balance = () => {
    if (unallocated === 0n) return voice.say('The budget is used exactly.', 'Le budget est réparti exactement.');
    return unallocated > 0n
      ? voice.say(`${write(unallocated)} is not allocated.`, `Il reste ${write(unallocated)} à répartir.`)
      : voice.say(`That is ${write(unallocated)} over the budget.`, `Le budget est dépassé de ${write(unallocated)}.`);
  };
  return {
    results: { allocated: toMajor(allocated), unallocated: toMajor(unallocated), allocatedPercent },
    lines: lines.map(({ name, amount }) => ({
      name,
      amount: toMajor(amount),
      sharePercent: percentageOf(amount, budget) ?? 0,
    })),
    facts: [
      voice.say(
        `The lines add up to ${write(allocated)}, or ${writePercent(allocatedPercent)} of ${write(budget)}.`,
        `Les lignes totalisent ${write(allocated)}, soit ${writePercent(allocatedPercent)} de ${write(budget)}.`,
      ),
      balance(),
    ],
    limits: [
      voice.say(
        'The lines must cover the same period as the budget. The totals do not say which split would perform best, or whether each line can be spent.',
        'Les lignes doivent couvrir la même période que le budget. Les totaux ne disent ni quelle répartition serait la meilleure, ni si chaque ligne peut être dépensée.',
      ),
    ],
  };
});
