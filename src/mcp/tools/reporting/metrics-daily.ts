import { z } from 'zod';
import { BREAKDOWNS } from '../../../domain/sources/series.js';
import { dailyMetrics } from '../../../services/sources/metrics-daily.js';
import { after, text } from '../../inputs.js';
import { nextCursor, period } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';
import { askedPeriod, describedSource, sourcesFor, sourceTag } from './source-shapes.js';

/** "Traffic source" and "netProfit" mean what they say. */
const asName = (given: string) =>
  given
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[\s-]+/g, '_')
    .toLowerCase();

const breakdown = z
  .string()
  .overwrite((given) => asName(given).replace(/^source$/, 'traffic_source'))
  .pipe(z.enum(BREAKDOWNS))
  .describe(BREAKDOWNS.join(', '));

export const metricsDaily = defineTool({
  name: 'metrics_daily',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    'Daily series from stores, email, billing and analytics: sessions, conversion rate, sales, emails opened, net profit, ' +
    'CPA, ROAS and more. Without metrics it returns all, which shows the names. values has one a day from `from`; ' +
    'null is not zero. Sources and currencies stay apart. At most 366 days, or 93 with a breakdown.',
  input: z.strictObject({
    ...askedPeriod,
    breakdown: breakdown.optional(),
    metrics: z.array(text(100).overwrite(asName)).max(50).optional(),
    top: z.int().min(1).max(100).default(10).describe('Segments of a breakdown'),
    after: after.optional(),
  }),
  output: z.object({
    note: z.string().optional(),
    metricsNotFound: z.array(z.string()).optional(),
    seriesCount: z.number(),
    sources: z.array(
      describedSource.extend({
        metrics: z.array(z.string()),
        breakdowns: z.array(z.string()),
        netProfitLeavesOut: z.array(z.string()).optional(),
      }),
    ),
    series: z.array(
      z.object({
        ...sourceTag,
        side: z.string(),
        metric: z.string(),
        segment: z.string().optional(),
        unit: z.string(),
        currency: z.string().nullable(),
        total: z
          .number()
          .nullable()
          .describe('Over the days that were measured. Null for people and balances, whose days cannot be added'),
        dailyAverage: z.number().optional(),
        from: z.string(),
        values: z.array(z.number().nullable()),
        gaps: z.array(period).optional(),
      }),
    ),
    nextCursor,
  }),
  async run(input, call) {
    const question = { ...input, metrics: input.metrics?.length ? input.metrics : undefined };
    const readable = await sourcesFor(call, input);
    const found = await dailyMetrics(call.deps, call.principal.workspace.id, readable, await call.reach(), question);
    const { items, nextCursor } = pageOf([...found.sources, ...found.series], input, (item) =>
      'describe' in item ? item.describe() : item,
    );
    const { metricsNotFound } = found;
    const notes = [
      readable.length === 0 &&
        'No store, email, billing or analytics source is within reach. Connect one with integrations_connect.',
      metricsNotFound.length > 0 &&
        `Some metrics were not measured in this period${input.breakdown ? ' and breakdown' : ''}. Each source lists those that were.`,
    ];
    return {
      note: notes.find((note) => note !== false),
      metricsNotFound: metricsNotFound.length > 0 ? metricsNotFound : undefined,
      seriesCount: found.series.length,
      sources: items.filter((item) => 'connectionId' in item),
      series: items.filter((item) => 'values' in item),
      nextCursor,
    };
  },
});
