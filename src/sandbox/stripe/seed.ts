import type { z } from 'zod';
import { DEMO, hoursOf } from '../sources/demo.js';
import type { Seed, Seeded } from '../sources/records.js';
import type { SHAPES } from './shapes.js';

type Input<Name extends keyof typeof SHAPES> = Omit<z.input<(typeof SHAPES)[Name]>, 'created'>;

const DAYS = 120;
const DAY_SECONDS = 86_400;

const PRICES: Input<'prices'>[] = [
  { id: 'price_monthly', unit_amount_decimal: '1200', currency_options: { eur: { unit_amount_decimal: '1100' } } },
  { id: 'price_yearly', unit_amount_decimal: '12000', recurring: { interval: 'year' } },
  { id: 'price_box', product: 'prod_box', unit_amount_decimal: '4500', recurring: { interval_count: 3 } },
  { id: 'price_rental', product: 'prod_rental', unit_amount_decimal: '900', recurring: { interval: 'week' } },
  { id: 'price_yen', currency: 'jpy', unit_amount_decimal: '1800' },
  { id: 'price_repairs', product: 'prod_repairs', unit_amount_decimal: '500', recurring: { usage_type: 'metered' } },
  {
    id: 'price_club',
    tiers_mode: 'graduated',
    tiers: [
      { up_to: 5, unit_amount_decimal: '1000' },
      { up_to: null, unit_amount_decimal: '800' },
    ],
  },
];

const COUPONS: Input<'coupons'>[] = [
  { id: 'FRIENDS', percent_off: 25 },
  { id: 'WELCOME', amount_off: 500, currency: 'usd', duration: 'once' },
  { id: 'SEASON', amount_off: 200, currency: 'usd', duration: 'repeating' },
];

/** Someone joins each day, on the next of these. They are charged `pays` every so many days. */
const PLANS: (Partial<Input<'subscriptions'>> & { pays: number; every: number; country?: string })[] = [
  { pays: 1200, every: 30 },
  { pays: 12000, every: 365, items: [{ price: 'price_yearly' }] },
  { pays: 900, every: 30, discounts: [{ coupon: 'FRIENDS' }] },
  { pays: 1100, every: 30, currency: 'eur', country: 'DE' },
  { pays: 9000, every: 91, items: [{ price: 'price_box', quantity: 2 }] },
  { pays: 1200, every: 30, items: [{ price: 'price_monthly' }, { price: 'price_repairs' }] },
  { pays: 7400, every: 30, items: [{ price: 'price_club', quantity: 8 }] },
  { pays: 1800, every: 30, currency: 'jpy', country: 'JP', items: [{ price: 'price_yen' }] },
  { pays: 900, every: 7, items: [{ price: 'price_rental' }] },
  { pays: 1000, every: 30, discounts: [{ coupon: 'SEASON' }] },
  { pays: 1200, every: 30 },
];

const CANCELS_AFTER_DAYS = 20;

function member(number: number) {
  const { pays, every, country = 'US', ...terms } = PLANS[number % PLANS.length] as (typeof PLANS)[number];
  const hasLeft = number % 7 === 3 && number < DAYS - CANCELS_AFTER_DAYS;
  const isTrying = number >= DAYS - 6;
  const status = hasLeft ? 'canceled' : isTrying ? 'trialing' : number % 23 === 5 ? 'past_due' : 'active';
  return { number, id: String(number).padStart(4, '0'), pays, every, country, terms, status } as const;
}

const MEMBERS = Array.from({ length: DAYS }, (_, number) => member(number));

function joining(
  { id, number, country, terms, status }: (typeof MEMBERS)[number],
  created: number,
): Seeded<typeof SHAPES> {
  const end = created + 183 * DAY_SECONDS;
  const subscription = {
    id: `sub_${id}`,
    created,
    customer: `cus_${id}`,
    items: [{ price: 'price_monthly' }],
    ...terms,
    discounts: terms.discounts?.map(({ coupon }) => ({ coupon, end: coupon === 'SEASON' ? end : null })),
    status,
    ended_at: status === 'canceled' ? created + CANCELS_AFTER_DAYS * DAY_SECONDS : null,
    cancel_at_period_end: status === 'active' && number % 19 === 0,
  };
  const customer = { id: `cus_${id}`, created, name: `Member ${id}`, email: `member${id}@example.com`, country };
  return { customers: [customer], subscriptions: [subscription] };
}

export const SEED: Seed<typeof SHAPES> = {
  timeZone: DEMO.timeZone,
  daysOfHistory: DAYS,
  day(day, offset) {
    const today = offset + DAYS;
    // In the evening, when it is already tomorrow in UTC.
    const created = hoursOf(day)(19).getTime() / 1000;
    const charges = MEMBERS.filter(({ number, every, status }) => {
      const age = today - number;
      return (
        age >= 0 && age % every === 0 && status !== 'trialing' && (status !== 'canceled' || age < CANCELS_AFTER_DAYS)
      );
    }).map(({ id, number, pays, terms, status }) => ({
      id: `ch_${id}_${today}`,
      created,
      customer: `cus_${id}`,
      amount: pays,
      currency: terms.currency,
      status: status === 'past_due' && today > number ? ('failed' as const) : ('succeeded' as const),
    }));
    const leaver = MEMBERS[today - CANCELS_AFTER_DAYS];
    const refunds =
      leaver?.status === 'canceled'
        ? [{ id: `re_${leaver.id}`, created, charge: `ch_${leaver.id}_${leaver.number}`, amount: leaver.pays / 2 }]
        : [];
    const dated = <T>(rows: T[]) => (today === 0 ? rows.map((row) => ({ ...row, created })) : []);
    const joiner = MEMBERS[today];
    return {
      prices: dated(PRICES),
      coupons: dated(COUPONS),
      ...(joiner && joining(joiner, created)),
      charges,
      refunds,
    };
  },
};
