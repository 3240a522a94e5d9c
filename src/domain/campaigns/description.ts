import { z } from 'zod';
import { isMediaId, RATIOS } from '../creatives/media.js';
import { amount, country, entityId, instant, text } from '../inputs.js';
import type { Fields } from './fields.js';
import { POST_ID } from './post.js';

/**
 * What to build in one Meta account: the one input of the launch planner, and what drafts and templates store.
 * Amounts are in major units of the account's currency. A campaign or ad set is existing (`id`), a copy (`copyOf`,
 * with whatever else is given as overrides) or new. Rules that span fields are the planner's.
 */

export const MOST_ADS = 500;
export const MOST_ADS_IN_A_SET = 50;
export const MOST_AD_SETS_IN_A_CAMPAIGN = 200;
export const MOST_TEXTS = 5;
export const MOST_NAME_LENGTH = 400;

const OBJECTIVES = ['sales', 'leads', 'traffic', 'awareness', 'engagement'] as const;
const BID_STRATEGIES = ['lowest_cost_without_cap', 'lowest_cost_with_bid_cap', 'cost_cap'] as const;
const POSITIONS = [
  'facebook_feed',
  'facebook_story',
  'facebook_reels',
  'facebook_marketplace',
  'instagram_feed',
  'instagram_story',
  'instagram_reels',
] as const;

/** One of Meta's constants, in any case: `SHOP_NOW`, `shop_now` or `Shop now`. */
const constant = z
  .string()
  .overwrite((word) => word.trim().toLowerCase().replaceAll(' ', '_'))
  .regex(/^[a-z_]{1,64}$/, "Use one of Meta's constants, such as shop_now or purchase");
const ids = z.array(entityId).max(200);
export const age = z.int().min(18).max(65);
export const link = z.url({ protocol: /^https?$/, error: 'Give a whole address that starts with https://' }).max(1000);
const texts = z.array(text(5000)).max(MOST_TEXTS);

const mediaId = z.string().refine(isMediaId, 'Use image:<hash>, video:<id>, staged:<id> or drive:<id>');

const node = {
  /** The caller's own label, handed back with the node's row and faults. */
  key: text(200),
  /** May hold placeholders, as `naming` does. */
  name: text(400),
  copyOf: entityId,
  /** Values for placeholders of its own and of what lies under it. */
  variables: z.record(z.string().regex(/^\w{1,40}$/), text(200)),
};

const budget = { dailyBudget: amount, lifetimeBudget: amount, bidStrategy: z.enum(BID_STRATEGIES) };

const card = z.strictObject({
  media: mediaId,
  headline: text(5000).optional(),
  description: text(5000).optional(),
  link: link.optional(),
});

const adSettings = z
  .strictObject({
    ...node,
    /** One image or video, or the same one in several ratios. A copy without any keeps its source's. */
    media: z
      .array(z.union([mediaId, z.strictObject({ id: mediaId, ratio: z.enum(RATIOS) })]))
      .min(1)
      .max(RATIOS.length),
    cards: z.array(card).min(2).max(10),
    postId: z.string().regex(POST_ID, 'Write it as <page id>_<post id>'),
    pageId: entityId,
    instagramId: entityId,
    primaryTexts: texts,
    headlines: texts,
    descriptions: texts,
    link,
    displayLink: text(255),
    callToAction: constant,
    /** A query string. It may hold our `{placeholders}` and Meta's `{{macros}}`. Empty removes a source's. */
    urlTags: z.string().trim().max(1000),
    /** Meta's automatic enhancements. Off unless given, except that a copy keeps its source's choices. */
    enhancements: z.boolean(),
  })
  .partial();

const targeting = z
  .strictObject({
    countries: z.array(country).max(100),
    regions: ids,
    cities: ids,
    ageMin: age,
    ageMax: age,
    genders: z.array(z.enum(['male', 'female'])).max(2),
    /** Meta's locale keys, ISO 639 codes or English names. */
    languages: z.array(text(60)).max(50),
    interests: ids,
    audiences: ids,
    excludedAudiences: ids,
    advantageAudience: z.boolean(),
  })
  .partial();

export const adSetSettings = z
  .strictObject({
    ...node,
    ...budget,
    bid: amount,
    startAt: instant,
    endAt: instant,
    optimizationGoal: constant,
    pixelId: entityId,
    conversionEvent: constant,
    targeting,
    placements: z.union([z.enum(['automatic', 'feeds']), z.array(z.enum(POSITIONS)).min(1)]),
    beneficiary: text(512),
    /** The beneficiary, unless given. */
    payer: text(512),
  })
  .partial();

const adSet = adSetSettings.extend({ id: entityId.optional(), ads: z.array(adSettings).max(MOST_ADS) });

const campaign = z
  .strictObject({
    ...node,
    ...budget,
    id: entityId,
    objective: z.enum(OBJECTIVES),
    specialAdCategories: z.array(z.enum(['housing', 'employment', 'financial_products_services'])).max(3),
  })
  .partial()
  .extend({ adSets: z.array(adSet).max(MOST_ADS) });

export const campaignDescription = z.strictObject({
  /** If given, it must be the account's. */
  currency: z.string().toUpperCase().length(3).optional(),
  /** For whatever has no name of its own. */
  naming: z.strictObject({ campaign: node.name, adSet: node.name, ad: node.name }).partial().optional(),
  variables: node.variables.optional(),
  /** What every ad, and every ad set to be created, has unless it says otherwise. */
  defaults: z.strictObject({ adSet: adSetSettings, ad: adSettings }).partial().optional(),
  campaigns: z.array(campaign).min(1).max(MOST_ADS),
});

/** Settings read from the platform: `set` is what people see and what is read back, and `carried` is sent whole. */
export interface Verbatim {
  set: Fields;
  carried: Record<string, unknown>;
}

/**
 * Code may give `source` in place of `copyOf`, having read it itself. No schema admits it, since an agent must not
 * send the platform what the approver does not see.
 */
export type AdSpec = z.infer<typeof adSettings> & {
  source?: Verbatim & { creative?: Verbatim };
  /** An existing creative, in place of all else that an ad shows. */
  creativeId?: string;
};
export type AdSetSpec = Omit<z.infer<typeof adSet>, 'ads'> & { source?: Verbatim; ads: AdSpec[] };
export type CampaignSpec = Omit<z.infer<typeof campaign>, 'adSets'> & { source?: Verbatim; adSets: AdSetSpec[] };
export type CampaignDescription = Omit<z.infer<typeof campaignDescription>, 'campaigns'> & {
  campaigns: CampaignSpec[];
};
