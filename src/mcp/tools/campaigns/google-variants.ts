import { z } from 'zod';
import { words } from '../../../domain/campaigns/google-ads/inputs.js';
import { type GoogleVariable, isGoogleVariable } from '../../../domain/campaigns/google-ads/split-test.js';
import { Refusal } from '../../../domain/refusal.js';
import type { GoogleVariant } from '../../../services/changes/planners/google-split-test/variants.js';
import { amount, text } from '../../inputs.js';
import { parseAt } from './copy-inputs.js';

const texts = z.array(words).max(20);
const assetIds = z
  .array(
    z
      .string()
      .regex(/^((image|video):)?\d{1,18}$/, 'Use an assetId from google_ads_library')
      .overwrite((id) => id.replace(/.*:/, '')),
  )
  .min(1)
  .max(20);

const variant = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject({ name: text(400), ...shape }).partial();

/** A variant can name nothing but what is tested. */
const SHAPES = {
  search_ad_text: variant({ headlines: texts, descriptions: texts, path1: words, path2: words }),
  ad_text: variant({ headlines: texts, longHeadlines: texts, descriptions: texts }),
  google_creative: variant({ images: assetIds, logos: assetIds, videos: assetIds }),
  bidding: variant({
    bidStrategy: z.enum(['maximize_clicks', 'maximize_conversions', 'maximize_conversion_value']),
    targetCpa: amount,
    targetRoas: amount,
    maxCpc: amount,
  }),
  placements: variant({ searchPartners: z.boolean(), displayNetwork: z.boolean() }),
} satisfies Record<GoogleVariable, z.ZodObject>;

export function readGoogleVariants(
  variable: string,
  given: unknown[],
): { variable: GoogleVariable; variants: GoogleVariant[] } {
  if (!isGoogleVariable(variable))
    throw new Refusal(
      'not_supported',
      `variable: ${variable} is for Meta. On Google Ads, use ${Object.keys(SHAPES).join(', ')}.`,
    );
  return { variable, variants: given.map((one, index) => parseAt(`variants[${index}]`, SHAPES[variable], one)) };
}
