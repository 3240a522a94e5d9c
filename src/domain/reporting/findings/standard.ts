import { z } from 'zod';
import type { Layers } from '../../layered-settings.js';
import { DEFAULT_FATIGUE_LIMITS } from '../fatigue.js';

export const AD_STRENGTHS = ['poor', 'average', 'good', 'excellent'] as const;

const percent = z.number().min(1).max(1000);
const frequency = z.number().min(1).max(100);
const listOf = (pattern: RegExp, form: string) => z.array(z.string().max(100).regex(pattern, form)).max(250);
const names = (example: string) => listOf(/^[a-z][a-z\d_]*$/, `Use names in lower case, such as ${example}`);
const urlTags = z
  .string()
  .max(1000)
  .regex(/^[\w.-]+=[^\s&#]+(&[\w.-]+=[^\s&#]+)*$/, 'Write a query string, such as utm_source=google&utm_medium=cpc');

/** What the findings are measured against. */
export const standardSettings = z.strictObject({
  disabledRules: names('outside_edit'),
  minAdsPerAdSet: z.int().min(1).max(50),
  minHeadlines: z.int().min(1).max(15),
  minDescriptions: z.int().min(1).max(4),
  minAdStrength: z.enum(AD_STRENGTHS),
  unwantedEnhancements: names('text_generation'),
  allowedCountries: listOf(/^[A-Z]{2}$/, 'Use ISO 3166 codes in capitals, such as US or GB'),
  unwantedNetworks: z.array(z.enum(['audience_network', 'messenger', 'display', 'search_partners'])),
  placements: z.enum(['any', 'automatic', 'feeds']),
  requiredUrlTags: listOf(/^[\w.-]+$/, 'Use names of parameters, such as utm_source'),
  metaUrlTags: urlTags,
  googleUrlTags: urlTags,
  googleNeedsUrlTags: z.enum(['where_used', 'always', 'never']),
  pixelIds: listOf(/^\d+$/, "Use the pixels' ids"),
  minImpressions: z.int().min(100).max(100_000_000),
  clickRateDropPercent: percent.max(99),
  fatigueFrequency: frequency,
  maxFrequency: frequency,
  maxAudienceFrequency: frequency,
  clickCostRisePercent: percent,
  conversionRateDropPercent: percent.max(99),
  minResults: z.int().min(1).max(10_000),
  targetTolerancePercent: percent.min(0),
  peerGapPercent: percent,
  budgetUsedPercent: percent.max(100),
  silentDays: z.int().min(1).max(14),
});
export type StandardSettings = z.infer<typeof standardSettings>;

export const DEFAULT_STANDARD: StandardSettings = {
  disabledRules: [],
  minAdsPerAdSet: 1,
  minHeadlines: 5,
  minDescriptions: 2,
  minAdStrength: 'average',
  unwantedEnhancements: [
    'text_generation',
    'image_background_gen',
    'image_uncrop',
    'image_animation',
    'music_generation',
  ],
  allowedCountries: [],
  unwantedNetworks: ['audience_network', 'display'],
  placements: 'any',
  requiredUrlTags: ['utm_source', 'utm_medium', 'utm_campaign'],
  metaUrlTags:
    'utm_source={{site_source_name}}&utm_medium=paid_social&utm_campaign={{campaign.name}}&utm_content={{ad.name}}',
  googleUrlTags: 'utm_source=google&utm_medium=cpc&utm_campaign={campaignid}&utm_content={creative}',
  googleNeedsUrlTags: 'where_used',
  pixelIds: [],
  ...DEFAULT_FATIGUE_LIMITS,
  maxFrequency: 4,
  maxAudienceFrequency: 8,
  clickCostRisePercent: 40,
  conversionRateDropPercent: 40,
  minResults: 20,
  targetTolerancePercent: 10,
  peerGapPercent: 50,
  budgetUsedPercent: 90,
  silentDays: 3,
};

export type Standard = Layers<StandardSettings>;

export const NO_STANDARD: Standard = { version: 0, workspace: {}, accounts: {} };

export const standardFor = (standard: Standard, accountId?: string): StandardSettings => ({
  ...DEFAULT_STANDARD,
  ...standard.workspace,
  ...standard.accounts[accountId ?? ''],
});
