import { z } from 'zod';
import { abridged } from '../../../domain/text.js';
import { reviewPacing } from '../../../services/reporting/pacing.js';
import { readableSources } from '../../../services/sources/readable.js';
import { isStore } from '../../../services/sources/revenue.js';
import { accountIds, after } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

/** More than a usual page: rows of numbers take little room in the Markdown copy. */
const PAGE_BYTES = 24_000;

const figure = z.number().nullable().optional();
const named = { accountId: z.string(), account: z.string() };

export const pacingReview = defineTool({
  name: 'pacing_review',
  area: 'reporting',
  core: true,
  access: READ,
  narrows: true,
  description:
    "Every client's month so far, most urgent first: spend, results, last 7 days against the 7 before, target, " +
    'projected month end, store revenue and data age; then what broke, and unread accounts.',
  input: z.strictObject({ accountIds: accountIds.optional(), after: after.optional() }),
  output: z.object({
    note: z.string().optional(),
    clientCount: z.number(),
    problemCount: z.number(),
    unreadCount: z.number(),
    totals: z.array(
      z.object({
        currency: z.string(),
        accountCount: z.number(),
        spend: figure,
        revenue: figure,
        projectedSpend: z.number(),
        monthlyBudgets: figure,
      }),
    ),
    unread: z.array(z.object({ ...named, inFigures: z.boolean(), reason: z.string() })),
    clients: z.array(
      z.object({
        client: z.string(),
        accountIds: z.array(z.string()),
        currency: z.string(),
        spend: figure,
        results: figure,
        resultKind: z.string(),
        cpa: figure,
        roas: figure,
        ...{ claimedRevenue: figure, storeGross: figure, storeNet: figure, storeOrders: figure },
        ...{ blendedRoas: figure, claimedPercentOfGross: figure, storeNote: z.string().optional() },
        spendChangePercent: figure,
        resultsChangePercent: figure,
        targetCpa: figure,
        targetRoas: figure,
        againstTarget: z.string().optional(),
        projectedSpend: figure,
        monthlyBudget: figure,
        pace: z.string().optional(),
        dailyToBudget: figure,
        problemCount: z.number(),
        through: z.string().optional(),
        dataAgeMinutes: figure,
        partial: z.boolean().optional(),
      }),
    ),
    problems: z.array(z.object({ ...named, kind: z.string(), detail: z.string() })),
    nextCursor,
  }),
  async run({ accountIds, after }, { deps, principal, reach }) {
    const within = (await reach()).narrowedTo(accountIds);
    const [{ totals, unread, clients, problems }, sources] = await Promise.all([
      reviewPacing(deps, principal.workspace.id, within.includingDisabled),
      readableSources(deps, principal.workspace.id, principal, within),
    ]);
    const untied = sources.filter((source) => isStore(source) && !source.clientId).map(({ name }) => `"${name}"`);
    const { items, nextCursor } = pageOf([...unread, ...clients, ...problems], { after, bytes: PAGE_BYTES });
    return {
      note:
        untied.length > 0
          ? `No client has the revenue of ${abridged(untied, 5)}. Give a client its stores with accounts_targets, connectionIds.`
          : undefined,
      ...{ clientCount: clients.length, problemCount: problems.length, unreadCount: unread.length, totals },
      unread: items.filter((item) => 'inFigures' in item),
      clients: items.filter((item) => 'client' in item),
      problems: items.filter((item) => 'kind' in item),
      nextCursor,
    };
  },
});
