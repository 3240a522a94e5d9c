import { type Fields, hasBudget } from '../../domain/campaigns/fields.js';
import type { Creation } from '../platform.js';
import { creativeParams } from './creative-params.js';
import type { BudgetUnit } from './currency.js';
import type { Params } from './graph.js';
import { targetingParams } from './targeting-fields.js';

export const updateParams = (fields: Fields, unit: BudgetUnit): Params => ({
  name: fields.name,
  status: fields.status?.toUpperCase(),
  daily_budget: fields.dailyBudget && unit.fromMicros(fields.dailyBudget),
  lifetime_budget: fields.lifetimeBudget && unit.fromMicros(fields.lifetimeBudget),
  bid_amount: fields.bid && unit.fromMicros(fields.bid),
  creative: fields.creativeId && { creative_id: fields.creativeId },
  conversion_domain: fields.conversionDomain,
});

type Writer = (creation: Creation & { thumbnails?: Record<string, string> }) => Params;

/** A copy starts from its source's settings, and takes none of the defaults of something new. */
const CREATE_PARAMS: Partial<Record<Creation['type'], Writer>> = {
  campaign: ({ fields, carried }) => ({
    objective: `OUTCOME_${fields.objective?.toUpperCase()}`,
    start_time: fields.startAt,
    stop_time: fields.endAt,
    ...carried,
    special_ad_categories:
      fields.specialAdCategories?.map((category) => category.toUpperCase()) ?? carried?.special_ad_categories ?? [],
    bid_strategy: fields.bidStrategy?.toUpperCase(),
    is_adset_budget_sharing_enabled: hasBudget(fields)
      ? undefined
      : (carried?.is_adset_budget_sharing_enabled ?? false),
  }),
  ad_group: ({ fields, carried }) => ({
    ...(carried ?? {
      billing_event: 'IMPRESSIONS',
      destination_type: fields.optimizationGoal === 'reach' ? undefined : 'WEBSITE',
    }),
    campaign_id: fields.campaignId,
    bid_strategy: fields.bidStrategy?.toUpperCase(),
    optimization_goal: fields.optimizationGoal?.toUpperCase() ?? carried?.optimization_goal,
    start_time: fields.startAt ?? carried?.start_time,
    end_time: fields.endAt ?? carried?.end_time,
    ...(fields.pixelId && {
      promoted_object: {
        ...(carried?.promoted_object as Params | undefined),
        pixel_id: fields.pixelId,
        custom_event_type: fields.conversionEvent?.toUpperCase(),
      },
    }),
    dsa_beneficiary: fields.beneficiary ?? carried?.dsa_beneficiary,
    dsa_payor: fields.payer ?? carried?.dsa_payor,
    targeting: targetingParams(fields, carried?.targeting as Params | undefined),
  }),
  creative: ({ fields, carried, thumbnails }) => carried ?? creativeParams(fields, undefined, thumbnails),
  // An inline creative saves a round trip, and cannot be left behind without its ad.
  ad: ({ fields, carried, thumbnails }) => ({
    ...carried,
    adset_id: fields.adGroupId,
    creative: fields.creativeId
      ? undefined
      : creativeParams(fields, carried?.creative as Params | undefined, thumbnails),
  }),
};

export function createParams(creation: Creation, unit: BudgetUnit): Params {
  const { type, fields, marker, carried } = creation;
  // Meta makes an entity active when the status is left out.
  const own = updateParams(type === 'creative' ? fields : { ...fields, status: 'paused' }, unit);
  return {
    ...(CREATE_PARAMS[type]?.(creation) ?? carried),
    ...Object.fromEntries(Object.entries(own).filter(([, value]) => value != null)),
    adlabels: [...((carried?.adlabels as object[] | undefined) ?? []), { name: marker }],
  };
}
