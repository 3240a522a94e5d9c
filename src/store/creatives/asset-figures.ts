import { sql } from 'kysely';
import type { AdFigures } from '../../domain/creatives/asset-figures.js';
import { clickedOf } from '../../domain/reporting/fatigue.js';
import { resultKindOf } from '../../domain/reporting/figures.js';
import type { Db } from '../database.js';
import { AD_DAYS, type CreativeSpan, STILL_THERE, spansTable } from './ad-figures.js';

type Row = Omit<AdFigures, 'resultKind' | 'results' | 'earlier' | 'recent'> &
  Record<'purchases' | 'leads' | 'linkClicks', number | null> &
  Record<`${'earlier' | 'recent'}${'Impressions' | 'Clicks'}`, number | null> & { objective: string | null };

/** A carousel or a flexible ad shows several assets, and its figures cannot be credited to the first. */
const ASSET = sql`case ad.fields ->> 'format'
  when 'video' then 'video:' || (ad.fields ->> 'videoId') when 'image' then 'image:' || (ad.fields ->> 'imageHash') end`;

const OBJECTIVES = sql`
  select jsonb_object_agg(id, fields -> 'objective') from entities where account_id = span.account_id and type = 'campaign'`;

/**
 * Every ad that is still there or delivered, of Meta's accounts only. The joins are full ones, which Postgres cannot
 * run as a loop in a loop: it takes an account for a few rows when a sync has outrun its statistics.
 */
export async function listAdFigures(db: Db, spans: CreativeSpan[]): Promise<AdFigures[]> {
  const { rows } = await sql<Row>`
    select span.account_id, span.currency, own.* from ${spansTable(spans)}, lateral (
      select id, coalesce(ad.fields ->> 'name', '') as name, ${ASSET} as asset, coalesce(ad.effective_status = 'ACTIVE', false) as is_active,
        ad.fields ->> 'campaignId' as campaign_id, (${OBJECTIVES}) ->> (ad.fields ->> 'campaignId') as objective,
        spend, coalesce(revenue, 0) as revenue, coalesce(impressions, 0) as impressions, coalesce(clicks, 0) as clicks,
        purchases, leads, link_clicks, earlier_impressions, earlier_clicks, recent_impressions, recent_clicks, frequency
      from (
        select entity_id as id, sum(spend) as spend, sum(revenue) as revenue, sum(impressions)::float8 as impressions,
          sum(clicks)::float8 as clicks, sum(purchases) as purchases, sum(leads) as leads, sum(link_clicks) as link_clicks,
          sum(impressions) filter (where day >= recent_from)::float8 as recent_impressions,
          sum(clicks) filter (where day >= recent_from)::float8 as recent_clicks
        from ${AD_DAYS} and day between first_day and last_day group by 1) as shown
      full join (
        select entity_id as id, sum(impressions)::float8 as earlier_impressions, sum(clicks)::float8 as earlier_clicks
        from ${AD_DAYS} and day between earlier_from and earlier_to group by 1) as earlier using (id)
      full join (select entity_id as id, frequency from weekly_reach where account_id = span.account_id) as reach using (id)
      full join (select id, fields, effective_status from entities where account_id = span.account_id and type = 'ad') as ad using (id)
      where spend is not null or ${STILL_THERE}) as own`.execute(db);
  return rows.map((row) => {
    const { accountId, currency, id, name, asset, isActive, campaignId, spend, revenue, impressions, clicks } = row;
    const resultKind = resultKindOf(row.objective);
    return {
      accountId,
      currency,
      id,
      name,
      asset,
      isActive,
      campaignId,
      resultKind,
      spend,
      revenue,
      impressions,
      clicks,
      // Meta's conversions are its purchases.
      results: row[resultKind === 'conversions' ? 'purchases' : resultKind] ?? 0,
      earlier: clickedOf(row.earlierImpressions, row.earlierClicks),
      recent: clickedOf(row.recentImpressions, row.recentClicks),
      frequency: row.frequency,
    };
  });
}
