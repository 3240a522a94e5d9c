import { z } from 'zod';
import { ATTRIBUTION_WINDOWS, BREAKDOWNS } from '../../../providers/research.js';
import { questionOf } from '../../../services/reporting/period/question.js';
import { reportForPage } from '../../../services/reporting/period/recent.js';
import { accountId, after, day, entityId } from '../../inputs.js';
import { figures, nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

/** Of JSON in a result. Nested figures are spelt out again in the Markdown copy, so a comparison has less room. */
const BYTES = { plain: 25_000, compared: 19_000 };
/** How many times the usual room a `limit` may take, to stay under the largest result. */
const ROOM_WITH_LIMIT = 6;

const ids = z.array(entityId).min(1).max(200);
const rate = z.number().nullable();
const results = z.object({ spend: z.number(), results: rate, costPerResult: rate });
const measures = z.object({
  ...results.shape,
  ...figures.shape,
  ctr: rate,
  cpc: rate,
  cpm: rate,
  reach: z.number().optional(),
  frequency: z.number().optional(),
});
const line = z
  .object({
    onlyIn: z.enum(['period', 'comparison']),
    resultType: z.string(),
    ...measures.shape,
    previous: measures,
    changePercent: z.record(z.string(), z.number()),
  })
  .partial();
const texts = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, z.string()])) as Record<Name, z.ZodString>;

export const performancePeriod = defineTool({
  name: 'performance_period',
  area: 'reporting',
  core: true,
  access: READ,
  narrows: true,
  openWorld: true,
  description:
    "Read one account's figures live from Meta or Google Ads for exact dates, 400 days at most: spend, results, " +
    "revenue, ROAS, CPA, CTR (%), CPC, CPM, and on Meta reach and frequency. Results follow each campaign's " +
    'objective. compareSince and compareUntil add the change from a second range. Rows come by spend, archived ' +
    "ones included; totals are the platform's own, whatever the page.",
  input: z.strictObject({
    accountId,
    level: z.enum(['account', 'campaign', 'adset', 'ad']).describe('adset is an ad group or asset group on Google'),
    since: day.describe("In the account's time zone"),
    until: day.describe('Included'),
    compareSince: day.optional(),
    compareUntil: day.optional(),
    campaignIds: ids.optional(),
    entityIds: ids.optional().describe('Of this level, or of one above it'),
    breakdown: z.enum(BREAKDOWNS).optional(),
    attributionWindows: z
      .array(z.enum(ATTRIBUTION_WINDOWS))
      .min(1)
      .max(5)
      .optional()
      .describe('Meta: count conversions within these, with one click window at most'),
    after: after.optional(),
    limit: z.int().min(1).max(500).optional().describe('Most rows on this page'),
  }),
  output: z.object({
    ...texts(
      'accountId',
      'accountName',
      'platform',
      'currency',
      'timeZone',
      'today',
      'readAt',
      'level',
      'since',
      'until',
    ),
    ...z.object(texts('compareSince', 'compareUntil', 'breakdown')).partial().shape,
    attribution: z.string(),
    countedAs: z.object(texts('purchases', 'leads')).partial().optional(),
    totals: line.nullable(),
    resultsByType: z.array(
      z.object({ resultType: z.string(), ...results.partial().shape, previous: results.optional() }),
    ),
    archivedOrDeleted: z.object({ level: z.string(), count: z.number(), spend: z.number() }).optional(),
    notInRows: figures.partial().optional(),
    disagreements: z
      .array(
        z.object({ ...texts('campaignId', 'name', 'resultType'), ownResults: z.number(), resultsBeneath: z.number() }),
      )
      .optional(),
    idsWithoutRows: z.array(z.string()).optional(),
    notes: z.array(z.string()),
    rowCount: z.number(),
    rows: z.array(
      z
        .object({
          ...texts('id', 'name', 'status', 'campaignId', 'adGroupId', 'segment'),
          ...line.shape,
          note: z.string(),
        })
        .partial(),
    ),
    nextCursor,
  }),
  async run(input, call) {
    const { deps } = call;
    const account = (await call.reach()).require(input.accountId);
    const question = await questionOf(deps, account, {
      ...input,
      level: input.level === 'adset' ? 'ad_group' : input.level,
    });
    const { summary, pairs, show } = await reportForPage(deps, account, question, input.after === undefined);
    const { after, limit } = input;
    const room = BYTES[question.compared ? 'compared' : 'plain'] * (limit ? ROOM_WITH_LIMIT : 1);
    const end = limit ? Number(after ?? 0) + limit : pairs.length;
    const page = pageOf(
      pairs.slice(0, end),
      { after, bytes: room - 2 * Buffer.byteLength(JSON.stringify(summary)) },
      show,
    );
    const removed = summary.archivedOrDeleted;
    return {
      ...summary,
      level: input.level,
      archivedOrDeleted: removed?.level === 'ad_group' ? { ...removed, level: 'adset' } : removed,
      rows: page.items,
      nextCursor: page.nextCursor ?? (end < pairs.length ? String(end) : null),
    };
  },
});
