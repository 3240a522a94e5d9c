import type Stripe from 'stripe';
import { z } from 'zod';
import type { Records } from '../sources/records.js';

/** Rows keep Stripe's own field names. `satisfies` holds them to the types of its client. */

const id = z.string().min(1);
const time = z.int();
const orNull = <T extends z.ZodType>(shape: T) => shape.nullable().default(null);
const currency = z.string().length(3).default('usd');
const decimal = orNull(z.string().regex(/^\d+(\.\d{1,12})?$/));

const discount = z.strictObject({ coupon: id, end: orNull(time) });
export type DiscountRow = z.infer<typeof discount>;
const discounts = z.array(discount).default([]);

const tier = z.strictObject({ up_to: orNull(z.int()), unit_amount_decimal: decimal, flat_amount_decimal: decimal });
const amounts = z.strictObject({ unit_amount_decimal: decimal, tiers: z.array(tier).optional() });
export type AmountsRow = z.infer<typeof amounts>;

const recurring = z.strictObject({
  interval: z.enum(['day', 'week', 'month', 'year']).default('month'),
  interval_count: z.int().min(1).default(1),
  usage_type: z.enum(['licensed', 'metered']).default('licensed'),
  meter: orNull(id),
  trial_period_days: orNull(z.int()),
}) satisfies z.ZodType<Stripe.Price.Recurring>;

export const SHAPES = {
  customers: z.strictObject({
    id,
    created: time,
    name: orNull(z.string()),
    email: orNull(z.string()),
    country: orNull(z.string()),
    discount: orNull(discount),
    deleted: z.boolean().default(false),
  }),
  prices: amounts.extend({
    id,
    created: time,
    currency,
    product: id.default('prod_membership'),
    recurring: recurring.prefault({}),
    tiers_mode: orNull(z.enum(['graduated', 'volume'])),
    transform_quantity: orNull(z.strictObject({ divide_by: z.int().min(1), round: z.enum(['up', 'down']) })),
    currency_options: z.record(z.string(), amounts).default({}),
  }),
  coupons: z.strictObject({
    id,
    created: time,
    duration: z.enum(['forever', 'once', 'repeating']).default('forever'),
    percent_off: orNull(z.number()),
    amount_off: orNull(z.int()),
    currency: orNull(z.string()),
    currency_options: z.record(z.string(), z.strictObject({ amount_off: z.int() })).default({}),
    applies_to: z.strictObject({ products: z.array(id) }).optional(),
    deleted: z.boolean().default(false),
  }),
  subscriptions: z.strictObject({
    id,
    created: time,
    customer: id,
    currency,
    status: z
      .enum(['active', 'trialing', 'past_due', 'unpaid', 'paused', 'canceled', 'incomplete', 'incomplete_expired'])
      .default('active'),
    items: z.array(z.strictObject({ price: id, quantity: z.int().min(0).default(1), discounts })).min(1),
    discounts,
    cancel_at_period_end: z.boolean().default(false),
    cancel_at: orNull(time),
    ended_at: orNull(time),
    pause_collection: orNull(
      z.strictObject({ behavior: z.enum(['keep_as_draft', 'mark_uncollectible', 'void']), resumes_at: orNull(time) }),
    ),
  }),
  charges: z.strictObject({
    id,
    created: time,
    customer: orNull(id),
    currency,
    amount: z.int(),
    captured: z.boolean().default(true),
    /** By default, all of it. */
    amount_captured: z.int().optional(),
    status: z.enum(['succeeded', 'pending', 'failed']).default('succeeded'),
  }) satisfies z.ZodType<Partial<Stripe.Charge>>,
  refunds: z.strictObject({
    id,
    created: time,
    charge: id,
    amount: z.int(),
    status: z.enum(['pending', 'requires_action', 'succeeded', 'failed', 'canceled']).default('succeeded'),
    destination_details: z
      .strictObject({ type: z.literal('card'), card: z.strictObject({ type: z.enum(['refund', 'reversal']) }) })
      .optional(),
  }) satisfies z.ZodType<Partial<Stripe.Refund>>,
  events: z.strictObject({ id, created: time, type: z.string(), data: z.object({ object: z.unknown() }) }),
};

export type StripeRecords = Records<typeof SHAPES>;
export type Row<Name extends keyof typeof SHAPES> = z.output<(typeof SHAPES)[Name]>;
