import { type AdAccount, coverageOf } from '../../domain/access/account.js';
import { ENTITY_LEVELS, type EntityLevel } from '../../domain/campaigns/entity.js';
import { type Fields, publicFields } from '../../domain/campaigns/fields.js';
import { indexBy, present } from '../../domain/collections.js';
import { addDays, daysBefore, earlierDay, gapsIn, type Period } from '../../domain/days.js';
import { presentFigures, ratio } from '../../domain/reporting/figures.js';
import { listEntityFields } from '../../store/campaigns/entities.js';
import type { Db } from '../../store/database.js';
import { countCampaigns, type Span, sumMetrics, type Totals } from '../../store/reporting/metrics.js';
import { figuresOf } from './account-report.js';

export const REPORTED_FIELDS = [
  'name',
  'status',
  'objective',
  'channel',
  'campaignId',
  'adGroupId',
  'dailyBudget',
  'lifetimeBudget',
  'bid',
] as const;

export interface EntityQuery {
  accounts: AdAccount[];
  spans: Span[];
  /** By default, every campaign. */
  entityIds?: string[];
  actionType: string | undefined;
}

interface Line {
  accountId: string;
  type: EntityLevel;
  id: string;
  fields: Fields;
  effectiveStatus: string;
  totals: Totals | undefined;
}

const keyOf = (row: { accountId: string; entityId: string }) => `${row.accountId}:${row.entityId}`;
const lineKey = ({ accountId, id }: { accountId: string; id: string }) => keyOf({ accountId, entityId: id });

/** A part of a list. */
export interface Stretch {
  start: number;
  end: number;
}

export const stretchOf = <T>(all: T[], { start, end }: Stretch) => ({
  count: all.length,
  reports: all.slice(start, end),
});

/** A stretch of the campaigns, with the number of all. Only the accounts that it falls in are added up. */
export async function someCampaignReports(db: Db, query: Omit<EntityQuery, 'entityIds'>, { start, end }: Stretch) {
  if (query.accounts.length === 1) return stretchOf(await entityReports(db, query), { start, end });
  const counts = await countCampaigns(
    db,
    query.accounts.map(({ id }) => id),
    query.spans,
  );
  const accounts: AdAccount[] = [];
  let [count, skipped] = [0, 0];
  for (const account of query.accounts) {
    const own = counts.get(account.id) ?? 0;
    if (count + own <= start) skipped += own;
    else if (count < end) accounts.push(account);
    count += own;
  }
  const spans = query.spans.filter(({ accountId }) => accounts.some(({ id }) => id === accountId));
  const reports = accounts.length > 0 ? await entityReports(db, { ...query, accounts, spans }) : [];
  return { count, reports: reports.slice(start - skipped, end - skipped) };
}

/** By account, then by spend, each to be described only if a page shows it. What is archived or deleted is listed only if it spent in the period. */
export async function entityReports(db: Db, query: EntityQuery) {
  const { accounts, spans, entityIds, actionType } = query;
  const levels = entityIds ? ENTITY_LEVELS : (['campaign'] as const);
  const found = (await Promise.all(levels.map((level) => linesOf(db, query, level)))).flat();
  const order = new Map(accounts.map(({ id }, index) => [id, index]));
  const lines = found
    .map((line) => ({ line, rank: order.get(line.accountId) ?? 0, spend: Number(line.totals?.spend ?? -1) }))
    .sort((a, b) => a.rank - b.rank || b.spend - a.spend)
    .map(({ line }) => line);

  const campaigns = lines.filter((line) => line.type === 'campaign');
  const [disagreements, trendOf] = await Promise.all([
    findDisagreements(db, spans, campaigns),
    entityIds && campaigns.length > 0 ? weeklyTrends(db, query) : undefined,
  ]);
  const describe = (line: Line) => ({
    accountId: line.accountId,
    type: line.type,
    id: line.id,
    ...publicFields(line.fields, REPORTED_FIELDS),
    effectiveStatus: line.effectiveStatus,
    ...(line.totals && figuresOf(line.totals, actionType)),
    ...(line.type === 'campaign' && trendOf?.(line)),
    note: line.totals ? disagreements.get(lineKey(line)) : 'No figures were reported for this period.',
  });
  return lines.map((line) => ({ id: line.id, accountId: line.accountId, describe: () => describe(line) }));
}

async function linesOf(
  db: Db,
  { accounts, spans, entityIds, actionType }: EntityQuery,
  level: EntityLevel,
): Promise<Line[]> {
  const accountIds = accounts.map(({ id }) => id);
  const [entities, totals] = await Promise.all([
    listEntityFields(db, { accountIds, type: level, ids: entityIds }),
    sumMetrics(db, { spans, level, entityIds, actionType }),
  ]);
  const totalsOf = indexBy(totals, keyOf);
  const known = new Set(entities.map(lineKey));
  const unlisted = totals
    .filter((row) => !known.has(keyOf(row)))
    .map((row) => ({
      accountId: row.accountId,
      id: row.entityId,
      fields: { status: 'deleted' } as Fields,
      effectiveStatus: 'DELETED',
    }));
  return [...entities, ...unlisted]
    .map(({ accountId, id, fields, effectiveStatus }) => ({
      accountId,
      id,
      fields,
      effectiveStatus,
      type: level,
      totals: totalsOf.get(keyOf({ accountId, entityId: id })),
    }))
    .filter(({ fields, totals }) => entityIds || totals || fields.status === 'active' || fields.status === 'paused');
}

/** A sales campaign with spend and no purchases may only be missing what its ads report. */
async function findDisagreements(db: Db, spans: Span[], campaigns: Line[]): Promise<Map<string, string>> {
  const suspects = campaigns.filter(({ fields, totals }) => fields.objective === 'sales' && totals?.purchases === 0);
  if (suspects.length === 0) return new Map();
  const ofAds = await sumMetrics(db, {
    spans: spans.filter((span) => suspects.some((line) => line.accountId === span.accountId)),
    level: 'ad',
    rollUpTo: 'campaign',
    entityIds: suspects.map(({ id }) => id),
  });
  const note = (row: Totals) =>
    `The platform reports no purchases for the campaign, but ${row.purchases} for its ads. Do not read it as none.`;
  return new Map(ofAds.filter((row) => row.purchases > 0).map((row) => [keyOf(row), note(row)]));
}

/** The last seven whole days of the period that were synced, against the seven before. */
async function weeklyTrends(db: Db, { accounts, spans, entityIds }: EntityQuery) {
  const accountOf = indexBy(accounts, ({ id }) => id);
  const weekSpans = (weeksBack: number) =>
    spans.map(({ accountId, to }) => {
      const dayAfter = earlierDay(addDays(to, 1), accountOf.get(accountId)?.coveredTo ?? to);
      return { accountId, ...daysBefore(addDays(dayAfter, -7 * weeksBack), 7) };
    });
  const load = async (weeks: Span[]) => {
    const totals = indexBy(await sumMetrics(db, { spans: weeks, level: 'campaign', entityIds }), keyOf);
    return (line: Line) => {
      const { from, to }: Period = present(
        weeks.find((week) => week.accountId === line.accountId),
        'week',
      );
      const row = totals.get(lineKey(line));
      const complete = gapsIn({ from, to }, coverageOf(present(accountOf.get(line.accountId), 'account'))).length === 0;
      return { from, to, complete, ...(row && presentFigures(row)) };
    };
  };
  const [last, previous] = await Promise.all([load(weekSpans(0)), load(weekSpans(1))]);
  return (line: Line) => {
    const [last7Days, previous7Days] = [last(line), previous(line)];
    const change = (key: 'spend' | 'conversions' | 'purchases' | 'revenue' | 'leads') => {
      const [now, before] = [last7Days[key], previous7Days[key]];
      const comparable = last7Days.complete && previous7Days.complete && now !== undefined && before !== undefined;
      return comparable ? ratio((now - before) * 100, before) : null;
    };
    const changePercent = {
      spend: change('spend'),
      conversions: change('conversions'),
      purchases: change('purchases'),
      revenue: change('revenue'),
      leads: change('leads'),
    };
    return { last7Days, previous7Days, changePercent };
  };
}
