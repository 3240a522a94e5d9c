import { z } from 'zod';
import { fromMajor, toMajor } from '../../money.js';
import {
  defineCalculation,
  InvalidCalculation,
  majorOrNull,
  money,
  multipleOf,
  optionalMicros,
  percent,
  percentageOf,
  WHOLE_PERCENT,
} from './calculation.js';

const UNIT_ECONOMICS_INPUTS = {
  orderValue: money.positive(),
  marginPercent: percent.optional(),
  costOfGoods: money.optional(),
  otherCosts: money.optional(),
  cac: money.optional(),
  adSpend: money.optional(),
  newCustomers: z.number().min(0).max(1e9).optional(),
};

export const unitEconomics = defineCalculation(UNIT_ECONOMICS_INPUTS, (input, ledger) => {
  const has = (name: keyof typeof input) => input[name] !== undefined;
  if (has('marginPercent') === has('costOfGoods'))
    throw new InvalidCalculation('marginPercent, costOfGoods: give one of the two.');
  if (has('adSpend') !== has('newCustomers') || (has('cac') && has('adSpend')))
    throw new InvalidCalculation(
      'cac, adSpend, newCustomers: give cac, or adSpend with newCustomers, or none of them.',
    );

  const { voice, write } = ledger;
  const order = fromMajor(input.orderValue);
  // Scaled by WHOLE_PERCENT, so that nothing is rounded before the last division.
  const earned =
    order * fromMajor(input.marginPercent ?? 100) -
    (optionalMicros(input.costOfGoods) + optionalMicros(input.otherCosts)) * WHOLE_PERCENT;
  const contribution = ledger.quotient(earned, WHOLE_PERCENT);
  const breakEvenRoas = earned > 0n ? multipleOf(order * WHOLE_PERCENT, earned) : null;

  const [cost, customers] = [optionalMicros(input.cac ?? input.adSpend), fromMajor(input.newCustomers ?? 1)];
  const scaledCost = cost * fromMajor(1);
  const isKnown = (has('cac') || has('adSpend')) && customers > 0n;
  const cac = isKnown ? ledger.quotient(scaledCost, customers) : null;
  const profit = isKnown
    ? ledger.quotient(earned * customers - scaledCost * WHOLE_PERCENT, customers * WHOLE_PERCENT)
    : null;

  const margin =
    breakEvenRoas === null
      ? voice.say(
          `An order of ${write(order)} leaves nothing before advertising, so no acquisition cost breaks even.`,
          `Une commande de ${write(order)} ne laisse rien avant publicité : aucun coût d'acquisition n'atteint l'équilibre.`,
        )
      : voice.say(
          `An order of ${write(order)} leaves ${write(contribution)} before advertising. That is the break-even CPA, and the break-even ROAS is ${voice.number(breakEvenRoas)}.`,
          `Une commande de ${write(order)} laisse ${write(contribution)} avant publicité. C'est le CPA d'équilibre, et le ROAS d'équilibre est de ${voice.number(breakEvenRoas)}.`,
        );
  const outcome =
    cac === null || profit === null
      ? voice.say(
          'There is not enough data for a cost of acquisition: that takes cac, or adSpend with at least one new customer.',
          "Pas assez de données pour un coût d'acquisition : il faut cac, ou adSpend avec au moins un nouveau client.",
        )
      : voice.say(
          `At ${write(cac)} for each new customer, the first order ${profit < 0n ? 'loses' : 'earns'} ${write(profit)}.`,
          `À ${write(cac)} par nouveau client, la première commande ${profit < 0n ? 'perd' : 'rapporte'} ${write(profit)}.`,
        );

  return {
    results: {
      contribution: toMajor(contribution),
      contributionPercent: percentageOf(earned, order * WHOLE_PERCENT),
      breakEvenCpa: majorOrNull(earned > 0n ? contribution : null),
      breakEvenRoas,
      cac: majorOrNull(cac),
      firstOrderProfit: majorOrNull(profit),
      firstOrderRoas: isKnown ? multipleOf(order * customers, scaledCost) : null,
    },
    facts: [margin, outcome],
    limits: [
      voice.say(
        'It covers the first order only: no repeat purchases, fixed costs or tax. Shipping, fees and returns count only if they are in otherCosts.',
        "Seule la première commande compte : ni réachats, ni coûts fixes, ni taxes. Livraison, frais et retours ne comptent que s'ils figurent dans otherCosts.",
      ),
      voice.say(
        "A platform's conversions are not all new customers, and some of them would have bought without an ad.",
        "Les conversions d'une plateforme ne sont pas toutes de nouveaux clients, et certains auraient acheté sans publicité.",
      ),
    ],
  };
});
