import { z } from 'zod';
import { around, DEMO, hoursOf, toCents } from '../sources/demo.js';
import type { Seed } from '../sources/records.js';

export const SHAPES = {
  metrics: z.strictObject({ id: z.string(), name: z.string(), integration: z.string().default('Klaviyo') }),
  /** Each stands for `count` events by `unique` people, who are in no other row of that day. */
  events: z.strictObject({
    id: z.string(),
    metric_id: z.string(),
    datetime: z.iso.datetime(),
    count: z.int().min(1).default(1),
    unique: z.int().min(1).default(1),
    sum_value: z.number().default(0),
    $attributed_channel: z.string().default(''),
    $value_currency: z.string().default(DEMO.currency),
  }),
};

const METRICS = [
  // A name is not unique: an earlier mail service left this one behind.
  { id: 'Mc0pen', name: 'Opened Email', integration: 'Mailchimp' },
  { id: 'Rcv3Em', name: 'Received Email' },
  { id: 'Opn4Em', name: 'Opened Email' },
  { id: 'Clk5Em', name: 'Clicked Email' },
  { id: 'Bnc6Em', name: 'Bounced Email' },
  { id: 'Uns7Em', name: 'Unsubscribed from Email Marketing' },
  { id: 'Plc8Or', name: 'Placed Order', integration: 'Shopify' },
];

/** Events for each email that is received, and what each is worth. */
const FUNNEL: [metric: string, rate: number, channel?: string, value?: number][] = [
  ['Rcv3Em', 1],
  ['Opn4Em', 0.45],
  ['Clk5Em', 0.04],
  ['Bnc6Em', 0.005],
  ['Uns7Em', 0.002],
  ['Plc8Or', 0.002, '$email_channel', 134.5],
];

export const SEED: Seed<typeof SHAPES> = {
  ...DEMO,
  day(day, offset) {
    const datetime = hoursOf(day)(18).toISOString();
    // Flows send every day, and the newsletter once a week.
    const sent = around(offset % 7 === -3 || offset % 7 === 4 ? 4200 : 450, 'sent', offset);
    const funnel: typeof FUNNEL = [...FUNNEL, ['Plc8Or', 18 / sent, '', 141.25], ['Mc0pen', 3 / sent]];
    const events = funnel.map(([metric_id, rate, $attributed_channel = '', value = 0]) => {
      const count = rate === 1 ? sent : around(sent * rate, metric_id, offset);
      const [id, unique, sum_value] = [
        `${day}-${metric_id}${$attributed_channel}`,
        Math.ceil(count * 0.8),
        toCents(count * value),
      ];
      return { id, metric_id, datetime, count, unique, sum_value, $attributed_channel };
    });
    return { metrics: offset === -DEMO.daysOfHistory ? METRICS : [], events: events.filter(({ count }) => count > 0) };
  },
};
