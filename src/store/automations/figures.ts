import { type RawBuilder, sql } from 'kysely';
import type { DayColumns, Measure } from '../../domain/automations/series.js';
import type { EntityLevel } from '../../domain/campaigns/entity.js';
import { groupBy } from '../../domain/collections.js';
import type { MetricLevel } from '../../domain/reporting/figures.js';
import type { Db } from '../database.js';
import { rowsOfSpan, type Span, spansTable } from '../reporting/metrics.js';

export interface RuleEntity {
  accountId: string;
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
export async function listRuleEntities(db: Db, accountIds: string[], types: EntityLevel[]): Promise<RuleEntity[]> {
  const { rows } = await sql<RuleEntity>`
    select account_id, type, id, kept.* from entities, jsonb_to_record(fields) as kept (
      name text, status text, "campaignId" text, "adGroupId" text, objective text,
      "dailyBudget" text, "sharedBudgetId" text, "startAt" text, "endAt" text)
    where account_id = any(${accountIds}) and type = any(${types})`.execute(db);
  return rows;
}

type Packed = { accountId: string; day: number; ids: string } & Record<Measure, string>;

/**
 * By account, a row for each day, with each measure as one text: a row for each ad and day would cost more to pass than
 * to read. The index gives the days in order, so nothing is sorted or hashed.
 */
async function packDays(
  db: Db,
  spans: Span[],
  from: RawBuilder<unknown>,
  measures: Measure[],
): Promise<Map<string, DayColumns[]>> {
  const texts = measures.map((measure) => sql`array_agg(${sql.ref(measure)})::text as ${sql.ref(measure)}`);
  const { rows } = await sql<Packed>`
    select span.id as account_id, packed.* from ${spansTable(spans)}, lateral (
      select days.day - first_day as day, string_agg(entity_id, ',') as ids, ${sql.join(texts)}
      from (select * from ${from}) as days group by days.day) as packed`.execute(db);
  const days = rows.map((row) => ({
    accountId: row.accountId,
    day: row.day,
    ids: row.ids.split(','),
    columns: Object.fromEntries(measures.map((measure) => [measure, JSON.parse(`[${row[measure].slice(1, -1)}]`)])),
  }));
  return groupBy(days, ({ accountId }) => accountId);
}

export const listDays = (db: Db, spans: Span[], level: MetricLevel, measures: Measure[]) =>
  packDays(db, spans, rowsOfSpan(level), measures);

/** The ads' figures added up to their parents, on the days when they converted. */
export function listDaysOfAds(db: Db, spans: Span[], parent: 'campaign' | 'ad_group', measures: Measure[]) {
  const parentId = sql.ref(`${parent}_id`);
  const sums = measures.map((measure) => sql`sum(${sql.ref(measure)}) as ${sql.ref(measure)}`);
  const summed = sql`(
    select day, ${parentId} as entity_id, ${sql.join(sums)} from ${rowsOfSpan('ad')}
      and conversions + purchases + leads > 0 and ${parentId} is not null group by 1, 2) as sums`;
  return packDays(db, spans, summed, measures);
}
