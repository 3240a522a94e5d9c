import { z } from 'zod';

// Google leaves out whatever is unset or empty, and writes 64-bit numbers as text.

export const text = z.string().optional();
export const digits = z.string().regex(/^-?\d+$/);
export const list = <T>(item: z.ZodType<T>) => z.array(item).default([]);

export const count = z.coerce.number().default(0);
export const identified = z.object({ id: digits });
export const named = { id: digits, name: z.string().default('') };

/** A message that is absent when all its fields are. */
export const part = <Shape extends z.ZodRawShape>(shape: Shape) => {
  const message = z.object(shape);
  return message.prefault({} as z.input<typeof message>);
};

const amount = digits.optional();
const texts = list(z.object({ text: z.string().default('') }));
const assets = list(z.object({ asset: text }));
const tracking = { trackingUrlTemplate: text, finalUrlSuffix: text };
const delivery = { primaryStatus: text, primaryStatusReasons: list(z.string()) };
const entity = { ...named, status: z.string() };

const bidTargets = {
  targetCpa: part({ targetCpaMicros: amount }),
  targetRoas: part({ targetRoas: z.number().optional() }),
  maximizeConversions: part({ targetCpaMicros: amount }),
  maximizeConversionValue: part({ targetRoas: z.number().optional() }),
};

const customer = part(tracking);
const campaignAbove = z.object({ ...entity, ...tracking, advertisingChannelType: text, biddingStrategyType: text });

export const campaignRow = z.object({
  customer,
  campaign: campaignAbove.extend({
    ...delivery,
    ...bidTargets,
    startDateTime: text,
    endDateTime: text,
    networkSettings: part({
      targetGoogleSearch: z.boolean().optional(),
      targetSearchNetwork: z.boolean().optional(),
      targetContentNetwork: z.boolean().optional(),
    }),
  }),
  campaignBudget: part({
    id: amount,
    amountMicros: amount,
    totalAmountMicros: amount,
    period: text,
    explicitlyShared: z.boolean().optional(),
    referenceCount: amount,
  }),
  /** A portfolio strategy, which holds the targets in the campaign's place. */
  accessibleBiddingStrategy: part(bidTargets),
});

export const adGroupRow = z.object({
  customer,
  campaign: campaignAbove,
  adGroup: z.object({
    ...entity,
    ...tracking,
    ...delivery,
    cpcBidMicros: amount,
    effectiveTargetCpaMicros: amount,
    effectiveTargetRoas: z.number().optional(),
  }),
});

export const assetGroupRow = z.object({
  customer,
  campaign: campaignAbove,
  assetGroup: z.object({ ...entity, ...tracking, ...delivery, finalUrls: list(z.string()), adStrength: text }),
});

const copy = { headlines: texts, descriptions: texts };
const pictured = { ...copy, marketingImages: assets, squareMarketingImages: assets };

export const adRow = adGroupRow.extend({
  adGroupAd: z.object({
    ...delivery,
    status: z.string(),
    adStrength: text,
    policySummary: part({
      approvalStatus: text,
      reviewStatus: text,
      policyTopicEntries: list(z.object({ topic: text, type: text })),
    }),
    ad: z.object({
      ...tracking,
      id: digits,
      name: text,
      type: text,
      finalUrls: list(z.string()),
      responsiveSearchAd: part(copy),
      responsiveDisplayAd: part(pictured),
      demandGenMultiAssetAd: part(pictured),
      demandGenVideoResponsiveAd: part({ ...copy, videos: assets }),
      expandedTextAd: part({ headlinePart1: text, headlinePart2: text, description: text }),
    }),
  }),
});

export type CampaignRow = z.infer<typeof campaignRow>;
export type AdGroupRow = z.infer<typeof adGroupRow>;
export type AssetGroupRow = z.infer<typeof assetGroupRow>;
export type AdRow = z.infer<typeof adRow>;
