import { sql } from 'kysely';
import type { EntityLevel } from '../../domain/campaigns/entity.js';
import type { Day, Period } from '../../domain/days.js';
import type { Figures } from '../../domain/reporting/figures.js';
import type { Db } from '../database.js';
import { FIGURE_SUMS } from '../reporting/metrics.js';

/** One account's days: those that are reported, the last week of them, and the earlier week that fatigue is measured from. */
export interface CreativeSpan extends Period {
  accountId: string;
  currency: string;
  recentFrom: Day;
  earlierFrom: Day;
  earlierTo: Day;
}

export const spansTable = (spans: CreativeSpan[]) => {
  const column = (name: keyof CreativeSpan) => spans.map((span) => span[name]);
  return sql`
    unnest(${column('accountId')}::uuid[], ${column('currency')}::text[], ${column('from')}::date[], ${column('to')}::date[],
      ${column('recentFrom')}::date[], ${column('earlierFrom')}::date[], ${column('earlierTo')}::date[])
    as span (account_id, currency, first_day, last_day, recent_from, earlier_from, earlier_to)`;
};

/** Of the account in `span`. Summing one account at a time keeps each grouping within Postgres's working memory. */
export const AD_DAYS = sql`daily_metrics where account_id = span.account_id and level = 'ad'`;

/** An ad that is over counts only for as long as it has figures. */
export const STILL_THERE = sql`ad.fields ->> 'status' in ('active', 'paused')`;

export interface AdKey {
  accountId: string;
  id: string;
}

interface RankedAds {
  total: number;
  /** Those of `adIds` that exist, on any page. */
  foundIds: string[];
  ads: AdKey[];
}

/**
 * One entity's rows from `first_day` to `last_day`, each found by its whole key. Given a range or a list of days,
 * Postgres reads every other entity's rows too. The `offset` keeps it from making a join of this.
 */
const daysOf = (accountId: string, level: EntityLevel, entityId: string) => sql`
  generate_series(0, last_day - first_day) as elapsed, lateral (
    select * from daily_metrics
    where (account_id, level, day, entity_id) = (${sql.ref(accountId)}, ${sql.lit(level)}, first_day + elapsed, ${sql.ref(entityId)})
    offset 0) as own_days`;

const chosenAds = (adIds: string[]) => sql`
  select ad.id, (select sum(impressions) from ${daysOf('span.account_id', 'ad', 'ad.id')}) as impressions
  from entities ad where ad.account_id = span.account_id and ad.type = 'ad' and ad.id = any(${adIds})`;

/** Grouped and not joined: a join becomes a loop in a loop when a sync has outrun Postgres's statistics. */
const CURRENT_ADS = sql`
  select id, max(impressions) as impressions from (
    select entity_id as id, sum(impressions) as impressions, null::boolean as is_there
    from ${AD_DAYS} and day between first_day and last_day group by 1
    union all
    select id, null, coalesce(${STILL_THERE}, false) from entities ad where account_id = span.account_id and type = 'ad') as known
  group by 1 having bool_or(is_there) or count(is_there) > 0 and count(impressions) > 0`;

/** One page of ads, the most shown first, with the number of all. Impressions rank alike in every currency. */
export async function rankAds(
  db: Db,
  spans: CreativeSpan[],
  page: { adIds?: string[]; limit: number; offset: number },
) {
  const { adIds, limit, offset } = page;
  const { rows } = await sql<RankedAds>`
    with ranked as materialized (
      select span.account_id, own.* from ${spansTable(spans)}, lateral (${adIds ? chosenAds(adIds) : CURRENT_ADS}) as own)
    select (select count(*)::int from ranked) as total, array(select id from ranked where ${Boolean(adIds)}) as found_ids, array(
      select json_build_object('accountId', account_id, 'id', id) from ranked
      order by impressions desc nulls last, account_id, id limit ${limit} offset ${offset}) as ads`.execute(db);
  return rows[0] as RankedAds;
}

/** Each entity's totals over a period of its own, in order. One without a row has none. */
export async function sumEach(
  db: Db,
  level: EntityLevel,
  wanted: (AdKey & Period)[],
): Promise<(Figures | undefined)[]> {
  const column = (name: keyof AdKey | keyof Period) => wanted.map((one) => one[name]);
  const { rows } = await sql<Figures & { days: number }>`
    select totals.* from unnest(${column('accountId')}::uuid[], ${column('id')}::text[], ${column('from')}::date[], ${column('to')}::date[])
      with ordinality as wanted (account_id, id, first_day, last_day, position),
      lateral (
        select count(*)::int as days, ${FIGURE_SUMS} from ${daysOf('wanted.account_id', level, 'wanted.id')}) as totals
    order by position`.execute(db);
  return rows.map((row) => (row.days > 0 ? row : undefined));
}

export async function listFrequencies(db: Db, ads: AdKey[]) {
  const { rows } = await sql<AdKey & { frequency: number }>`
    select account_id, entity_id as id, frequency from weekly_reach
    join unnest(${ads.map((ad) => ad.accountId)}::uuid[], ${ads.map((ad) => ad.id)}::text[]) as ad (account_id, entity_id)
      using (account_id, entity_id)`.execute(db);
  return rows;
}
