import { z } from 'zod';

const money = z.string().regex(/^\d+(\.\d{1,3})?$/);
const instant = z.iso.datetime({ offset: true }).transform((text) => new Date(text).toISOString());
const optional = <T extends z.ZodType>(shape: T) => shape.nullable().default(null);

const line = z.strictObject({
  title: z.string(),
  quantity: z.int().min(1).default(1),
  returned: z.int().min(0).default(0),
  /** For one, after discounts. */
  price: money,
  unitCost: optional(money),
  giftCard: z.boolean().optional(),
});

const refund = z.strictObject({
  processedAt: instant,
  transactions: z.array(
    z.strictObject({ amount: money, status: z.enum(['SUCCESS', 'PENDING', 'FAILURE']).default('SUCCESS') }),
  ),
});

/** What a store holds, in the form in which a tester reads and changes it. */
export const SHAPES = {
  orders: z.strictObject({
    id: z.string().regex(/^\d+$/),
    processedAt: instant,
    updatedAt: instant,
    cancelledAt: optional(instant),
    test: z.boolean().default(false),
    /** The store's own, unless it was another when the order was placed. */
    currency: z.string().length(3).optional(),
    total: money,
    /** Before refunds. By default, the total. */
    received: money.optional(),
    /** Both are after returns. */
    currentTotal: money.optional(),
    tax: money.default('0.00'),
    financialStatus: z.string().nullable().default('PAID'),
    fulfillmentStatus: z.string().default('FULFILLED'),
    country: optional(z.string().length(2)),
    lines: z.array(line).default([]),
    refunds: z.array(refund).default([]),
  }),
  customers: z.strictObject({
    id: z.string().regex(/^\d+$/),
    createdAt: instant,
    updatedAt: instant,
    firstName: optional(z.string()),
    lastName: optional(z.string()),
    email: optional(z.string()),
    country: optional(z.string().length(2)),
    orders: z.int().min(0).default(0),
    spent: money.default('0.00'),
  }),
  products: z.strictObject({
    id: z.string().regex(/^\d+$/),
    updatedAt: instant,
    title: z.string(),
    status: z.enum(['ACTIVE', 'ARCHIVED', 'DRAFT', 'UNLISTED']).default('ACTIVE'),
    type: z.string().default(''),
    vendor: z.string().default(''),
    prices: z.array(money).min(1),
    inventory: optional(z.int()),
  }),
  sessions: z.strictObject({
    id: z.string(),
    day: z.iso.date(),
    referrer_source: z.string(),
    session_country: z.string(),
    sessions: z.int().min(0),
    online_store_visitors: z.int().min(0),
    sessions_that_completed_checkout: z.int().min(0),
  }),
};

export type Row<Name extends keyof typeof SHAPES> = z.output<(typeof SHAPES)[Name]>;

export const storeSettings = z.strictObject({
  timeZone: z.string().refine((zone) => Intl.supportedValuesOf('timeZone').includes(zone)),
  scopes: z.array(z.string()),
  /** Unapproved, personal fields come back null beside errors. On a plan without them, the whole query is refused. */
  personalData: z.enum(['approved', 'unapproved', 'not_on_plan']),
  /** Points that come back each second. The bucket holds twenty seconds' worth. */
  restoreRate: z.number().positive(),
  mostCost: z.int().min(1),
  mostPerPage: z.int().min(1).max(250),
  /** How many of the next pages come back empty though there is more. It counts down. */
  emptyPages: z.int().min(0),
  /** False once the app has uninstalled itself. The token `sandbox` works regardless. */
  installed: z.boolean(),
});
export type StoreSettings = z.infer<typeof storeSettings>;
