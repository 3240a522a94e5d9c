const TRACKING = 'tracking_url_template final_url_suffix url_custom_parameters:message[]';

/** Each of `fields`, under `message`. */
const within = (message: string, fields: string) => fields.replace(/(?<=^|\s)(!?)(?=\w)/g, `$1${message}.`);

const CRITERION = `!criterion_id:int64 !display_name !type:CriterionType !negative:bool
  !keyword.text !keyword.match_type:KeywordMatchType !location.geo_target_constant !language.language_constant
  !age_range.type:AgeRangeType !gender.type:GenderType !user_list.user_list !user_interest.user_interest_category
  !placement.url !topic.topic_constant !custom_audience.custom_audience !combined_audience.combined_audience`;

const BID_TARGETS = `maximize_conversions.target_cpa_micros:int64 maximize_conversion_value.target_roas:double
  target_cpa.target_cpa_micros:int64 target_roas.target_roas:double
  target_spend.cpc_bid_ceiling_micros:int64 target_impression_share.cpc_bid_ceiling_micros:int64
  target_impression_share.location:TargetImpressionShareLocation target_impression_share.location_fraction_micros:int64`;

const RESPONSIVE = 'headlines:message[] descriptions:message[]';
const IMAGES = 'marketing_images:message[] square_marketing_images:message[] logo_images:message[]';

const fixed = (fields: string) => fields.replace(/(?<=^|\s)(?=\w)/g, '!');

const AD = `!id:int64 !name !type:AdType final_urls:string[] final_mobile_urls:string[] display_url
  !added_by_google_ads:bool ${TRACKING}
  ${within('responsive_search_ad', `${RESPONSIVE} path1 path2`)}
  ${within('responsive_display_ad', `${RESPONSIVE} ${IMAGES} square_logo_images:message[] youtube_videos:message[]`)}
  ${within('responsive_display_ad', 'long_headline:message business_name call_to_action_text')}
  ${within('responsive_display_ad', 'main_color accent_color allow_flexible_color:bool price_prefix promo_text')}
  ${within('demand_gen_multi_asset_ad', `${RESPONSIVE} ${IMAGES} portrait_marketing_images:message[] business_name call_to_action_text`)}
  demand_gen_multi_asset_ad.tall_portrait_marketing_images:message[]
  ${within('demand_gen_video_responsive_ad', `${RESPONSIVE} long_headlines:message[] videos:message[] logo_images:message[]`)}
  ${within('demand_gen_video_responsive_ad', 'business_name:message call_to_actions:message[] breadcrumb1 breadcrumb2')}
  ${within('demand_gen_carousel_ad', 'headline:message description:message business_name call_to_action_text carousel_cards:message[]')}
  ${within('demand_gen_product_ad', 'headline:message description:message')}
  ${within('video_responsive_ad', `${RESPONSIVE} long_headlines:message[] call_to_actions:message[] videos:message[]`)}
  ${within('app_ad', `${RESPONSIVE} images:message[] youtube_videos:message[]`)}
  ${within('smart_campaign_ad', RESPONSIVE)}
  ${within('expanded_text_ad', 'headline_part1 headline_part2 headline_part3 description description2 path1 path2')}
  ${fixed(within('expanded_dynamic_search_ad', 'description description2'))}
  ${fixed(within('text_ad', 'headline description1 description2'))}
  ${fixed(within('image_ad', 'image_url name pixel_width:int64 pixel_height:int64'))}
  video_ad.video.asset`;

const ASSET_LINK = '!asset !field_type:AssetFieldType status:AssetLinkStatus !source:AssetSource';

/**
 * What can be selected of each resource, besides its `resource_name`: `path:type`, a string where no type is given.
 * A `!` marks what no update can change. A `message` is selected whole.
 */
export const RESOURCE_FIELDS = {
  customer: `!id:int64 descriptive_name !currency_code !time_zone !manager:bool !test_account:bool !status:CustomerStatus
    tracking_url_template final_url_suffix auto_tagging_enabled:bool !optimization_score:double
    !conversion_tracking_setting.conversion_tracking_id:int64
    !conversion_tracking_setting.conversion_tracking_status:ConversionTrackingStatus`,
  customer_client:
    fixed(`client_customer id:int64 descriptive_name currency_code time_zone manager:bool test_account:bool
    hidden:bool level:int64 status:CustomerStatus`),
  campaign: `!id:int64 name status:CampaignStatus !serving_status:CampaignServingStatus campaign_budget
    !primary_status:CampaignPrimaryStatus !primary_status_reasons:CampaignPrimaryStatusReason[]
    !advertising_channel_type:AdvertisingChannelType !advertising_channel_sub_type:AdvertisingChannelSubType
    !experiment_type:CampaignExperimentType start_date_time end_date_time !labels:string[] !optimization_score:double
    ${TRACKING} !brand_guidelines_enabled:bool ${within('brand_guidelines', 'main_color accent_color predefined_font_family')}
    !demand_gen_campaign_settings.upgraded_targeting:bool asset_automation_settings:message[] frequency_caps:message[]
    targeting_setting.target_restrictions:message[] !audience_setting.use_audience_grouped:bool !base_campaign
    contains_eu_political_advertising:EuPoliticalAdvertisingStatus !missing_eu_political_advertising_declaration:bool
    ${within('network_settings', 'target_google_search:bool target_search_network:bool target_content_network:bool')}
    ${within('network_settings', 'target_partner_search_network:bool target_youtube:bool')}
    ${within('geo_target_type_setting', 'positive_geo_target_type:PositiveGeoTargetType negative_geo_target_type:NegativeGeoTargetType')}
    !accessible_bidding_strategy bidding_strategy !bidding_strategy_type:BiddingStrategyType !bidding_strategy_system_status:BiddingStrategySystemStatus
    manual_cpc.enhanced_cpc_enabled:bool ${BID_TARGETS}`,
  accessible_bidding_strategy: fixed(`id:int64 name type:BiddingStrategyType owner_customer_id:int64 ${BID_TARGETS}`),
  shared_set: '!id:int64 name !type:SharedSetType !status:SharedSetStatus !member_count:int64 !reference_count:int64',
  shared_criterion: fixed(
    'shared_set criterion_id:int64 type:CriterionType negative:bool keyword.text keyword.match_type:KeywordMatchType',
  ),
  campaign_shared_set: fixed('campaign shared_set status:CampaignSharedSetStatus'),
  campaign_budget: `!id:int64 name amount_micros:int64 total_amount_micros:int64 !status:BudgetStatus !period:BudgetPeriod
    !type:BudgetType delivery_method:BudgetDeliveryMethod explicitly_shared:bool !reference_count:int64
    !has_recommended_budget:bool !recommended_budget_amount_micros:int64`,
  campaign_criterion: `!campaign status:CampaignCriterionStatus bid_modifier:float ${CRITERION} !device.type:Device
    ${fixed(within('proximity', 'radius:double radius_units:ProximityRadiusUnits address.city_name'))}
    ${fixed(within('proximity.geo_point', 'latitude_in_micro_degrees:int32 longitude_in_micro_degrees:int32'))}
    ${fixed(within('ad_schedule', 'day_of_week:DayOfWeek start_hour:int32 end_hour:int32 start_minute:MinuteOfHour end_minute:MinuteOfHour'))}`,
  ad_group: `!id:int64 name status:AdGroupStatus !type:AdGroupType !campaign !labels:string[] ${TRACKING}
    !primary_status:AdGroupPrimaryStatus !primary_status_reasons:AdGroupPrimaryStatusReason[]
    cpc_bid_micros:int64 cpm_bid_micros:int64 target_cpa_micros:int64 target_roas:double optimized_targeting_enabled:bool
    ad_rotation_mode:AdGroupAdRotationMode targeting_setting.target_restrictions:message[] !audience_setting.use_audience_grouped:bool !base_ad_group
    !effective_cpc_bid_micros:int64 !effective_target_cpa_micros:int64 !effective_target_roas:double`,
  ad_group_ad: `status:AdGroupAdStatus !ad_group !ad_strength:AdStrength !action_items:string[] !labels:string[]
    !primary_status:AdGroupAdPrimaryStatus !primary_status_reasons:AdGroupAdPrimaryStatusReason[]
    !policy_summary.approval_status:PolicyApprovalStatus !policy_summary.review_status:PolicyReviewStatus
    !policy_summary.policy_topic_entries:message[] ${fixed(within('ad', `resource_name ${AD}`))}`,
  ad: AD,
  ad_group_criterion: `!ad_group status:AdGroupCriterionStatus bid_modifier:double ${CRITERION} !audience.audience !labels:string[]
    cpc_bid_micros:int64 !effective_cpc_bid_micros:int64 final_urls:string[] final_mobile_urls:string[] ${TRACKING} !quality_info.quality_score:int32
    !approval_status:AdGroupCriterionApprovalStatus !system_serving_status:CriterionSystemServingStatus`,
  asset_group: `!id:int64 name status:AssetGroupStatus !campaign final_urls:string[] final_mobile_urls:string[] path1 path2
    ${TRACKING} !ad_strength:AdStrength
    !primary_status:AssetGroupPrimaryStatus !primary_status_reasons:AssetGroupPrimaryStatusReason[]`,
  asset_group_asset: `!asset_group !asset field_type:AssetFieldType status:AssetLinkStatus !source:AssetSource
    !policy_summary.approval_status:PolicyApprovalStatus !policy_summary.review_status:PolicyReviewStatus`,
  asset_group_signal: fixed(
    'asset_group audience.audience search_theme.text approval_status:AssetGroupSignalApprovalStatus',
  ),
  customer_asset: ASSET_LINK,
  campaign_asset: `!campaign ${ASSET_LINK}`,
  ad_group_asset: `!ad_group ${ASSET_LINK}`,
  label: '!id:int64 name !status:LabelStatus text_label.background_color text_label.description',
  campaign_label: '!campaign !label',
  ad_group_label: '!ad_group !label',
  ad_group_ad_label: '!ad_group_ad !label',
  ad_group_criterion_label: '!ad_group_criterion !label',
  audience: '!id:int64 name description !status:AudienceStatus scope:AudienceScope !asset_group dimensions:message[]',
  experiment: `!experiment_id:int64 name description suffix type:ExperimentType status:ExperimentStatus start_date end_date
    !sync_enabled:bool !long_running_operation`,
  experiment_arm: '!experiment name control:bool traffic_split:int64 campaigns:string[] !in_design_campaigns:string[]',
  custom_audience: '!id:int64 name description !status:CustomAudienceStatus type:CustomAudienceType',
  asset: `!id:int64 name !type:AssetType !source:AssetSource final_urls:string[] final_mobile_urls:string[] ${TRACKING} !text_asset.text
    ${fixed(within('image_asset', 'file_size:int64 mime_type:MimeType full_size.url full_size.width_pixels:int64 full_size.height_pixels:int64'))}
    !youtube_video_asset.youtube_video_id !youtube_video_asset.youtube_video_title
    ${within('sitelink_asset', 'link_text description1 description2')} callout_asset.callout_text
    structured_snippet_asset.header structured_snippet_asset.values:string[] !call_to_action_asset.call_to_action:CallToActionType`,
  user_list: `!id:int64 name description !type:UserListType membership_status:UserListMembershipStatus
    membership_life_span:int64 !size_for_display:int64 !size_for_search:int64 eligible_for_search:bool !eligible_for_display:bool`,
  conversion_action: `!id:int64 name status:ConversionActionStatus !type:ConversionActionType !origin:ConversionOrigin
    category:ConversionActionCategory primary_for_goal:bool include_in_conversions_metric:bool
    counting_type:ConversionActionCountingType click_through_lookback_window_days:int64 view_through_lookback_window_days:int64`,
  change_event: fixed(`change_date_time change_resource_type:ChangeEventResourceType change_resource_name
    client_type:ChangeClientType user_email old_resource:message new_resource:message changed_fields:message
    resource_change_operation:ResourceChangeOperation campaign ad_group asset`),
  search_term_view: fixed('search_term ad_group status:SearchTermTargetingStatus'),
  campaign_search_term_view: fixed('search_term campaign'),
  keyword_view: '',
  age_range_view: '',
  gender_view: '',
  geographic_view: fixed('country_criterion_id:int64 location_type:GeoTargetingType'),
  user_interest: fixed(
    'user_interest_id:int64 name taxonomy_type:UserInterestTaxonomyType user_interest_parent launched_to_all:bool',
  ),
  language_constant: fixed('id:int64 code name targetable:bool'),
  geo_target_constant: fixed(
    'id:int64 name canonical_name country_code target_type parent_geo_target status:GeoTargetConstantStatus',
  ),
  currency_constant: fixed(
    'code name symbol billable_unit_micros:int64 demand_gen_info.minimum_budget_per_day_micros:int64',
  ),
};

/** Besides messages. */
export const UNFILTERABLE = [
  'change_event.change_resource_name',
  'ad_group_ad.action_items',
  'customer.conversion_tracking_setting.conversion_tracking_id',
];

/** How the names end of fields that cannot be sorted by, besides lists and what cannot be filtered on. Most hold a resource name. */
export const UNSORTABLE = `resource_name campaign campaign_budget ad_group asset_group asset shared_set bidding_strategy accessible_bidding_strategy
  geo_target_constant language_constant topic_constant user_list user_interest_category
  client_type brand_guidelines_enabled device.type asset_group.primary_status`;

export type ResourceType = keyof typeof RESOURCE_FIELDS;
