import { z } from 'zod';
import { period } from './outputs.js';

const blocked = { termCount: z.number(), spend: z.number(), clicks: z.number(), conversions: z.number() };

/** In the preview of a row with new negative keywords: what they would have blocked. */
export const negativeImpact = z.object({
  period,
  missingDays: z.number(),
  ...blocked,
  scopes: z.array(
    z.object({
      name: z.string(),
      conversions: z.number(),
      reportedConversions: z.number(),
      percent: z.number().nullable(),
      earlierPercent: z.number().optional(),
    }),
  ),
  negativeCount: z.number(),
  negatives: z.array(z.object({ negative: z.string(), ...blocked, examples: z.array(z.string()) })),
  conflictCount: z.number(),
  conflicts: z.array(z.object({ negative: z.string(), keyword: z.string(), adGroup: z.string() })),
});
