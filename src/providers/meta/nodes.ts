import { z } from 'zod';
import { visibleText } from '../../domain/text.js';

/** Graph nodes as we read them. One shape serves every type, since Meta leaves out whatever is unset. */

export const text = z.string().transform(visibleText);
export const withId = z.object({ id: z.string() });
export const succeeded = z.object({ success: z.literal(true) });
export const named = withId.extend({ name: text.default('') });
const units = z.union([z.string().regex(/^-?\d+$/), z.int()]);
export const instant = z.string().transform((time) => new Date(time).toJSON());
const callToAction = z
  .object({ type: z.string(), value: z.object({ link: text, link_caption: text }).partial() })
  .partial();
const texts = z.array(z.object({ text }).partial());

const label = z.object({ name: z.string() }).partial();

const labelList = z.array(withId.extend({ name: z.string().optional() }));
/** An entity's labels come as a list, or as an edge. */
export const adLabels = z.union([labelList, z.object({ data: labelList }).transform(({ data }) => data)]).default([]);

const storyData = z
  .object({
    link: text,
    message: text,
    name: text,
    title: text,
    description: text,
    link_description: text,
    caption: text,
    image_hash: z.string(),
    video_id: z.string(),
    child_attachments: z.array(
      z.object({ image_hash: z.string(), video_id: z.string(), link: text, name: text, description: text }).partial(),
    ),
    call_to_action: callToAction,
  })
  .partial();

export const creativeNode = z
  .object({
    account_id: z.string(),
    title: text,
    body: text,
    link_url: text,
    image_hash: z.string(),
    video_id: z.string(),
    url_tags: text,
    object_story_id: z.string(),
    instagram_user_id: z.string(),
    degrees_of_freedom_spec: z
      .object({ creative_features_spec: z.record(z.string(), z.object({ enroll_status: z.string() }).partial()) })
      .partial()
      .catch({}),
    object_story_spec: z
      .object({ page_id: z.string(), instagram_user_id: z.string(), link_data: storyData, video_data: storyData })
      .partial(),
    asset_feed_spec: z
      .object({
        bodies: texts,
        titles: texts,
        descriptions: texts,
        images: z.array(z.object({ hash: z.string(), adlabels: z.array(label) }).partial()),
        videos: z.array(z.object({ video_id: z.string(), adlabels: z.array(label) }).partial()),
        link_urls: z.array(z.object({ website_url: text, display_url: text }).partial()),
        call_to_action_types: z.array(z.string()),
        asset_customization_rules: z.array(z.object({ image_label: label, video_label: label }).partial()),
      })
      .partial(),
  })
  .partial()
  .extend({ id: z.string() });
export type CreativeNode = z.infer<typeof creativeNode>;

const ids = z.array(z.object({ id: z.coerce.string() }).transform(({ id }) => id));

const keys = z.array(z.object({ key: z.coerce.string() }).transform(({ key }) => key));

export const targeting = z
  .object({
    geo_locations: z.object({ countries: z.array(z.string()), regions: keys, cities: keys }).partial(),
    age_min: z.number(),
    age_max: z.number(),
    genders: z.array(z.number()),
    locales: z.array(z.coerce.number()),
    targeting_automation: z.object({ advantage_audience: z.number() }).partial(),
    custom_audiences: ids,
    excluded_custom_audiences: ids,
    interests: ids,
    flexible_spec: z.array(z.object({ interests: ids }).partial()),
    publisher_platforms: z.array(z.string()),
    facebook_positions: z.array(z.string()),
    instagram_positions: z.array(z.string()),
  })
  .partial();
export type Targeting = z.infer<typeof targeting>;

export const adNode = z
  .object({
    account_id: z.string(),
    name: text,
    issues_info: z.array(z.object({ error_summary: text, error_message: text }).partial()),
    updated_time: instant,
    campaign_id: z.string(),
    adset_id: z.string(),
    objective: z.string(),
    special_ad_categories: z.array(z.string()),
    daily_budget: units,
    lifetime_budget: units,
    budget_remaining: units,
    bid_strategy: z.string(),
    bid_amount: units,
    start_time: instant,
    stop_time: instant,
    end_time: instant,
    optimization_goal: z.string(),
    promoted_object: z.object({ pixel_id: z.string(), custom_event_type: z.string() }).partial(),
    targeting,
    learning_stage_info: z.object({ status: z.string() }).partial(),
    dsa_beneficiary: text,
    dsa_payor: text,
    conversion_domain: text,
    ad_review_feedback: z
      .object({
        global: z.record(z.string(), text),
        placement_specific: z.record(z.string(), z.record(z.string(), text)),
      })
      .partial()
      .catch({}),
    creative: creativeNode,
  })
  .partial()
  .extend({
    id: z.string(),
    status: z.enum(['ACTIVE', 'PAUSED', 'ARCHIVED', 'DELETED']),
    effective_status: z.string(),
  });
export type AdNode = z.infer<typeof adNode>;

export const nodeWithRelatives = adNode.extend({
  campaign: adNode.optional(),
  adset: adNode.optional(),
  adsets: z.object({ data: z.array(adNode), paging: z.object({ next: z.string() }).partial().optional() }).optional(),
});

export const accountNode = z.object({
  id: z.string(),
  name: text.optional(),
  currency: z.string(),
  timezone_name: z.string(),
  account_status: z.number(),
  min_daily_budget: units.optional(),
  spend_cap: units.optional(),
  amount_spent: units.optional(),
});

export const isSet = (value: unknown): boolean =>
  Array.isArray(value) ? value.length > 0 : Boolean(value) && value !== '0';

const COMMON = 'id,account_id,name,status,effective_status,issues_info,updated_time';
const BUDGET = 'daily_budget,lifetime_budget,budget_remaining,bid_strategy,start_time';
const CREATIVE =
  'id,account_id,title,body,link_url,image_hash,video_id,object_story_id,object_story_spec,asset_feed_spec,url_tags,instagram_user_id,degrees_of_freedom_spec';

export const FIELDS = {
  account: Object.keys(accountNode.shape).join(),
  campaign: `${COMMON},${BUDGET},stop_time,objective,special_ad_categories`,
  ad_group: `${COMMON},${BUDGET},end_time,campaign_id,bid_amount,optimization_goal,promoted_object,targeting,learning_stage_info,dsa_beneficiary,dsa_payor`,
  ad_group_budget: `id,name,status,effective_status,${BUDGET},end_time`,
  ad: `${COMMON},campaign_id,adset_id,conversion_domain,ad_review_feedback,creative{${CREATIVE}}`,
  creative: CREATIVE,
};

export const EDGES = { campaign: 'campaigns', ad_group: 'adsets', ad: 'ads', creative: 'adcreatives' };

const STATUSES = ['ACTIVE', 'PAUSED', 'ARCHIVED', 'IN_PROCESS', 'WITH_ISSUES'];
const AD_STATUSES = ['ADSET_PAUSED', 'PENDING_REVIEW', 'DISAPPROVED', 'PREAPPROVED', 'PENDING_BILLING_INFO'];

/** Lists leave out what is archived unless asked, and refuse to be asked for what is deleted. */
export const LISTED_STATUSES = {
  campaign: STATUSES,
  ad_group: [...STATUSES, 'CAMPAIGN_PAUSED'],
  ad: [...STATUSES, 'CAMPAIGN_PAUSED', ...AD_STATUSES],
};
