import { z } from 'zod';
import { fromMajor, larger, toMajor } from '../../money.js';
import { defineCalculation, InvalidCalculation, majorOrNull, money, percentageOf } from './calculation.js';

const PACING_INPUTS = {
  budget: money.positive(),
  spent: money,
  daysElapsed: z.int().min(0).max(3660),
  daysTotal: z.int().min(1).max(3660),
};

export const pacing = defineCalculation(PACING_INPUTS, (input, ledger) => {
  if (input.daysElapsed > input.daysTotal)
    throw new InvalidCalculation(`daysElapsed: give at most daysTotal, which is ${input.daysTotal}.`);
  const { voice, write, writePercent } = ledger;
  const [budget, spent] = [fromMajor(input.budget), fromMajor(input.spent)];
  const [elapsed, total] = [BigInt(input.daysElapsed), BigInt(input.daysTotal)];
  const [remaining, left] = [budget - spent, total - elapsed];
  const expected = left === 0n ? budget : ledger.quotient(budget * elapsed, total);
  const variance = spent - expected;
  const atSameRate = elapsed === 0n ? null : ledger.quotient(spent * total, elapsed);
  // Rounded down, so that spending it every day cannot overrun the budget.
  const daily = left === 0n ? null : (larger(remaining, 0n) / (left * ledger.step)) * ledger.step;
  const spentPercent = percentageOf(spent, budget);

  const against = () => {
    if (variance === 0n) return voice.say('exactly an even pace', 'exactement un rythme régulier');
    return voice.say(
      `${write(variance)} ${variance > 0n ? 'ahead of' : 'behind'} an even pace`,
      `${write(variance)} ${variance > 0n ? "d'avance" : 'de retard'} sur un rythme régulier`,
    );
  };
  const rest = () => {
    if (remaining < 0n)
      return voice.say(
        `The budget is overrun by ${write(remaining)}.`,
        `Le budget est dépassé de ${write(remaining)}.`,
      );
    if (daily === null)
      return voice.say(
        `The period is over, with ${write(remaining)} unspent.`,
        `La période est terminée, avec un reliquat de ${write(remaining)}.`,
      );
    return voice.say(
      `${write(remaining)} is left, which allows ${write(daily)} a day.`,
      `Il reste ${write(remaining)}, soit ${write(daily)} par jour.`,
    );
  };

  return {
    results: {
      remaining: toMajor(remaining),
      daysRemaining: Number(left),
      spentPercent,
      elapsedPercent: percentageOf(elapsed, total),
      expectedSpend: toMajor(expected),
      variance: toMajor(variance),
      averageDailySpend: majorOrNull(elapsed === 0n ? null : ledger.quotient(spent, elapsed)),
      allowedDailySpend: majorOrNull(daily),
      spendAtSameRate: majorOrNull(atSameRate),
    },
    facts: [
      voice.say(
        `After ${elapsed} of ${total} days, ${write(spent)} of ${write(budget)} is spent (${writePercent(spentPercent)}): ${against()}.`,
        `Après ${elapsed} j sur ${total}, la dépense est de ${write(spent)} sur ${write(budget)} (${writePercent(spentPercent)}) : ${against()}.`,
      ),
      rest(),
      ...(atSameRate === null
        ? [
            voice.say(
              'No day has passed, so there is not enough data for a daily rate.',
              "Aucun jour n'est écoulé : pas assez de données pour un rythme quotidien.",
            ),
          ]
        : []),
    ],
    limits: [
      voice.say(
        'An even pace gives each day the same share, whatever the weekday or the season. spendAtSameRate extends the average so far, and is not a forecast.',
        "Un rythme régulier donne la même part à chaque jour, sans saisonnalité. spendAtSameRate prolonge la moyenne constatée : ce n'est pas une prévision.",
      ),
      voice.say(
        'The spend must cover exactly the whole days that have passed.',
        'La dépense doit couvrir exactement les jours entiers écoulés.',
      ),
    ],
  };
});
