import { chunksOf } from '../../collections.js';
import type { AdSetSpec, AdSpec, CampaignDescription, CampaignSpec } from '../description.js';
import type { Entity } from '../entity.js';
import type { Answers } from './answers.js';

export const OBJECTIVE_OF = { Sales: 'sales', Traffic: 'traffic', Leads: 'leads' } as const;

/** Where the ads go. Without a campaign, it is a new one. */
export interface Target {
  campaign?: Entity;
  adSet?: Entity;
}

export interface Schedule {
  /** Without it, delivery starts on activation. */
  startAt?: string;
  endAt?: string;
}

export interface CompleteBrief {
  /** Only the answers that apply. */
  brief: Answers;
  target: Target;
  schedule: Schedule;
  /** The purpose, or else the folder's name. */
  label: string;
}

const isPerAd = ({ layout }: Answers) => layout === 'ad_set_per_ad' || layout === 'campaign_per_ad';

/** Which level gets the daily budget. An ad set for each ad is a test, which a shared budget would skew. */
export function budgetLevelOf(brief: Answers, { campaign }: Target): 'campaign' | 'ad_set' {
  if (campaign) return 'ad_set';
  return brief.options?.budgetOn ?? (brief.layout === 'ad_set_per_ad' ? 'ad_set' : 'campaign');
}

/** The ads of each ad set. There is always one ad set. */
export function inAdSets<Ad>(brief: Answers, ads: Ad[]): Ad[][] {
  const size = isPerAd(brief) ? 1 : (brief.options?.adsPerAdSet ?? Infinity);
  return ads.length <= size ? [ads] : chunksOf(ads, size);
}

export function describeBrief({ brief, target, schedule, label }: CompleteBrief, ads: AdSpec[]): CampaignDescription {
  const { options = {}, dailyBudget, objective, layout } = brief;
  const { naming, placements, payer, targeting, specialAdCategories } = options;
  const { urlTags, enhancements, callToAction, instagramId } = options;
  const level = budgetLevelOf(brief, target);
  const perAd = isPerAd(brief) && ads.length > 0;

  const groups = inAdSets(brief, ads);
  const adSets = groups.map((own, index): AdSetSpec => {
    const variables = perAd ? own[0]?.variables : undefined;
    return { key: `ad set ${variables?.creative ?? index + 1}`, variables, ads: own };
  });
  const newCampaign = (own: AdSetSpec[], variables?: AdSpec['variables']): CampaignSpec => ({
    key: `campaign ${variables?.creative ?? 1}`,
    variables,
    objective: objective && OBJECTIVE_OF[objective],
    specialAdCategories,
    dailyBudget: level === 'campaign' ? dailyBudget : undefined,
    adSets: own,
  });
  const campaignsOf = (): CampaignSpec[] => {
    if (target.campaign)
      return [{ id: target.campaign.id, adSets: target.adSet ? [{ id: target.adSet.id, ads }] : adSets }];
    return layout === 'campaign_per_ad'
      ? adSets.map((adSet) => newCampaign([adSet], adSet.variables))
      : [newCampaign(adSets)];
  };

  const { pixelId, conversionEvent, countries, languages, beneficiary } = brief;
  const adSet = {
    dailyBudget: level === 'ad_set' ? dailyBudget : undefined,
    ...schedule,
    pixelId,
    conversionEvent,
    placements,
    beneficiary,
    payer,
    targeting: {
      ...targeting,
      countries,
      languages: languages?.filter((language) => language.toLowerCase() !== 'all'),
    },
  };
  return {
    variables: { purpose: label },
    naming: {
      campaign: `{purpose} - ${layout === 'campaign_per_ad' && perAd ? '{creative}' : '{objective}'} - {date}`,
      adSet: perAd ? '{purpose} - {creative}' : `{purpose} - {countries}${groups.length > 1 ? ' - {n}' : ''}`,
      ad: '{creative}',
      ...naming,
    },
    defaults: {
      adSet: target.adSet ? undefined : adSet,
      ad: { pageId: brief.pageId, link: brief.destinationUrl, urlTags, enhancements, callToAction, instagramId },
    },
    campaigns: campaignsOf(),
  };
}
