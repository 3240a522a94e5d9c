import { sql } from 'kysely';
import type { AdAccount } from '../../domain/access/account.js';
import type { FieldName } from '../../domain/campaigns/fields.js';
import type { Day, Period } from '../../domain/days.js';
import {
  type AdSums,
  type MirroredEntity,
  type Slice,
  WATCHED_FIELDS,
} from '../../domain/reporting/findings/snapshot.js';
import type { Windows } from '../../domain/reporting/findings/windows.js';
import type { Db } from '../database.js';

const UNREAD_FIELDS: FieldName[] = [
  'creativeId',
  'pageId',
  'instagramId',
  'imageHash',
  'videoId',
  'description',
  'beneficiary',
  'payer',
  'conversionDomain',
  'callToAction',
];

/** What is switched on, and the campaigns and ad groups that are paused, without the fields that no rule reads. */
export async function listReviewedEntities(db: Db, accountId: string): Promise<MirroredEntity[]> {
  const { rows } = await sql<MirroredEntity>`
    select type, id, fields - ${UNREAD_FIELDS}::text[] as fields, effective_status, review, issues, updated_at, remaining_budget
    from entities
    where account_id = ${accountId} and (fields ->> 'status' = 'active' or fields ->> 'status' = 'paused' and type <> 'ad')
    order by id`.execute(db);
  return rows;
}

export interface SliceQuery {
  accountId: string;
  level: 'campaign' | 'ad_group';
  /** The first day of each slice, in order. The last slice has no end. */
  starts: Day[];
  entityIds?: string[];
}

/** Each entity's sums between the given days. A slice without rows is absent. */
export async function sumSlices(db: Db, { accountId, level, starts, entityIds }: SliceQuery): Promise<Slice[]> {
  if (entityIds?.length === 0) return [];
  const { rows } = await sql<Slice>`
    select entity_id, max(day) as last_day, count(*)::int as days,
      sum(spend)::float8 / 1e6 as spend, sum(revenue)::float8 / 1e6 as revenue, sum(impressions)::float8 as impressions,
      sum(clicks)::float8 as clicks, sum(link_clicks)::float8 as link_clicks, sum(conversions)::float8 as conversions,
      sum(purchases)::float8 as purchases, sum(leads)::float8 as leads
    from daily_metrics
    where account_id = ${accountId} and level = ${level} and day >= ${starts[0]}
      ${entityIds ? sql`and entity_id in (select unnest(${entityIds}::text[]))` : sql``}
    group by entity_id, width_bucket(day, ${starts}::date[])`.execute(db);
  return rows;
}

/** One row for each ad that delivered in the month, whatever has become of it since. */
export async function sumAds(db: Db, accountId: string, { month, week, earlierWeek }: Windows): Promise<AdSums[]> {
  const { rows } = await sql<AdSums>`
    select entity_id, campaign_id, sum(spend)::float8 / 1e6 as spend, sum(impressions)::float8 as impressions,
      sum(link_clicks)::float8 as link_clicks, sum(conversions)::float8 as conversions,
      sum(purchases)::float8 as purchases, sum(leads)::float8 as leads,
      sum(impressions) filter (where day >= ${week.from})::float8 as week_impressions,
      sum(clicks) filter (where day >= ${week.from})::float8 as week_clicks,
      sum(impressions) filter (where day <= ${earlierWeek.to})::float8 as earlier_impressions,
      sum(clicks) filter (where day <= ${earlierWeek.to})::float8 as earlier_clicks
    from daily_metrics
    where account_id = ${accountId} and level = 'ad' and day between ${month.from} and ${month.to}
    group by 1, 2`.execute(db);
  return rows;
}

/** Our own budget changes, which the platform's log shows only after the next sync. */
export async function listRebudgetedByUs(db: Db, accountId: string, since: Date): Promise<string[]> {
  const { rows } = await sql<{ entityId: string }>`
    select distinct entity_id from steps where account_id = ${accountId} and applied_at >= ${since} and budget_delta <> 0`.execute(
    db,
  );
  return rows.map(({ entityId }) => entityId);
}

/** Everyone's changes of a status or an amount on those days: in the whole account, or in one campaign. */
export async function countEdits(
  db: Db,
  { id, timeZone }: AdAccount,
  { from, to }: Period,
  campaignId: string | undefined,
): Promise<number> {
  const inCampaign = sql`and entity_id in (select id from entities where account_id = ${id} and ${campaignId} in (id, fields ->> 'campaignId'))`;
  const { rows } = await sql<{ count: number }>`
    select count(*)::int from platform_edits
    where account_id = ${id} and after ?| ${WATCHED_FIELDS}::text[] and (at at time zone ${timeZone})::date between ${from} and ${to}
      ${campaignId ? inCampaign : sql``}`.execute(db);
  return rows[0]?.count ?? 0;
}
