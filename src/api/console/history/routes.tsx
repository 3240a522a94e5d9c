import { z } from 'zod';
import { Refusal } from '../../../domain/refusal.js';
import { day, entityId, text } from '../../../mcp/inputs.js';
import { Reach } from '../../../services/access/accounts.js';
import { historyCsv, readHistory } from '../../../services/changes/history.js';
import type { ConsoleKit } from '../kit.js';

const MOST_ROWS = 50_000;
/** Without it, Excel reads UTF-8 as the system's own code page. */
const BYTE_ORDER_MARK = '\uFEFF';

const filters = z.strictObject({ accountIds: text(4000), from: day, to: day, person: text(200), entityId }).partial();

export function historyRoutes({ deps, router, signedIn }: ConsoleKit): void {
  router.get(
    '/workspaces/:workspaceId/history.csv',
    signedIn(async (ctx, visitor) => {
      const viewer = visitor.workspaces.find(({ id }) => id === ctx.params.workspaceId);
      if (!viewer) throw new Refusal('not_found', 'There is no such workspace within your access.');
      const parsed = filters.safeParse({ ...ctx.query });
      if (!parsed.success) throw new Refusal('invalid_filter', z.prettifyError(parsed.error));
      const { accounts } = (await Reach.of(deps.db, viewer.id, viewer)).narrowedTo(parsed.data.accountIds?.split(','));
      const { changes } = await readHistory(
        deps,
        { ...parsed.data, accounts, viewer },
        { limit: MOST_ROWS + 1, offset: 0 },
      );
      if (changes.length > MOST_ROWS)
        throw new Refusal('invalid_filter', `from, to: that is over ${MOST_ROWS} changes. Ask for a shorter period.`);
      ctx.attachment('history.csv');
      ctx.body = BYTE_ORDER_MARK + historyCsv(changes);
    }),
  );
}
