import { z } from 'zod';
import { sitelink, snippet, webAddress, words } from '../inputs.js';

// What google_ads_build takes, and what a Google template or draft holds. Nothing is required here, since a template
// may supply it. The planner says what is missing, together with everything else that is wrong.

export const CHANNELS = ['search', 'display', 'demand_gen', 'performance_max'] as const;
export type Channel = (typeof CHANNELS)[number];

const id = z.string().refine((text) => /^[1-9]\d{0,17}$/.test(text), "Use Google's own id, a string of digits");
/** One that the account does not have is reported with the other faults. */
const existingId = z.string().refine((text) => text.length > 0 && text.length <= 64, "Use Google's own id");
const amount = z.number().refine((value) => value > 0 && value <= 1e12, 'Give an amount above zero');
const date = z.iso.date('Write a real date as YYYY-MM-DD');
const list = <Item extends z.ZodType>(item: Item, most = 100) =>
  z.array(item).refine((items) => items.length <= most, `Give at most ${most}`);
const some = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

/** Checked in full, but listed in a few words, since the tool's listing is read with every conversation. */
const briefly = <Output>(shape: z.ZodType<Output, Record<string, unknown>>) => z.looseObject({}).pipe(shape);

const texts = list(words);
const keywords = list(words, 5000);
const places = list(words, 1000);

const creative = {
  finalUrl: webAddress,
  headlines: texts,
  longHeadlines: texts,
  descriptions: texts,
  path1: words,
  path2: words,
  images: texts,
  videos: texts,
};

export const adSpec = some({
  ...creative,
  pins: z
    .looseObject({})
    .transform((pins, context) => {
      const { data } = z.record(z.string(), z.int().min(1).max(3)).safeParse(pins);
      if (!data) context.issues.push({ code: 'custom', input: pins, message: 'Give each text a position from 1 to 3' });
      return data ?? {};
    })
    .describe('{"text":position}'),
});

export const adGroupSpec = some({
  id: existingId,
  name: words,
  bid: amount,
  keywords: keywords.describe('[exact], "phrase" or broad'),
  negativeKeywords: keywords,
  userLists: list(id),
  audienceId: id,
  locations: places,
  languages: texts,
  ads: list(adSpec, 50),
});

export const assetGroupSpec = some({ name: words, ...creative, searchThemes: texts, audienceId: id });

export const campaignSpec = some({
  id: existingId,
  name: words,
  type: z.enum(CHANNELS),
  dailyBudget: amount,
  bidding: z.enum(['maximize_clicks', 'maximize_conversions', 'maximize_conversion_value', 'manual_cpc']),
  targetCpa: amount,
  targetRoas: amount.describe('3.5 is 350%'),
  maxCpc: amount,
  startDate: date,
  endDate: date,
  locations: places.describe('US, a place id or worldwide'),
  excludedLocations: places,
  languages: texts.describe('en'),
  negativeKeywords: keywords,
  searchPartners: z.boolean(),
  euPoliticalAds: z.boolean(),
  finalUrlSuffix: z.string().refine((text) => /^[^\s?&\p{C}][^\s\p{C}]{0,2047}$/u.test(text), 'Write it as a=1&b=2'),
  businessName: words,
  logos: texts,
  sitelinks: list(briefly(sitelink), 20).describe('{text,url}'),
  callouts: list(words, 20),
  snippets: list(briefly(snippet), 20).describe('{header,values}'),
});

export const buildDescription = z.strictObject({
  campaign: campaignSpec,
  adGroups: list(adGroupSpec, 500).optional(),
  assetGroups: list(briefly(assetGroupSpec)).optional().describe("An ad's fields, and name, searchThemes, audienceId"),
});

export type AdSpec = z.infer<typeof adSpec>;
export type AdGroupSpec = z.infer<typeof adGroupSpec>;
export type AssetGroupSpec = z.infer<typeof assetGroupSpec>;
export type CampaignSpec = z.infer<typeof campaignSpec>;
export type BuildDescription = z.infer<typeof buildDescription>;
