import { z } from 'zod';
import { around, DEMO, toCents } from '../sources/demo.js';
import type { Seed } from '../sources/records.js';

const figure = z.number().default(0);
const dated = { id: z.string(), date: z.iso.date() };

export const SHAPES = {
  properties: z.strictObject({
    id: z.string().regex(/^\d+$/),
    displayName: z.string(),
    timeZone: z.string().default(DEMO.timeZone),
    currencyCode: z.string().default(DEMO.currency),
    subjectToThresholding: z.boolean().default(false),
  }),
  /** Fields are named as the API names its dimensions and metrics. Every property reports the same rows. */
  traffic: z.strictObject({
    ...dated,
    countryId: z.string().default('US'),
    sessionSourceMedium: z.string().default('(direct) / (none)'),
    sessions: figure,
    totalUsers: figure,
    keyEvents: figure,
    transactions: figure,
    purchaseRevenue: figure,
  }),
  items: z.strictObject({
    ...dated,
    itemName: z.string(),
    itemsViewed: figure,
    itemsPurchased: figure,
    itemRevenue: figure,
  }),
};

/** Sessions on a usual day, and how many of them buy. */
const CHANNELS: [string, number, number][] = [
  ['facebook / paid_social', 330, 0.02],
  ['google / cpc', 190, 0.03],
  ['google / organic', 170, 0.015],
  ['(direct) / (none)', 120, 0.03],
  ['klaviyo / email', 40, 0.05],
];
const COUNTRIES = { US: 0.85, CA: 0.1, GB: 0.05 };
const PRODUCTS: [string, price: number][] = [
  ['Trail running shoes', 129],
  ['Rain shell', 179],
  ['Merino base layer', 69],
  ['Day pack 22 L', 89],
  ['Insulated bottle', 34],
  ['Wool socks', 19],
  ['Head torch', 49],
  ['Camp stove', 79],
];

export const SEED: Seed<typeof SHAPES> = {
  ...DEMO,
  day(date, offset) {
    const traffic = CHANNELS.flatMap(([sessionSourceMedium, usual, rate]) =>
      Object.entries(COUNTRIES).map(([countryId, share]) => {
        const key = `${sessionSourceMedium} ${countryId}`;
        const sessions = around(usual * share, key, offset);
        const transactions = around(sessions * rate, `${key} buys`, offset);
        const [totalUsers, purchaseRevenue] = [Math.ceil(sessions * 0.8), toCents(transactions * 134.9)];
        const keyEvents = transactions + Math.floor(sessions / 50);
        return {
          id: `${date} ${key}`,
          date,
          countryId,
          sessionSourceMedium,
          sessions,
          totalUsers,
          keyEvents,
          transactions,
          purchaseRevenue,
        };
      }),
    );
    const items = PRODUCTS.map(([itemName, price]) => {
      const [itemsPurchased, itemsViewed] = [around(4, itemName, offset), around(100, `${itemName} views`, offset)];
      return {
        id: `${date} ${itemName}`,
        date,
        itemName,
        itemsViewed,
        itemsPurchased,
        itemRevenue: itemsPurchased * price,
      };
    });
    return {
      properties: offset === -DEMO.daysOfHistory ? [{ id: '400000001', displayName: DEMO.name }] : [],
      traffic,
      items,
    };
  },
};
