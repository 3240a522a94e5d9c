import type { z } from 'zod';
import { addDays, type Day, startOfDay } from '../../domain/days.js';
import { DAY, HOUR, later } from '../../domain/time.js';
import { noise, numberFrom } from '../meta/noise.js';
import { around, DEMO } from '../sources/demo.js';
import type { Seed } from '../sources/records.js';
import type { SHAPES } from './shapes.js';

export interface Demo {
  name: string;
  timeZone: string;
  currency: string;
  ordersADay: number;
  countries: Record<string, string>;
  /** Whether its app may read orders of any age, and its products have costs. */
  isComplete: boolean;
}

export const DEMO_STORES: Record<string, Demo> = {
  sandbox: {
    ...DEMO,
    ordersADay: 20,
    countries: { US: 'United States', CA: 'Canada', GB: 'United Kingdom' },
    isComplete: true,
  },
  'sandbox-eu': {
    name: 'Demo store EU',
    timeZone: 'Europe/Berlin',
    currency: 'EUR',
    ordersADay: 4,
    countries: { DE: 'Germany', FR: 'France' },
    isComplete: false,
  },
};

/** Title, type, price and cost in cents. */
const CATALOGUE = [
  ['Trail running shoes', 'Footwear', 12_900, 5200],
  ['Rain shell', 'Jackets', 17_900, 6900],
  ['Merino base layer', 'Tops', 6900, 2400],
  ['Day pack 22 L', 'Bags', 8900, 3100],
  ['Insulated bottle', 'Accessories', 3400, 900],
  ['Wool socks', 'Accessories', 1900, 500],
  ['Head torch', 'Accessories', 4900, 1700],
  ['Camp stove', 'Cooking', 7900, 3300],
] as const;

const REFERRERS = { social: 5, search: 4, direct: 3, email: 1 };
const REFUND_AFTER_DAYS = 5;

type OrderInput = z.input<typeof SHAPES.orders>;

const decimal = (cents: number) => (cents / 100).toFixed(2);
const pick = <T>(items: readonly T[], share: number) => items[Math.floor(share * items.length)] as T;

/** One order in twelve has its first line refunded five days later, if that is before `asOf`. */
export function seededOrder(demo: Demo, id: number, placedAt: Date, asOf: Date): OrderInput {
  const draw = (index: number) => noise(id, demo.ordersADay, index);
  const refundedAt = later(placedAt, REFUND_AFTER_DAYS * DAY);
  const [test, isCancelled, isRefunded] = [draw(0) < 0.01, draw(0) > 0.98, draw(1) < 1 / 12 && refundedAt < asOf];
  const lines = Array.from({ length: draw(2) < 0.6 ? 1 : draw(2) < 0.9 ? 2 : 3 }, (_, index) => {
    const [title, , price, cost] = pick(CATALOGUE, draw(10 + index));
    const quantity = draw(20 + index) < 0.85 ? 1 : 2;
    const cents = draw(3) < 0.25 ? price * 0.9 : price;
    return { title, quantity, cents, cost, returned: isCancelled || (isRefunded && index === 0) ? quantity : 0 };
  });
  const goods = lines.reduce((total, { cents, quantity }) => total + cents * quantity, 0);
  const kept = lines.reduce((total, { cents, quantity, returned }) => total + cents * (quantity - returned), 0);
  const withTax = (cents: number) => Math.round(cents * 1.08);
  const shipping = goods < 7500 ? 695 : 0;
  const [total, left] = [withTax(goods) + shipping, isCancelled ? 0 : withTax(kept) + shipping];
  const processedAt = placedAt.toISOString();
  return {
    id: String(id),
    processedAt,
    updatedAt: asOf.toISOString(),
    cancelledAt: isCancelled ? processedAt : null,
    test,
    total: decimal(total),
    currentTotal: decimal(left),
    tax: decimal(withTax(kept) - kept),
    financialStatus: left === 0 ? 'REFUNDED' : left < total ? 'PARTIALLY_REFUNDED' : 'PAID',
    fulfillmentStatus: isCancelled || later(placedAt, DAY) > asOf ? 'UNFULFILLED' : 'FULFILLED',
    country: pick(Object.keys(demo.countries), draw(4) ** 3),
    lines: lines.map(({ cents, cost, ...line }) => ({
      ...line,
      price: decimal(cents),
      unitCost: demo.isComplete ? decimal(cost) : null,
    })),
    refunds:
      left < total
        ? [
            {
              processedAt: isCancelled ? processedAt : refundedAt.toISOString(),
              transactions: [{ amount: decimal(total - left) }],
            },
          ]
        : [],
  };
}

/** Nobody is made up: a customer has a number for a name. */
export const seededCustomer = (demo: Demo, { id, processedAt, updatedAt, country, currentTotal }: OrderInput) => ({
  id,
  createdAt: processedAt,
  updatedAt,
  firstName: 'Customer',
  lastName: id,
  email: `customer${id}@${pick(['example.com', 'example.org', 'example.net'], noise(Number(id), demo.ordersADay, 5))}`,
  country,
  orders: 1,
  spent: currentTotal,
});

function sessionsOn(demo: Demo, day: Day, offset: number) {
  return Object.entries(REFERRERS).flatMap(([referrer_source, weight]) =>
    Object.values(demo.countries).map((session_country, rank) => {
      const what = `${demo.name} ${referrer_source} ${session_country}`;
      const sessions = around((demo.ordersADay * 2.5 * weight) / 3 ** rank, what, offset);
      const converted = Math.floor(sessions * 0.02 + noise(numberFrom(what), offset, 2));
      const counts = {
        sessions,
        online_store_visitors: Math.ceil(sessions * 0.85),
        sessions_that_completed_checkout: converted,
      };
      return { id: `${day} ${referrer_source} ${session_country}`, day, referrer_source, session_country, ...counts };
    }),
  );
}

/** Each midnight brings the day that has just ended, and what has since become of earlier orders. */
export const seedOf = (demo: Demo): Seed<typeof SHAPES> => ({
  timeZone: demo.timeZone,
  daysOfHistory: DEMO.daysOfHistory,
  day(day, offset) {
    const midnight = startOfDay(demo.timeZone, day);
    function placed(daysAgo: number): OrderInput[] {
      const then = offset - daysAgo;
      const count = then < -DEMO.daysOfHistory - 1 ? 0 : around(demo.ordersADay, demo.name, then);
      const start = startOfDay(demo.timeZone, addDays(day, -daysAgo));
      return Array.from({ length: count }, (_, index) =>
        seededOrder(
          demo,
          20_000 + then * 100 + index,
          later(start, Math.floor((23 * 60 * (index + 0.5)) / count) * (HOUR / 60)),
          midnight,
        ),
      );
    }
    const fresh = placed(1);
    const refunded = placed(REFUND_AFTER_DAYS + 1).filter(({ refunds }) => refunds?.length);
    const products = CATALOGUE.map(([title, type, price], index) => ({
      id: String(index + 1),
      updatedAt: midnight.toISOString(),
      title,
      type,
      vendor: index % 3 ? 'Demo outfitters' : 'Demo supply',
      prices: [decimal(price), decimal(index < 2 ? price + 2000 : price)],
      inventory: 40 + index * 17,
    }));
    return {
      orders: [...fresh, ...placed(2), ...refunded],
      customers: fresh.filter((_, index) => index % 5 === 0).map((order) => seededCustomer(demo, order)),
      products: offset === -DEMO.daysOfHistory ? products : [],
      sessions: sessionsOn(demo, addDays(day, -1), offset),
    };
  },
});
