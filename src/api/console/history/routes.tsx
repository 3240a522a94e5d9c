import { z } from 'zod';
import { Refusal } from '../../../domain/refusal.js';
import { parseArguments } from '../../../mcp/arguments.js';
import { day, entityId, text } from '../../../mcp/inputs.js';
import { type HistoryRequest, historyGaps, readHistory } from '../../../services/changes/history.js';
import { historyCsv } from '../../../services/changes/history-csv.js';
import { toHttpError } from '../../guards.js';
import type { ConsoleKit } from '../kit.js';
import { readPage } from '../ui/index.js';
import type { Visit } from '../visit.js';
import { HistoryPage } from './page.js';

const MOST_ROWS = 50_000;
const PAGE_SIZE = 30;
/** Without it, Excel reads UTF-8 as the system's own code page. */
const BYTE_ORDER_MARK = '\uFEFF';

const filters = z.strictObject({ accountIds: text(4000), from: day, to: day, person: text(200), entityId }).partial();

async function requestOf(visit: Visit): Promise<HistoryRequest> {
  const filled = [...visit.query].filter(([name, value]) => name !== 'page' && value.trim());
  const given = parseArguments(Object.fromEntries(filled), filters, {});
  const { accounts } = (await visit.reach()).narrowedTo(given.accountIds?.split(','));
  return { ...given, accounts, viewer: visit.workspace };
}

export type History = Awaited<ReturnType<typeof historyOf>>;

async function historyOf(visit: Visit) {
  const request = await requestOf(visit);
  const [listed, gaps] = await Promise.all([
    readPage(
      visit.query,
      PAGE_SIZE,
      async (range) => (await readHistory(visit.deps, request, { ...range, uncounted: true })).changes,
    ),
    historyGaps(visit.deps, request),
  ]);
  return { listed, gaps };
}

export function historyRoutes({ deps, router, signedIn, page, visitOf }: ConsoleKit): void {
  page('/history', async (visit) => {
    // A filter at fault is shown with the filters, so that it can be put right.
    const history = await historyOf(visit).catch((error) => {
      const { status, message } = toHttpError(deps, error);
      if (status >= 500) throw error;
      return message;
    });
    return <HistoryPage visit={visit} accounts={(await visit.reach()).accounts} history={history} />;
  });

  router.get(
    '/workspaces/:workspaceId/history.csv',
    signedIn(async (ctx, visitor) => {
      const { changes } = await readHistory(deps, await requestOf(visitOf(ctx, visitor)), {
        limit: MOST_ROWS + 1,
        offset: 0,
        uncounted: true,
      });
      if (changes.length > MOST_ROWS)
        throw new Refusal('invalid_filter', `from, to: that is over ${MOST_ROWS} changes. Ask for a shorter period.`);
      ctx.set('Cache-Control', 'no-store');
      ctx.attachment('history.csv');
      ctx.body = BYTE_ORDER_MARK + historyCsv(changes);
    }),
  );
}
