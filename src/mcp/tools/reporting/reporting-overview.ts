import { z } from 'zod';
import { REPORTED_FIELDS } from '../../../services/reporting/entity-report.js';
import { overview } from '../../../services/reporting/overview.js';
import { accountIds, after, day, entityId, text } from '../../inputs.js';
import { fieldsNamed, figures, nextCursor, period } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

/** More rows than ever fit in a page's bytes. */
const ROWS_TO_FILL_A_PAGE = 200;

const reported = figures.extend({ actionCount: z.number(), costPerAction: z.number().nullable() }).partial().shape;
const week = period.extend({ complete: z.boolean(), ...figures.partial().shape });

export const reportingOverview = defineTool({
  name: 'reporting_overview',
  area: 'reporting',
  core: true,
  access: READ,
  narrows: true,
  description:
    'Report spend, attributed revenue and conversions for each account and its campaigns, from the last sync. ' +
    'Without dates: the 30 whole days before it. With entityIds: those campaigns, ad groups or ads, and a ' +
    "campaign's last 7 days against the 7 before. Totals cover every row, whatever the page. Store orders: store_revenue.",
  input: z.strictObject({
    from: day.optional().describe("With to: an exact period of at most 93 days, in each account's time zone"),
    to: day.optional(),
    accountIds: accountIds.optional(),
    entityIds: z.array(entityId).min(1).max(500).optional(),
    actionType: text(200)
      .optional()
      .describe("Also count this one of the platform's action types, such as omni_add_to_cart"),
    after: after.optional(),
    limit: z.int().min(1).max(500).optional().describe('Rows on this page. By default, as many as fit in 40 KB'),
  }),
  output: z.object({
    totals: z.array(z.object({ currency: z.string(), accountCount: z.number(), ...figures.shape })),
    accountCount: z.number(),
    entityCount: z.number(),
    accounts: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        platform: z.string(),
        currency: z.string(),
        timeZone: z.string(),
        ...period.shape,
        syncedAt: z.string().nullable(),
        ...reported,
        events: z.array(
          z.object({
            event: z.string(),
            actionType: z.string(),
            count: z.number(),
            value: z.number(),
            costPer: z.number().nullable(),
          }),
        ),
        attribution: z.string(),
        gaps: z.array(period),
        notes: z.array(z.string()),
      }),
    ),
    entities: z.array(
      z.object({
        accountId: z.string(),
        type: z.string(),
        id: z.string(),
        ...fieldsNamed(REPORTED_FIELDS),
        effectiveStatus: z.string(),
        ...reported,
        last7Days: week.optional(),
        previous7Days: week.optional(),
        changePercent: z.record(z.string(), z.number().nullable()).optional(),
        note: z.string().optional(),
      }),
    ),
    entityIdsNotFound: z.array(z.string()).optional(),
    nextCursor,
  }),
  async run(input, call) {
    const { limit } = input;
    const start = Number(input.after ?? 0);
    const { accounts, entities, ...whole } = await overview(
      call.deps,
      (await call.reach()).narrowedTo(input.accountIds).accounts,
      input,
      { start, end: start + (limit ?? ROWS_TO_FILL_A_PAGE) },
    );
    const { items } = pageOf([...accounts, ...entities], { limit }, (item) =>
      'describe' in item ? item.describe() : item,
    );
    const end = start + items.length;
    return {
      ...whole,
      accounts: items.filter((item) => 'timeZone' in item),
      entities: items.filter((item) => 'accountId' in item),
      nextCursor: end < whole.accountCount + whole.entityCount ? String(end) : null,
    };
  },
});
