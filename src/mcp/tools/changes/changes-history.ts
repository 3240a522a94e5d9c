import { z } from 'zod';
import { historyGaps, readHistory } from '../../../services/changes/history.js';
import { historyCsv } from '../../../services/changes/history-csv.js';
import { accountIds, after, day, entityId, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

const MOST_ROWS = 100;
const PAGE_BYTES = 17_000;

const optionalText = z.string().nullable().optional();

export const changesHistory = defineTool({
  name: 'changes_history',
  area: 'changes',
  access: READ,
  narrows: true,
  description:
    'Who changed what, newest first: changes applied here, merged with edits made on the platforms up to the last ' +
    'sync. By default the last 28 days. csvUrl lets the person download every row.',
  input: z.strictObject({
    accountIds: accountIds.optional(),
    from: day.optional(),
    to: day.optional(),
    person: text(200).optional().describe('Part of the name or address of who asked, approved or edited'),
    entityId: entityId.optional(),
    format: z.enum(['rows', 'csv']).default('rows'),
    after: after.optional(),
  }),
  output: z.object({
    receiptCount: z.number(),
    platformEditCount: z.number(),
    csvUrl: z.string(),
    changes: z
      .array(
        z.object({
          at: z.string(),
          accountId: z.string(),
          account: z.string(),
          source: z.string(),
          person: optionalText,
          via: optionalText,
          approvedBy: optionalText,
          entityType: z.string(),
          entityId: optionalText,
          entityName: optionalText,
          change: z.string(),
          state: optionalText,
          actionId: optionalText,
          reason: optionalText,
        }),
      )
      .optional(),
    csv: z.string().optional(),
    gaps: z.array(z.object({ accounts: z.array(z.string()), gap: z.string() })),
    nextCursor,
  }),
  async run({ accountIds, format, after, ...filter }, { deps, principal, reach }) {
    const { accounts, ids, isNarrowed } = (await reach()).narrowedTo(accountIds);
    const [request, offset] = [{ ...filter, accounts, viewer: principal }, Number(after ?? 0)];
    const [{ changes, ...counts }, gaps] = await Promise.all([
      readHistory(deps, request, { limit: MOST_ROWS, offset }),
      historyGaps(deps, request),
    ]);
    const { items } = pageOf(changes, { bytes: PAGE_BYTES });
    const end = offset + items.length;
    const query = new URLSearchParams({ ...filter, ...(isNarrowed && { accountIds: ids.join() }) });
    return {
      ...counts,
      csvUrl: `${deps.publicUrl}/workspaces/${principal.workspace.id}/history.csv?${query}`.replace(/\?$/, ''),
      ...(format === 'csv' ? { csv: historyCsv(items, offset === 0) } : { changes: items }),
      gaps,
      nextCursor: end < counts.receiptCount + counts.platformEditCount ? String(end) : null,
    };
  },
});
