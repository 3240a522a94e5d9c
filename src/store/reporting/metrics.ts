import { sql } from 'kysely';
import { indexBy } from '../../domain/collections.js';
import type { Period } from '../../domain/days.js';
import type { MicrosText } from '../../domain/money.js';
import type { Figures, MetricLevel } from '../../domain/reporting/figures.js';
import type { SpanFigures } from '../../domain/reporting/pacing.js';
import type { Db } from '../database.js';

/** Accounts lie in different time zones, so each has its own period. */
export interface Span extends Period {
  accountId: string;
}

export const spansTable = (spans: Span[]) => sql`
  unnest(${spans.map((span) => span.accountId)}::uuid[], ${spans.map((span) => span.from)}::date[],
    ${spans.map((span) => span.to)}::date[]) with ordinality as span (id, first_day, last_day, position)`;

/**
 * For a lateral query on `spansTable`. A plain join would let Postgres choose to read the whole table, as it does
 * when a sync has outrun its statistics.
 */
export const rowsOfSpan = (level: MetricLevel) =>
  sql`daily_metrics where account_id = span.id and level = ${sql.lit(level)} and day between first_day and last_day`;

/** Fractions of a conversion are rounded, or their sum would show a float's noise. */
export const FIGURE_SUMS = sql`
  sum(spend) as spend, sum(revenue) as revenue, sum(impressions::float8) as impressions, sum(clicks::float8) as clicks,
  sum(link_clicks) as link_clicks, round(sum(conversions) * 1e6) / 1e6 as conversions,
  round(sum(purchases) * 1e6) / 1e6 as purchases, round(sum(leads) * 1e6) / 1e6 as leads`;

/** The account's own totals for each span, in order. A span without a row has none. */
export async function sumSpans(db: Db, spans: Span[]): Promise<(SpanFigures | undefined)[]> {
  const { rows } = await sql<SpanFigures & { position: number }>`
    select position::int, sums.* from ${spansTable(spans)},
      lateral (select min(day) as first_row_on, ${FIGURE_SUMS} from ${rowsOfSpan('account')} having count(*) > 0) as sums`.execute(
    db,
  );
  const byPosition = indexBy(rows, (row) => row.position);
  return spans.map((_, index) => byPosition.get(index + 1));
}

/** The average daily spend of whatever can own a budget. */
export async function listBudgetSpend(db: Db, spans: Span[]) {
  const { rows } = await sql<{ accountId: string; entityId: string; sharedBudgetId: string | null; daily: MicrosText }>`
    select span.id as account_id, entity_id, fields ->> 'sharedBudgetId' as shared_budget_id,
      (spend / (last_day - first_day + 1))::bigint as daily
    from ${spansTable(spans)}, lateral (
      select 'campaign' as level, entity_id, sum(spend) as spend from ${rowsOfSpan('campaign')} group by 2
      union all select 'ad_group', entity_id, sum(spend) from ${rowsOfSpan('ad_group')} group by 2) as sums
    join entities on entities.id = entity_id and type = level
    where entities.account_id = span.id and fields ?| array['dailyBudget', 'lifetimeBudget']`.execute(db);
  return rows;
}

export interface Totals extends Figures {
  accountId: string;
  entityId: string;
  /** How many days have a row. */
  days: number;
  /** The count of the action type that was asked for. */
  actionCount: number;
}

export interface TotalsQuery {
  spans: Span[];
  level: MetricLevel;
  /** Adds the rows of `level` up to a parent, instead of giving each entity its own. */
  rollUpTo?: 'campaign' | 'ad_group';
  entityIds?: string[];
  actionType?: string;
}

/** An entity without a row in the period is absent, not zero. */
export async function sumMetrics(
  db: Db,
  { spans, level, rollUpTo, entityIds, actionType }: TotalsQuery,
): Promise<Totals[]> {
  const entity = sql.ref(rollUpTo ? `${rollUpTo}_id` : 'entity_id');
  // No index has the parents, and a prepared `any` would search the list for each row. `is true` has it hashed.
  const isAsked = rollUpTo
    ? sql`(${entity} in (select unnest(${entityIds}::text[]))) is true`
    : sql`${entity} = any(${entityIds})`;
  const actionCount = actionType ? sql`coalesce(sum((actions -> ${actionType}::text ->> 0)::numeric), 0)` : sql`0`;
  const { rows } = await sql<Totals>`
    select span.id as account_id, sums.* from ${spansTable(spans)}, lateral (
      select ${entity} as entity_id, count(*)::int as days, ${FIGURE_SUMS}, ${actionCount}::float8 as action_count
      from ${rowsOfSpan(level)} ${entityIds ? sql`and ${isAsked}` : sql``}
      group by 1) as sums`.execute(db);
  return rows;
}

/** For each account, the sum of these entities of any level. One that lies under another of them is not counted again. */
export async function sumSelection(db: Db, spans: Span[], ids: string[]): Promise<(Figures & { accountId: string })[]> {
  const isSelected = (column: string) => sql`${sql.ref(column)} = any(${ids})`;
  const outermost = (level: MetricLevel, ...parents: string[]) => sql`
    select * from ${rowsOfSpan(level)} and ${isSelected('entity_id')}
      and (${sql.join([sql`false`, ...parents.map(isSelected)], sql` or `)}) is not true`;
  const { rows } = await sql<Figures & { accountId: string }>`
    select span.id as account_id, sums.* from ${spansTable(spans)}, lateral (
      select ${FIGURE_SUMS} from (
        ${outermost('campaign')} union all ${outermost('ad_group', 'campaign_id')}
        union all ${outermost('ad', 'campaign_id', 'ad_group_id')}) as days
      having count(*) > 0) as sums`.execute(db);
  return rows;
}

/** For each account, how many campaigns are active or paused, or have a row in its span if it has one. */
export async function countCampaigns(db: Db, accountIds: string[], spans: Span[]): Promise<Map<string, number>> {
  const { rows } = await sql<{ accountId: string; count: number }>`
    select account_id, count(*)::int from (
      select account_id, id from entities
      where account_id = any(${accountIds}) and type = 'campaign' and fields ->> 'status' in ('active', 'paused')
      union select span.id, entity_id from ${spansTable(spans)},
        lateral (select entity_id from ${rowsOfSpan('campaign')} group by 1) as shown) as campaigns
    group by 1`.execute(db);
  return new Map(rows.map(({ accountId, count }) => [accountId, count]));
}

export interface ActionTotals {
  accountId: string;
  actionType: string;
  count: number;
  value: MicrosText;
}

export async function sumAccountActions(db: Db, spans: Span[]): Promise<ActionTotals[]> {
  const { rows } = await sql<ActionTotals>`
    select span.id as account_id, sums.* from ${spansTable(spans)}, lateral (
      select action.key as action_type,
        sum((action.value ->> 0)::numeric)::float8 as count, sum((action.value ->> 1)::numeric) as value
      from (select actions from ${rowsOfSpan('account')}) as days, json_each(actions) as action
      group by 1) as sums`.execute(db);
  return rows;
}

export async function sumSpendByDay(db: Db, spans: Span[]) {
  const { rows } = await sql<{ day: string; currency: string; spend: MicrosText }>`
    select currency, day, sum(spend) as spend
    from ${spansTable(spans)} join ad_accounts using (id),
      lateral (select day, sum(spend) as spend from ${rowsOfSpan('account')} group by 1) as days
    group by 1, 2 order by 1, 2`.execute(db);
  return rows;
}

export interface Reached extends Period {
  accountId: string;
  entityId: string;
  reach: number;
  frequency: number;
}

/** How many people each entity reached in the seven whole days before the last sync. Only Meta reports it. */
export const listReach = (db: Db, accountIds: string[]): Promise<Reached[]> =>
  db
    .selectFrom('weeklyReach')
    .select(['accountId', 'entityId', 'firstDay as from', 'lastDay as to', 'reach', 'frequency'])
    .where('accountId', '=', sql<string>`any(${accountIds})`)
    .execute();
