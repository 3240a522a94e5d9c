import type { AdAccount } from '../../domain/access/account.js';
import { groupBy, indexBy } from '../../domain/collections.js';
import { checkPeriod, type Day, type Period } from '../../domain/days.js';
import { Refusal } from '../../domain/refusal.js';
import { addUp, presentFigures } from '../../domain/reporting/figures.js';
import { HISTORY_DAYS } from '../../domain/reporting/sync-parts.js';
import type { Db } from '../../store/database.js';
import { sumAccountActions, sumMetrics, sumSelection } from '../../store/reporting/metrics.js';
import type { Deps } from '../deps.js';
import { accountReport, latestWindow } from './account-report.js';
import { type EntityQuery, entityReports, type Stretch, someCampaignReports, stretchOf } from './entity-report.js';

export interface OverviewQuery {
  from?: Day;
  to?: Day;
  entityIds?: string[];
  actionType?: string;
}

/** Its rows are the accounts and then their entities, of which it gives the stretch asked for. Totals and counts cover all. */
export async function overview(
  deps: Deps,
  reached: AdAccount[],
  { from, to, entityIds, actionType }: OverviewQuery,
  { start, end }: Stretch = { start: 0, end: Number.POSITIVE_INFINITY },
) {
  const { db, clock } = deps;
  const asked = exactPeriod(from, to);
  const now = clock.now();
  const periodOf = (account: AdAccount) => asked ?? latestWindow(account, now);
  // A sync in progress may already have stored days that it does not cover yet.
  const spansOf = (some: AdAccount[]) =>
    some.filter(({ coveredTo }) => coveredTo).map((account) => ({ accountId: account.id, ...periodOf(account) }));
  const query = { accounts: reached, spans: spansOf(reached), actionType };
  const selection = entityIds && (await select(db, { ...query, entityIds }));
  const accounts = selection?.accounts ?? reached;
  const shown = accounts.slice(start, end);
  const ofEntities = { start: Math.max(0, start - accounts.length), end: Math.max(0, end - accounts.length) };
  const [totals, actions, entities] = await Promise.all([
    sumMetrics(db, { spans: spansOf(accounts), level: 'account', actionType }),
    sumAccountActions(db, spansOf(shown)),
    selection ? stretchOf(selection.reports, ofEntities) : someCampaignReports(db, query, ofEntities),
  ]);

  const summedOf = indexBy(selection?.totals ?? totals, (row) => row.accountId);
  const totalsOf = indexBy(totals, (row) => row.accountId);
  const actionsOf = groupBy(actions, (row) => row.accountId);
  return {
    totals: [...groupBy(accounts, (account) => account.currency)].flatMap(([currency, group]) => {
      const rows = group.flatMap((account) => summedOf.get(account.id) ?? []);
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
    entityIdsNotFound: selection?.idsNotFound,
  };
}

async function select(db: Db, query: EntityQuery & { entityIds: string[] }) {
  const { accounts, spans, entityIds } = query;
  const [reports, totals] = await Promise.all([entityReports(db, query), sumSelection(db, spans, entityIds)]);
  const idsNotFound = entityIds.filter((id) => !reports.some((report) => report.id === id));
  // An account that has never synced may hold what was not found, and its notes say so.
  const isConcerned = ({ id, coveredTo }: AdAccount) =>
    reports.some(({ accountId }) => accountId === id) || (idsNotFound.length > 0 && !coveredTo);
  return { accounts: accounts.filter(isConcerned), reports, totals, idsNotFound };
}

function exactPeriod(from: Day | undefined, to: Day | undefined): Period | undefined {
  if (!from && !to) return undefined;
  if (!from || !to)
    throw new Refusal('invalid_period', `${from ? 'to' : 'from'}: give from and to together, or neither.`);
  return checkPeriod({ from, to }, HISTORY_DAYS);
}
