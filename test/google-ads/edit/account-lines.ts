import { GOOGLE, type GoogleSide } from '../../support/google.js';

const COPY = ['responsive_search_ad', 'responsive_display_ad', 'demand_gen_multi_asset_ad'].flatMap((kind) => [
  `ad.${kind}.headlines`,
  `ad.${kind}.descriptions`,
]);
const EXTENSION =
  'asset.sitelink_asset.link_text asset.callout_asset.callout_text asset.structured_snippet_asset.values asset.final_urls';
const CRITERION = 'negative keyword.text keyword.match_type location.geo_target_constant language.language_constant';

/** What an edit can reach: for each resource its own fields, and then others'. */
const FIELDS: Record<string, [own: string, others?: string]> = {
  campaign: [
    'name status end_date_time final_url_suffix network_settings.target_search_network maximize_conversions.target_cpa_micros maximize_conversion_value.target_roas',
  ],
  ad_group: ['name status target_roas cpc_bid_micros'],
  asset_group: ['name final_urls path1'],
  ad_group_ad: [
    `status ad.final_urls ad.responsive_search_ad.path1 ad.responsive_display_ad.long_headline ad.responsive_display_ad.marketing_images ad.demand_gen_multi_asset_ad.business_name ${COPY.join(' ')}`,
  ],
  campaign_criterion: [CRITERION],
  ad_group_criterion: [`status cpc_bid_micros url_custom_parameters ${CRITERION}`],
  campaign_asset: ['field_type', EXTENSION],
  ad_group_asset: ['field_type', EXTENSION],
  asset_group_asset: ['field_type', 'asset.text_asset.text'],
  asset_group_signal: ['search_theme.text audience.audience'],
};

/** One line for each thing in the account, without the ids that Google deals out afresh. */
export async function linesOfAccount(google: GoogleSide): Promise<string[]> {
  const lines = Object.entries(FIELDS).map(async ([from, [own, others = '']]) => {
    const fields = [...own.split(' ').map((field) => `${from}.${field}`), ...others.split(' ').filter(Boolean)];
    const live = from === 'asset_group_signal' ? '' : `WHERE ${from}.status != 'REMOVED'`;
    const rows = await google.search(GOOGLE.us, `SELECT ${fields.join()} FROM ${from} ${live}`);
    return rows.map((row) =>
      JSON.stringify(row, (key, value) => (key === 'resourceName' ? value.replace(/~.*|assets\/.*/, '') : value)),
    );
  });
  return (await Promise.all(lines)).flat().sort();
}
