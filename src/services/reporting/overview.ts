import type { AdAccount } from '../../domain/access/account.js';
import { groupBy, indexBy } from '../../domain/collections.js';
import { checkPeriod, type Day, type Period } from '../../domain/days.js';
import { Refusal } from '../../domain/refusal.js';
import { addUp, presentFigures } from '../../domain/reporting/figures.js';
import { HISTORY_DAYS } from '../../domain/reporting/sync-parts.js';
import { sumAccountActions, sumMetrics } from '../../store/reporting/metrics.js';
import type { Deps } from '../deps.js';
import { accountReport, latestWindow } from './account-report.js';
import { type Stretch, someEntityReports } from './entity-report.js';

export interface OverviewQuery {
  from?: Day;
  to?: Day;
  entityIds?: string[];
  actionType?: string;
}

/** Its rows are the accounts and then their entities, of which it gives the stretch asked for. Totals and counts cover all. */
export async function overview(
  deps: Deps,
  accounts: AdAccount[],
  { from, to, entityIds, actionType }: OverviewQuery,
  { start, end }: Stretch = { start: 0, end: Number.POSITIVE_INFINITY },
) {
  const { db, clock } = deps;
  const asked = exactPeriod(from, to);
  const periodOf = (account: AdAccount) => asked ?? latestWindow(account, clock.now());
  const spans = accounts.map((account) => ({ accountId: account.id, ...periodOf(account) }));
  // A sync in progress may already have stored days that it does not cover yet.
  const syncedSpans = spans.filter((_, index) => accounts[index]?.coveredTo);
  const shown = accounts.slice(start, end);
  const pastAccounts = (row: number) => Math.max(0, row - accounts.length);
  const [totals, actions, entities] = await Promise.all([
    sumMetrics(db, { spans: syncedSpans, level: 'account', actionType }),
    sumAccountActions(
      db,
      syncedSpans.filter(({ accountId }) => shown.some(({ id }) => id === accountId)),
    ),
    someEntityReports(
      db,
      { accounts, spans: syncedSpans, entityIds, actionType },
      { start: pastAccounts(start), end: pastAccounts(end) },
    ),
  ]);

  const totalsOf = indexBy(totals, (row) => row.accountId);
  const actionsOf = groupBy(actions, (row) => row.accountId);
  return {
    totals: [...groupBy(accounts, (account) => account.currency)].flatMap(([currency, group]) => {
      const rows = group.flatMap((account) => totalsOf.get(account.id) ?? []);
      return rows.length > 0 ? { currency, accountCount: rows.length, ...presentFigures(addUp(rows)) } : [];
    }),
    accountCount: accounts.length,
    entityCount: entities.count,
    accounts: shown.map((account) =>
      accountReport(deps, account, {
        period: periodOf(account),
        totals: totalsOf.get(account.id),
        actions: actionsOf.get(account.id) ?? [],
        actionType,
      }),
    ),
    entities: entities.reports,
    entityIdsNotFound: entities.idsNotFound,
  };
}

function exactPeriod(from: Day | undefined, to: Day | undefined): Period | undefined {
  if (!from && !to) return undefined;
  if (!from || !to)
    throw new Refusal('invalid_period', `${from ? 'to' : 'from'}: give from and to together, or neither.`);
  return checkPeriod({ from, to }, HISTORY_DAYS);
}
