import type { Json } from '../support/meta.js';

const fields = (root: string, names: string) => names.split(/\s+/).map((name) => `${root}.${name}`);
const TEXTS = 'headlines descriptions';
const TARGET =
  'negative keyword.text keyword.match_type location.geo_target_constant language.language_constant bid_modifier';
const ASSET = fields(
  'asset',
  'name text_asset.text callout_asset.callout_text sitelink_asset.link_text final_urls youtube_video_asset.youtube_video_id structured_snippet_asset.values',
);

const SELECTED: Record<string, string[]> = {
  campaign: [
    ...fields(
      'campaign',
      `advertising_channel_type bidding_strategy_type contains_eu_political_advertising brand_guidelines_enabled
      maximize_conversions.target_cpa_micros maximize_conversion_value.target_roas target_spend.cpc_bid_ceiling_micros final_url_suffix
      targeting_setting.target_restrictions network_settings.target_search_network geo_target_type_setting.positive_geo_target_type`,
    ),
    'campaign_budget.amount_micros',
  ],
  campaign_criterion: fields(
    'campaign_criterion',
    `${TARGET} ad_schedule.day_of_week ad_schedule.end_hour proximity.radius`,
  ),
  campaign_shared_set: ['shared_set.name'],
  campaign_asset: ['campaign_asset.field_type', ...ASSET],
  ad_group: fields('ad_group', 'name type cpc_bid_micros'),
  ad_group_criterion: [
    'ad_group.name',
    ...fields(
      'ad_group_criterion',
      `${TARGET} status cpc_bid_micros user_list.user_list audience.audience age_range.type`,
    ),
  ],
  ad_group_ad: [
    'ad_group.name',
    ...fields('ad_group_ad.ad', 'type final_urls final_mobile_urls url_custom_parameters'),
    ...fields('ad_group_ad.ad.responsive_search_ad', `${TEXTS} path1`),
    ...fields(
      'ad_group_ad.ad.responsive_display_ad',
      `${TEXTS} long_headline marketing_images square_marketing_images logo_images square_logo_images`,
    ),
    ...fields(
      'ad_group_ad.ad.demand_gen_multi_asset_ad',
      `${TEXTS} marketing_images portrait_marketing_images logo_images`,
    ),
    ...fields('ad_group_ad.ad.demand_gen_video_responsive_ad', `${TEXTS} videos business_name`),
  ],
  asset_group: fields('asset_group', 'name final_urls'),
  asset_group_asset: ['asset_group.name', 'asset_group_asset.field_type', ...ASSET],
  asset_group_signal: ['asset_group.name', ...fields('asset_group_signal', 'search_theme.text audience.audience')],
};

type Search = (query: string) => Promise<Json[]>;

/** What a campaign holds, straight from the sandbox and without ids, so that two can be compared. */
export async function rawCampaign(search: Search, id: string): Promise<Record<string, Json[]>> {
  const read = async ([from, selected]: [string, string[]]) => {
    const isLive = from === 'asset_group_signal' ? '' : `AND ${from}.status != 'REMOVED'`;
    const rows = await search(`SELECT campaign.id, ${selected} FROM ${from} WHERE campaign.id = ${id} ${isLive}`);
    const bare = rows.map((row) =>
      JSON.stringify(row, (key, value) =>
        key === 'resourceName' || key === 'id' || key.startsWith('assetPerf') || key === 'policySummaryInfo'
          ? undefined
          : value,
      ),
    );
    return [from, bare.sort().map((row) => JSON.parse(row))];
  };
  return Object.fromEntries(await Promise.all(Object.entries(SELECTED).map(read)));
}

/** The distinct statuses of a campaign and of all its groups and ads. */
export async function statusesIn(search: Search, id: string): Promise<string[]> {
  const kinds = { campaign: 'campaign', ad_group: 'adGroup', asset_group: 'assetGroup', ad_group_ad: 'adGroupAd' };
  const read = async ([from, key]: [string, string]) =>
    (await search(`SELECT ${from}.status FROM ${from} WHERE campaign.id = ${id}`)).map((row) => row[key].status);
  return [...new Set((await Promise.all(Object.entries(kinds).map(read))).flat())].sort();
}
