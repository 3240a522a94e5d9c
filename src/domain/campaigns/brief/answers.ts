import { z } from 'zod';
import { omit } from '../../collections.js';
import { amount, country, entityId, text } from '../../inputs.js';
import { campaignDescription, link, MOST_ADS, MOST_ADS_IN_A_SET } from '../description.js';
import { documentOf } from '../documents.js';

const { naming, defaults, campaigns } = campaignDescription.shape;
const ad = defaults.unwrap().shape.ad.unwrap().shape;
const adSet = defaults.unwrap().shape.adSet.unwrap().shape;

/** What no question asks for, since each has a default. */
const options = z
  .strictObject({
    naming,
    urlTags: ad.urlTags,
    enhancements: ad.enhancements,
    callToAction: ad.callToAction,
    instagramId: ad.instagramId,
    /** Each folder becomes one ad, with a card for each of its creatives. */
    carousels: z.boolean(),
    copyFromAdId: entityId,
    budgetOn: z.enum(['campaign', 'ad_set']),
    adsPerAdSet: z.int().min(1).max(MOST_ADS_IN_A_SET),
    placements: adSet.placements,
    targeting: adSet.targeting.unwrap().omit({ countries: true, languages: true }),
    payer: adSet.payer,
    specialAdCategories: campaigns.element.shape.specialAdCategories,
  })
  .partial();

/** What a person has said of a launch. Amounts are in major units, and dates are the account's. */
export const briefAnswers = z
  .strictObject({
    accountId: z.string().min(1).max(64),
    purpose: text(4000),
    target: text(400).describe('new, campaign:<id> or ad_set:<id>'),
    source: z.enum(['drive_folder', 'images', 'reuse', 'none']),
    folderId: text(4000),
    creatives: z.array(text(4000)).max(MOST_ADS).describe('Of images or reuse'),
    formats: z.enum(['send_missing', 'as_is']),
    layout: z.enum(['one_ad_set', 'ad_set_per_ad', 'campaign_per_ad']),
    objective: z.enum(['Sales', 'Traffic', 'Leads']),
    pixelId: entityId,
    conversionEvent: text(64),
    countries: z.array(country).min(1).max(100),
    languages: z.array(text(60)).max(50),
    dailyBudget: amount,
    schedule: text(100),
    pageId: entityId,
    beneficiary: text(512),
    destinationUrl: link,
    copy: z.enum(['generate', 'reuse', 'provided']),
    // Listed as a plain object, to keep the listing small.
    options: documentOf(16).pipe(options),
  })
  .partial();

export type Answers = z.infer<typeof briefAnswers>;
export type BriefField = keyof Answers;

export const OPTION_NAMES = Object.keys(options.shape);

/** A budget is among them because it is in the account's currency. */
const OF_ONE_ACCOUNT = ['accountId', 'target', 'creatives', 'pixelId', 'pageId', 'dailyBudget'] as const;

export function withoutAccount(answers: Answers): Answers {
  const { instagramId: _, copyFromAdId: __, ...options } = answers.options ?? {};
  return { ...omit(answers, OF_ONE_ACCOUNT), ...(answers.options && { options }) };
}

/** Later answers win. One that was given for another account, source or folder does not carry over. */
export function mergeAnswers(earlier: Answers, later: Answers): Answers {
  const changes = (field: BriefField) => earlier[field] && later[field] && earlier[field] !== later[field];
  const kept = omit(changes('accountId') ? withoutAccount(earlier) : earlier, [
    ...(changes('source') ? (['creatives', 'folderId', 'formats'] as const) : []),
    ...(changes('folderId') ? (['formats'] as const) : []),
    ...(changes('objective') ? (['conversionEvent'] as const) : []),
  ]);
  return { ...kept, ...later, ...(later.options && { options: { ...kept.options, ...later.options } }) };
}
