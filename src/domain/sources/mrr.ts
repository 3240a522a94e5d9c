import { unique } from '../collections.js';
import { type Micros, sum } from '../money.js';
import type { Subscription, UnpricedReason } from './billing.js';

/** Units of 10^-15 of a major unit. A price can have twelve decimals of a minor unit, which a large quantity makes count. */
export type Exact = bigint;
export const EXACT_PLACES = 15;
const EXACT_PER_MICRO = 10n ** 9n;

export interface Tier {
  /** Null for the last. */
  upTo: number | null;
  unit: Exact;
  flat: Exact;
}

export interface Pricing {
  /** `volume` prices every unit at the tier that the quantity reaches, and `graduated` each at its own. A plain price has one tier. */
  mode: 'volume' | 'graduated';
  tiers: Tier[];
  /** Units are sold in packs of this size. */
  pack: { size: number; round: 'up' | 'down' } | null;
}

/** One that recurs. A discount for a single invoice has no place in MRR. */
export interface Discount {
  off: { percent: number } | { amount: Exact };
  until: Date | null;
  /** Null for every product. */
  products: string[] | null;
}

export interface Item {
  product: string;
  interval: 'day' | 'week' | 'month' | 'year';
  intervalCount: number;
  quantity: number;
  pricing: Pricing | UnpricedReason;
  discounts: Discount[];
}

const IN_A_YEAR = { day: 365, week: 52, month: 12, year: 1 };
const CADENCES = { day: 'daily', week: 'weekly', month: 'monthly', year: 'yearly' };

const invoicesAYear = ({ interval, intervalCount }: Item) => IN_A_YEAR[interval] / intervalCount;
const monthly = (perInvoice: Exact, { interval, intervalCount }: Item): Exact =>
  (perInvoice * BigInt(IN_A_YEAR[interval])) / BigInt(12 * intervalCount);

function cadenceOf({ interval, intervalCount }: Item): string {
  if (interval === 'month' && intervalCount === 12) return 'yearly';
  return intervalCount === 1 ? CADENCES[interval] : `every ${intervalCount} ${interval}s`;
}

function priceOf({ mode, tiers, pack }: Pricing, given: number): Exact {
  const quantity = pack ? Math[pack.round === 'up' ? 'ceil' : 'floor'](given / pack.size) : given;
  // The first tier's flat amount is due even for a quantity of zero.
  const reached = tiers.filter((_, index) => index === 0 || quantity > (tiers[index - 1]?.upTo ?? Infinity));
  if (mode === 'volume') return sum(reached.slice(-1).map(({ unit, flat }) => flat + unit * BigInt(quantity)));
  return sum(
    reached.map(
      ({ upTo, unit, flat }, index) =>
        flat + unit * BigInt(Math.min(quantity, upTo ?? quantity) - (tiers[index - 1]?.upTo ?? 0)),
    ),
  );
}

interface Line {
  item: Item;
  monthly: Exact;
}

/** A fixed amount comes off each invoice, so as often as the most frequent line is billed, and never takes it below zero. */
function discounted(lines: Line[], { off, products }: Discount): Line[] {
  const eligible = lines.filter(({ item }) => products?.includes(item.product) ?? true);
  const total = sum(eligible.map((line) => line.monthly));
  const [fastest] = eligible.toSorted((a, b) => invoicesAYear(b.item) - invoicesAYear(a.item));
  if (!fastest || total === 0n) return lines;
  const taken =
    'percent' in off ? (total * BigInt(Math.round(off.percent * 1e4))) / 1_000_000n : monthly(off.amount, fastest.item);
  const left = total > taken ? total - taken : 0n;
  return lines.map((line) => (eligible.includes(line) ? { ...line, monthly: (line.monthly * left) / total } : line));
}

/** An item's own discounts come first, then the subscription's, each on what the one before has left. */
function mrrAt(items: Item[], discounts: Discount[], at: Date): Micros {
  const apply = (lines: Line[], all: Discount[]) =>
    all.filter(({ until }) => !until || until > at).reduce(discounted, lines);
  const lines = items.flatMap((item) =>
    typeof item.pricing === 'string'
      ? []
      : apply([{ item, monthly: monthly(priceOf(item.pricing, item.quantity), item) }], item.discounts),
  );
  return (sum(apply(lines, discounts).map((line) => line.monthly)) + EXACT_PER_MICRO / 2n) / EXACT_PER_MICRO;
}

export function recurringRevenue(
  items: Item[],
  discounts: Discount[],
  now: Date,
): Pick<Subscription, 'mrr' | 'laterMrr' | 'cadence' | 'unpriced'> {
  const ends = [...discounts, ...items.flatMap((item) => item.discounts)].flatMap(({ until }) =>
    until && until > now ? until.getTime() : [],
  );
  const [cadence = 'mixed', another] = unique(items.map(cadenceOf));
  return {
    mrr: mrrAt(items, discounts, now),
    laterMrr: unique(ends)
      .sort((a, b) => a - b)
      .map((end) => ({ from: new Date(end), mrr: String(mrrAt(items, discounts, new Date(end))) })),
    cadence: another ? 'mixed' : cadence,
    unpriced: items.flatMap(({ pricing }) => (typeof pricing === 'string' ? pricing : [])),
  };
}
