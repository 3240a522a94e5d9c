import { sql } from 'kysely';
import type { DayColumns, Measure } from '../../domain/automations/series.js';
import type { EntityLevel } from '../../domain/campaigns/entity.js';
import type { MetricLevel } from '../../domain/reporting/figures.js';
import type { Db } from '../database.js';
import type { Span } from '../reporting/metrics.js';

export interface RuleEntity {
  type: EntityLevel;
  id: string;
  name: string | null;
  status: string | null;
  campaignId: string | null;
  adGroupId: string | null;
  objective: string | null;
  dailyBudget: string | null;
  sharedBudgetId: string | null;
  startAt: string | null;
  endAt: string | null;
}

/** Only the fields that rules read: whole ads would be ten times the bytes. */
export async function listRuleEntities(db: Db, accountId: string, types: EntityLevel[]): Promise<RuleEntity[]> {
  const { rows } = await sql<RuleEntity>`
    select type, id, kept.* from entities, jsonb_to_record(fields) as kept (
      name text, status text, "campaignId" text, "adGroupId" text, objective text,
      "dailyBudget" text, "sharedBudgetId" text, "startAt" text, "endAt" text)
    where account_id = ${accountId} and type = any(${types})`.execute(db);
  return rows;
}

type Packed = { day: string; ids: string } & Record<string, string>;

/** A row for each day, with each measure as one text: a row for each ad and day would cost more to pass than to read. */
async function packDays(db: Db, from: ReturnType<typeof sql>, measures: Measure[]): Promise<DayColumns[]> {
  const columns = measures.map((measure) => sql`array_agg(${sql.ref(measure)})::text as ${sql.ref(measure)}`);
  const { rows } = await sql<Packed>`
    select day, string_agg(entity_id, ',') as ids, ${sql.join(columns)} from ${from} group by day`.execute(db);
  return rows.map((row) => ({
    day: row.day,
    ids: row.ids.split(','),
    columns: Object.fromEntries(measures.map((measure) => [measure, JSON.parse(`[${row[measure]?.slice(1, -1)}]`)])),
  }));
}

const rowsIn = ({ accountId, from, to }: Span, level: MetricLevel) =>
  sql`daily_metrics where account_id = ${accountId} and level = ${sql.lit(level)} and day between ${from} and ${to}`;

export const listDays = (db: Db, span: Span, level: MetricLevel, measures: Measure[]) =>
  packDays(db, rowsIn(span, level), measures);

/** The ads' figures added up to their parents, on the days when they converted. */
export function listDaysOfAds(db: Db, span: Span, parent: 'campaign' | 'ad_group', measures: Measure[]) {
  const parentId = sql.ref(`${parent}_id`);
  const sums = measures.map((measure) => sql`sum(${sql.ref(measure)}) as ${sql.ref(measure)}`);
  return packDays(
    db,
    sql`(select day, ${parentId} as entity_id, ${sql.join(sums)} from ${rowsIn(span, 'ad')}
      and conversions + purchases + leads > 0 and ${parentId} is not null group by 1, 2) as sums`,
    measures,
  );
}
