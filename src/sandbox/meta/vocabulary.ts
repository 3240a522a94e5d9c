/** The names of the Marketing API: its fields, write parameters and enum values. */

const words = (text: string) => text.trim().split(/\s+/) as [string, ...string[]];

export const READ_FIELDS = {
  account: words(`
    account_id account_status ad_account_promotable_objects age agency_client_declaration all_capabilities
    amount_spent attribution_spec balance brand_safety_content_filter_levels business business_city
    business_country_code business_name business_state business_street business_street2 business_zip
    can_create_brand_lift_study capabilities created_time currency custom_audience_info default_dsa_beneficiary
    default_dsa_payor disable_reason end_advertiser end_advertiser_name existing_customers
    expired_funding_source_details extended_credit_invoice_group failed_delivery_checks fb_entity funding_source
    funding_source_details has_migrated_permissions has_page_authorized_adaccount id io_number
    is_attribution_spec_system_default is_ba_skip_delayed_eligible is_direct_deals_enabled
    is_in_3ds_authorization_enabled_market is_notifications_enabled is_personal is_prepay_account is_tax_id_required
    liable_address line_numbers media_agency min_campaign_group_spend_cap min_daily_budget name
    offsite_pixels_tos_accepted opportunity_score owner owner_business partner rf_spec send_bill_to_address
    show_checkout_experience sold_to_address spend_cap tax_id tax_id_status tax_id_type timezone_id timezone_name
    timezone_offset_hours_utc tos_accepted user_access_expire_time user_tasks user_tos_accepted viewable_business`),
  campaign: words(`
    account_id adlabels advantage_state_info bid_strategy boosted_object_id brand_lift_studies budget_rebalance_flag
    budget_remaining buying_type campaign_group_active_time can_create_brand_lift_study can_use_spend_cap
    configured_status created_time daily_budget effective_status has_secondary_skadnetwork_reporting id
    is_adset_budget_sharing_enabled is_budget_schedule_enabled is_direct_send_campaign is_message_campaign
    is_skadnetwork_attribution issues_info last_budget_toggling_time lifetime_budget name objective pacing_type
    primary_attribution promoted_object recommendations smart_promotion_type source_campaign source_campaign_id
    source_recommendation_type special_ad_categories special_ad_category special_ad_category_country spend_cap
    start_time status stop_time topline_id updated_time`),
  adset: words(`
    account_id adlabels adset_schedule anchor_event_attribution_window_days asset_feed_id attribution_spec
    automatic_manual_state bid_adjustments bid_amount bid_constraints bid_info bid_strategy billing_event
    brand_safety_config budget_remaining campaign campaign_active_time campaign_attribution campaign_id
    configured_status created_time creative_sequence creative_sequence_repetition_pattern daily_budget
    daily_min_spend_target daily_spend_cap destination_type dsa_beneficiary dsa_payor effective_status end_time
    existing_customer_budget_percentage frequency_control_specs full_funnel_exploration_mode id instagram_user_id
    is_ba_skip_delayed_eligible is_budget_schedule_enabled is_dynamic_creative is_incremental_attribution_enabled
    issues_info learning_stage_info lifetime_budget lifetime_imps lifetime_min_spend_target lifetime_spend_cap
    max_budget_spend_percentage min_budget_spend_percentage multi_optimization_goal_weight name optimization_goal
    optimization_sub_event pacing_type placement_soft_opt_out promoted_object recommendations
    recurring_budget_semantics regional_regulated_categories regional_regulation_identities review_feedback
    rf_prediction_id source_adset source_adset_id start_time status targeting targeting_optimization_types
    time_based_ad_rotation_id_blocks time_based_ad_rotation_intervals trending_topics_spec updated_time
    use_new_app_click value_rule_set_id value_rules_applied`),
  ad: words(`
    account_id ad_active_time ad_review_feedback ad_schedule_end_time ad_schedule_start_time adlabels adset adset_id
    bid_amount bid_info bid_type campaign campaign_id configured_status conversion_domain conversion_specs
    created_time creative creative_asset_groups_spec demolink_hash display_sequence effective_status
    engagement_audience failed_delivery_checks id issues_info last_updated_by_app_id name placement
    preview_shareable_link priority recommendations source_ad source_ad_id status targeting
    tracking_and_conversion_with_defaults tracking_specs updated_time`),
  creative: words(`
    account_id actor_id ad_disclaimer_spec adlabels applink_treatment asset_feed_spec authorization_category
    auto_update body branded_content branded_content_sponsor_page_id bundle_folder_id call_to_action
    call_to_action_type categorization_criteria category_media_source collaborative_ads_lsb_image_bank_id
    contextual_multi_ads creative_sourcing_spec degrees_of_freedom_spec destination_set_id destination_spec
    dynamic_ad_voice effective_authorization_category effective_instagram_media_id effective_object_story_id
    enable_direct_install enable_launch_instant_app facebook_branded_content format_transformation_spec id
    image_crops image_hash image_url instagram_branded_content instagram_permalink_url instagram_user_id
    interactive_components_spec link_deep_link_url link_destination_display_url link_og_id link_url
    media_sourcing_spec messenger_sponsored_message name object_id object_store_url object_story_id
    object_story_spec object_type object_url omnichannel_link_spec page_welcome_message
    photo_album_source_object_story_id place_page_set_id platform_customizations playable_asset_id
    portrait_customizations product_data product_set_id recommender_settings regional_regulation_disclaimer_spec
    source_facebook_post_id source_instagram_media_id status template_url template_url_spec thumbnail_id
    thumbnail_url title url_tags use_page_actor_override video_id`),
  image: words(`
    account_id created_time creatives hash height id is_associated_creatives_in_adgroups name original_height
    original_width owner_business permalink_url status updated_time url url_128 width`),
  label: words('account created_time id name updated_time'),
  page: words('access_token id name'),
  pixel: words(`
    automatic_matching_fields can_proxy code config creation_time creator data_use_setting description
    duplicate_entries enable_auto_assign_to_accounts enable_automatic_matching event_stats event_time_max
    event_time_min first_party_cookie_status has_1p_pixel_event id is_consolidated_container is_created_by_business
    is_crm is_mta_use is_restricted_use is_unavailable last_fired_time last_upload_app last_upload_app_changed_time
    match_rate_approx matched_entries name owner_ad_account owner_business usage user_access_expire_time
    valid_entries`),
  audience: words(`
    account_id approximate_count_lower_bound approximate_count_upper_bound customer_file_source data_source
    data_source_types datafile_custom_audience_uploading_status delete_time delivery_status description
    excluded_custom_audiences external_event_source fields_violating_integrity_policy household_audience id
    included_custom_audiences is_eligible_for_sac_campaigns is_household is_snapshot is_value_based
    lookalike_audience_ids lookalike_spec name operation_status opt_out_link owner_business
    page_deletion_marked_delete_time permission_for_actions pixel_id regulated_audience_spec retention_days
    rev_share_policy_id rule rule_aggregation rule_v2 seed_audience sharing_status subtype time_content_updated
    time_created time_updated`),
  video: words(`
    created_time description embed_html embeddable format from icon id length permalink_url picture published source
    status thumbnails title updated_time`),
  report: words(`
    account_id async_percent_completion async_report_url async_status date_start date_stop emails error_code
    friendly_name id is_async_export is_bookmarked is_running schedule_id time_completed time_ref`),
  activity: words(`
    actor_id actor_name application_id application_name date_time_in_timezone event_time event_type extra_data
    object_id object_name object_type translated_event_type`),
  study: words(`
    business canceled_time client_business cooldown_start_time created_by created_time description end_time id
    measurement_contact name observation_end_time results_first_available_date sales_contact start_time type
    updated_by updated_time`),
  cell: words(`
    ad_entities_count control_percentage id name treatment_percentage`),
  business: words('id name'),
  post: words(`
    attachments call_to_action created_time from full_picture id is_eligible_for_promotion is_published message
    permalink_url`),
  instagram: words('id name profile_picture_url username'),
  user: words('id name'),
};

export const CREATE_PARAMS = {
  campaign: words(`
    adlabels bid_strategy budget_schedule_specs buying_type daily_budget execution_options
    is_adset_budget_sharing_enabled is_budget_schedule_enabled is_direct_send_campaign is_message_campaign
    is_skadnetwork_attribution iterative_split_test_configs lifetime_budget name objective pacing_type
    promoted_object smart_promotion_type source_campaign_id special_ad_categories special_ad_category_country
    spend_cap start_time status stop_time topline_id`),
  adset: words(`
    adlabels adset_schedule attribution_spec automatic_manual_state bid_adjustments bid_amount bid_constraints
    bid_strategy billing_event budget_schedule_specs budget_source budget_split_set_id campaign_attribution
    campaign_id campaign_spec creative_sequence creative_sequence_repetition_pattern daily_budget daily_imps
    daily_min_spend_target daily_spend_cap date_format destination_type dsa_beneficiary dsa_payor end_time
    execution_options existing_customer_budget_percentage frequency_control_specs full_funnel_exploration_mode
    is_ba_skip_delayed_eligible is_budget_schedule_enabled is_dynamic_creative is_incremental_attribution_enabled
    is_sac_cfca_terms_certified lifetime_budget lifetime_imps lifetime_min_spend_target lifetime_spend_cap
    line_number max_budget_spend_percentage min_budget_spend_percentage
    multi_event_conversion_attribution_window_seconds multi_optimization_goal_weight name optimization_goal
    optimization_sub_event pacing_type placement_soft_opt_out promoted_object rb_prediction_id
    regional_regulated_categories regional_regulation_identities rf_prediction_id source_adset_id start_time status
    targeting time_based_ad_rotation_id_blocks time_based_ad_rotation_intervals time_start time_stop topline_id
    trending_topics_spec tune_for_category value_rule_set_id value_rules_applied`),
  ad: words(`
    ad_schedule_end_time ad_schedule_start_time adlabels adset_id adset_spec audience_id bid_amount
    conversion_domain creative creative_asset_groups_spec date_format display_sequence draft_adgroup_id
    engagement_audience execution_options include_demolink_hashes name priority source_ad_id status tracking_specs`),
  creative: words(`
    actor_id ad_disclaimer_spec adlabels applink_treatment asset_feed_spec authorization_category body
    branded_content branded_content_sponsor_page_id bundle_folder_id call_to_action categorization_criteria
    category_media_source contextual_multi_ads creative_sourcing_spec degrees_of_freedom_spec destination_set_id
    destination_spec dynamic_ad_voice enable_launch_instant_app execution_options existing_post_title
    facebook_branded_content format_transformation_spec image_crops image_file image_hash image_url
    instagram_branded_content instagram_permalink_url instagram_user_id interactive_components_spec is_dco_internal
    link_og_id link_url marketing_message_structured_spec media_sourcing_spec name object_id object_story_id
    object_story_spec object_type object_url omnichannel_link_spec page_welcome_message place_page_set_id
    platform_customizations playable_asset_id portrait_customizations product_set_id product_suggestion_settings
    recommender_settings regional_regulation_disclaimer_spec source_facebook_post_id source_instagram_media_id
    template_url template_url_spec thumbnail_url title url_tags use_page_actor_override`),
};

export const UPDATE_PARAMS = {
  campaign: words(`
    adlabels adset_bid_amounts adset_budgets bid_strategy budget_rebalance_flag budget_schedule_specs daily_budget
    execution_options is_adset_budget_sharing_enabled is_budget_schedule_enabled is_direct_send_campaign
    is_message_campaign is_skadnetwork_attribution iterative_split_test_configs lifetime_budget
    migrate_to_advantage_plus name objective pacing_type promoted_object smart_promotion_type special_ad_categories
    special_ad_category special_ad_category_country spend_cap start_time status stop_time`),
  adset: words(`
    account_id adlabels adset_schedule attribution_spec automatic_manual_state bid_adjustments bid_amount
    bid_constraints bid_strategy billing_event budget_schedule_specs campaign_attribution campaign_spec
    creative_sequence creative_sequence_repetition_pattern daily_budget daily_imps daily_min_spend_target
    daily_spend_cap date_format destination_type dsa_beneficiary dsa_payor end_time execution_options
    existing_customer_budget_percentage frequency_control_specs full_funnel_exploration_mode
    is_ba_skip_delayed_eligible is_budget_schedule_enabled is_incremental_attribution_enabled
    is_sac_cfca_terms_certified lifetime_budget lifetime_imps lifetime_min_spend_target lifetime_spend_cap
    max_budget_spend_percentage min_budget_spend_percentage multi_event_conversion_attribution_window_seconds
    multi_optimization_goal_weight name optimization_goal optimization_sub_event pacing_type placement_soft_opt_out
    promoted_object rb_prediction_id regional_regulated_categories regional_regulation_identities rf_prediction_id
    start_time status targeting time_based_ad_rotation_id_blocks time_based_ad_rotation_intervals time_start
    time_stop trending_topics_spec tune_for_category value_rule_set_id value_rules_applied`),
  ad: words(`
    ad_schedule_end_time ad_schedule_start_time adlabels adset_spec audience_id bid_amount conversion_domain
    creative creative_asset_groups_spec display_sequence draft_adgroup_id engagement_audience execution_options
    include_demolink_hashes name priority status tracking_specs`),
  creative: words('account_id adlabels name status'),
};

/** The keys of the objects within a creative. */
export const CREATIVE_KEYS = {
  link: words(`
    ad_context additional_image_index app_link_spec attachment_style automated_product_tags boosted_product_set_id
    branded_content_shared_to_sponsor_status branded_content_sponsor_page_id call_to_action caption
    child_attachments collection_thumbnails customization_rules_spec description event_id force_single_link
    format_option image_crops image_hash image_layer_specs image_overlay_spec is_local_expansion link message
    multi_share_end_card multi_share_optimized name offer_id page_welcome_message picture post_click_configuration
    preferred_image_tags preferred_video_tags retailer_item_ids show_multiple_images static_fallback_spec
    use_flexible_image_aspect_ratio`),
  card: words(`
    android_url call_to_action caption description ig_media_id image_crops image_hash ios_url link
    marketing_message_buttons name picture place_data static_card video_id`),
  video: words(`
    additional_image_index branded_content_shared_to_sponsor_status branded_content_sponsor_page_id call_to_action
    collection_thumbnails customization_rules_spec image_hash image_url link_description message offer_id
    page_welcome_message post_click_configuration retailer_item_ids targeting title video_id`),
  feed: words(`
    ad_formats additional_data app_product_page_id asset_customization_rules audios autotranslate bodies
    call_ads_configuration call_to_action_types call_to_actions captions carousels ctwa_consent_data descriptions
    events groups images link_urls message_extensions onsite_destinations optimization_type promotional_metadata
    reasons_to_shop shops_bundle titles translations upcoming_events videos`),
  features: words(`
    adapt_to_placement add_text_overlay ads_with_benefits advantage_plus_creative app_highlights audio biz_ai
    carousel_to_video catalog_feed_tag creative_stickers customize_product_recommendation cv_transformation
    description_automation dha_optimization dynamic_partner_content enhance_cta fb_feed_tag fb_reels_tag
    fb_story_tag feed_caption_optimization generate_cta hide_price ig_feed_tag ig_glados_feed ig_reels_tag
    ig_stream_tag image_animation image_auto_crop image_background_gen image_brightness_and_contrast
    image_enhancement image_templates image_touchups image_uncrop inline_comment local_store_extension
    media_liquidity_animated_image media_order media_type_automation multi_photo_to_video music_generation
    pac_relaxation product_extensions product_metadata_automation product_tags profile_card profile_extension
    replace_media_text reveal_details_over_time show_destination_blurbs show_summary site_extensions
    standard_enhancements standard_enhancements_catalog text_extraction_for_headline text_extraction_for_tap_target
    text_generation text_optimizations text_overlay_translation text_translation translate_voiceover video_auto_crop
    video_filtering video_highlight video_highlights video_to_image video_uncrop wa_mm_image_filtering
    wa_mm_text_truncation_length`),
};

export const ENUMS = {
  status: words('ACTIVE ARCHIVED DELETED PAUSED'),
  objective: words(
    'OUTCOME_APP_PROMOTION OUTCOME_AWARENESS OUTCOME_ENGAGEMENT OUTCOME_LEADS OUTCOME_SALES OUTCOME_TRAFFIC',
  ),
  specialAdCategory: words(`
    CREDIT EMPLOYMENT FINANCIAL_PRODUCTS_SERVICES HOUSING ISSUES_ELECTIONS_POLITICS NONE ONLINE_GAMBLING_AND_GAMING`),
  bidStrategy: words(`
    COST_CAP LOWEST_COST_WITHOUT_CAP LOWEST_COST_WITH_BID_CAP LOWEST_COST_WITH_MIN_ROAS`),
  optimizationGoal: words(`
    ADVERTISER_SILOED_VALUE AD_RECALL_LIFT APP_INSTALLS APP_INSTALLS_AND_OFFSITE_CONVERSIONS AUTOMATIC_OBJECTIVE
    CONVERSATIONS DERIVED_EVENTS ENGAGED_USERS EVENT_RESPONSES IMPRESSIONS IN_APP_VALUE LANDING_PAGE_VIEWS
    LEAD_GENERATION LINK_CLICKS MEANINGFUL_CALL_ATTEMPT MESSAGING_APPOINTMENT_CONVERSION
    MESSAGING_PURCHASE_CONVERSION NONE OFFSITE_CONVERSIONS PAGE_LIKES POST_ENGAGEMENT PROFILE_AND_PAGE_ENGAGEMENT
    PROFILE_VISIT QUALITY_CALL QUALITY_LEAD REACH REMINDERS_SET SUBSCRIBERS THRUPLAY VALUE VISIT_INSTAGRAM_PROFILE`),
  billingEvent: words(`
    APP_INSTALLS CLICKS IMPRESSIONS LINK_CLICKS LISTING_INTERACTION NONE OFFER_CLAIMS PAGE_LIKES POST_ENGAGEMENT
    PURCHASE THRUPLAY`),
  destinationType: words(`
    APP APPLINKS_AUTOMATIC FACEBOOK FACEBOOK_LIVE FACEBOOK_PAGE IMAGINE INSTAGRAM_DIRECT INSTAGRAM_LIVE
    INSTAGRAM_PROFILE INSTAGRAM_PROFILE_AND_FACEBOOK_PAGE MESSAGING_INSTAGRAM_DIRECT_MESSENGER
    MESSAGING_INSTAGRAM_DIRECT_MESSENGER_WHATSAPP MESSAGING_INSTAGRAM_DIRECT_WHATSAPP MESSAGING_MESSENGER_WHATSAPP
    MESSENGER ON_AD ON_EVENT ON_PAGE ON_POST ON_VIDEO SHOP_AUTOMATIC WEBSITE WHATSAPP`),
  customEventType: words(`
    ACHIEVEMENT_UNLOCKED ADD_PAYMENT_INFO ADD_TO_CART ADD_TO_WISHLIST AD_IMPRESSION COMPLETE_REGISTRATION CONTACT
    CONTENT_VIEW CUSTOMIZE_PRODUCT D2_RETENTION D7_RETENTION DONATE FIND_LOCATION INITIATED_CHECKOUT LEAD
    LEVEL_ACHIEVED LISTING_INTERACTION MESSAGING_CONVERSATION_STARTED_7D OTHER PURCHASE RATE SCHEDULE SEARCH
    SERVICE_BOOKING_REQUEST SPENT_CREDITS START_TRIAL SUBMIT_APPLICATION SUBSCRIBE TUTORIAL_COMPLETION`),
  callToAction: words(`
    ADD_TO_CART APPLY_NOW ASK_ABOUT_SERVICES ASK_FOR_MORE_INFO AUDIO_CALL BOOK_A_CONSULTATION BOOK_NOW BOOK_TRAVEL
    BROWSE_SHOP BUY BUY_NOW BUY_TICKETS BUY_VIA_MESSAGE CALL CALL_ME CALL_NOW CHAT_WITH_US CONFIRM CONTACT
    CONTACT_US DONATE DONATE_NOW DOWNLOAD EVENT_RSVP FIND_A_GROUP FIND_OUT_MORE FIND_YOUR_GROUPS
    FOLLOW_NEWS_STORYLINE FOLLOW_PAGE FOLLOW_USER GET_A_QUOTE GET_DETAILS GET_DIRECTIONS GET_IN_TOUCH GET_OFFER
    GET_OFFER_VIEW GET_PROMOTIONS GET_QUOTE GET_SHOWTIMES GET_STARTED INQUIRE_NOW INSTALL_APP INSTALL_MOBILE_APP
    JOIN_CHANNEL LEARN_MORE LIKE_PAGE LISTEN_MUSIC LISTEN_NOW MAKE_AN_APPOINTMENT MESSAGE_PAGE MOBILE_DOWNLOAD
    NO_BUTTON OPEN_INSTANT_APP OPEN_LINK ORDER_NOW PAY_TO_ACCESS PLAY_GAME PLAY_GAME_ON_FACEBOOK PURCHASE_GIFT_CARDS
    RAISE_MONEY RECORD_NOW REFER_FRIENDS REQUEST_TIME SAY_THANKS SEE_MORE SEE_SHOP SELL_NOW SEND_A_GIFT
    SEND_GIFT_MONEY SEND_UPDATES SHARE SHOP_NOW SHOP_WITH_AI SIGN_UP SOTTO_SUBSCRIBE START_ORDER SUBSCRIBE
    SWIPE_UP_PRODUCT SWIPE_UP_SHOP TRY_DEMO TRY_ON_WITH_AI UPDATE_APP USE_APP USE_MOBILE_APP VIDEO_ANNOTATION
    VIDEO_CALL VIEW_CART VIEW_CHANNEL VIEW_IN_CART VIEW_PRODUCT VISIT_PAGES_FEED VISIT_WEBSITE WATCH_LIVE_VIDEO
    WATCH_MORE WATCH_VIDEO WHATSAPP_MESSAGE WOODHENGE_SUPPORT`),
  attributionWindow: words(`
    1d_click 1d_ev 1d_view 28d_click 28d_view 28d_view_all_conversions 28d_view_first_conversion 7d_click 7d_view
    7d_view_all_conversions 7d_view_first_conversion dda default skan_click skan_click_second_postback
    skan_click_third_postback skan_view skan_view_second_postback skan_view_third_postback`),
};

export const EFFECTIVE_STATUSES = {
  campaign: words(`
    ACTIVE ARCHIVED DELETED IN_PROCESS PAUSED WITH_ISSUES`),
  adset: words(`
    ACTIVE ARCHIVED CAMPAIGN_PAUSED DELETED IN_PROCESS PAUSED WITH_ISSUES`),
  ad: words(`
    ACTIVE ADSET_PAUSED ARCHIVED CAMPAIGN_PAUSED DELETED DISAPPROVED IN_PROCESS PAUSED PENDING_BILLING_INFO
    PENDING_REVIEW PREAPPROVED WITH_ISSUES`),
};
