import type { Metric } from './metrics.js';
import { ofTerm, termStatus } from './search-terms/reporting.js';
import * as sources from './sources.js';
import { adGroupStatus, adStatus, assetGroupStatus, campaignStatus, isHeldByBudget, withContent } from './statuses.js';
import type { View } from './view.js';
import type { ResourceType } from './vocabulary/fields.js';
import { camel, type Data, idsIn, valueAt } from './vocabulary/schema.js';

export interface Resource {
  /** Whose fields can be selected with it. */
  attributed?: ResourceType[];
  /** Whose fields can be selected with it, and then divide its rows as a segment does. */
  segmenting?: ResourceType[];
  /** Without it, the resource has neither metrics nor segments. With it, all segments and its families' metrics, but for `without`. */
  report?: { families: Metric['family'][]; sources: sources.Sources; without?: string[] };
  /** For a view, whose rows are not stored. */
  rows?(view: View): Data[];
  /** It has a row only where there is something to report. */
  isSparse?: boolean;
  /** The segments that its rows carry, under `own.segments`. */
  segments?: string[];
  /** The fields that are worked out at each read. */
  derive?(view: View, data: Data): Data;
}

const CORE: Metric['family'][] = ['traffic', 'conversions', 'all_conversions'];
const CAMPAIGNS_ONLY = ['search_budget_lost_impression_share'];
const IN_CAMPAIGN: ResourceType[] = ['campaign', 'customer'];
const IN_AD_GROUP: ResourceType[] = ['ad_group', ...IN_CAMPAIGN];

/** A campaign has one of these. Each names its `bidding_strategy_type`. */
export const BIDDING_SCHEMES = [
  'manual_cpc',
  'maximize_conversions',
  'maximize_conversion_value',
  'target_cpa',
  'target_roas',
  'target_spend',
  'target_impression_share',
];

const criterionView = (type: ResourceType, families = CORE): Resource => ({
  attributed: ['ad_group_criterion', ...IN_AD_GROUP],
  rows: (view) =>
    view
      .list('ad_group_criterion')
      .filter((criterion) => `${criterion.type}_VIEW` === type.toUpperCase())
      .map(({ resourceName }) => ({
        resourceName: `${view.account.name}/${camel(type)}s/${idsIn(resourceName)}`,
        adGroupCriterion: resourceName,
      })),
  report: { families, sources: sources.ofCriterion(type), without: CAMPAIGNS_ONLY },
});

const labelsOf = (view: View, type: ResourceType, data: Data) => ({
  labels: view
    .list(type, data)
    .map(({ label }) => label)
    .filter((label) => view.get(label)?.status === 'ENABLED'),
});

/** An experiment's campaign draws on the budget of its base until it ends. A draft never does. */
export const campaignsUsing = (view: View, budget: Data): Data[] =>
  view
    .live('campaign', budget)
    .filter(
      ({ experimentType: type, endDateTime = '9999' }) =>
        type === 'BASE' || (type === 'EXPERIMENT' && String(endDateTime) > view.today),
    );

function budgetFigures(view: View, budget: Data): Data {
  const campaigns = campaignsUsing(view, budget);
  const isShort = campaigns.some((campaign) => isHeldByBudget(view, campaign));
  return {
    referenceCount: String(campaigns.length),
    hasRecommendedBudget: isShort,
    recommendedBudgetAmountMicros: isShort ? String(BigInt(String(budget.amountMicros)) * 2n) : undefined,
  };
}

/** A portfolio strategy holds the targets in the campaign's place. */
const biddingOf = (view: View, campaign: Data = {}): Data => view.get(campaign.accessibleBiddingStrategy) ?? campaign;

function effectiveBids(view: View, group: Data): Data {
  const bidding = biddingOf(view, view.get(group.campaign));
  return {
    effectiveCpcBidMicros: bidding.manualCpc ? group.cpcBidMicros : undefined,
    effectiveTargetCpaMicros: group.targetCpaMicros ?? valueAt(bidding, ['maximizeConversions', 'targetCpaMicros']),
    effectiveTargetRoas: group.targetRoas ?? valueAt(bidding, ['maximizeConversionValue', 'targetRoas']),
  };
}

/** What a query can do with each resource in its FROM clause. */
export const RESOURCES: Record<ResourceType, Resource> = {
  customer: { report: { families: [...CORE, 'share'], sources: sources.ofCustomer } },
  customer_client: { attributed: ['customer'] },
  campaign: {
    attributed: ['accessible_bidding_strategy', 'campaign_budget', 'customer'],
    report: { families: [...CORE, 'share', 'reach'], sources: sources.ofCampaign },
    derive: (view, campaign) => ({
      ...campaignStatus(view, campaign),
      ...labelsOf(view, 'campaign_label', campaign),
      missingEuPoliticalAdvertisingDeclaration: !campaign.containsEuPoliticalAdvertising,
      biddingStrategyType: BIDDING_SCHEMES.find((scheme) => biddingOf(view, campaign)[camel(scheme)])?.toUpperCase(),
    }),
  },
  campaign_budget: {
    attributed: ['customer'],
    segmenting: ['campaign'],
    report: { families: CORE, sources: sources.ofBudget, without: ['week', 'month', 'device', 'ad_network_type'] },
    derive: budgetFigures,
  },
  accessible_bidding_strategy: { attributed: ['customer'] },
  shared_set: {
    attributed: ['customer'],
    derive: (view, set) => ({
      memberCount: String(view.list('shared_criterion', set).length),
      referenceCount: String(view.live('campaign_shared_set', set).length),
    }),
  },
  shared_criterion: { attributed: ['shared_set', 'customer'] },
  campaign_shared_set: { attributed: ['shared_set', ...IN_CAMPAIGN] },
  campaign_criterion: { attributed: IN_CAMPAIGN },
  ad_group: {
    attributed: ['accessible_bidding_strategy', ...IN_CAMPAIGN],
    report: { families: [...CORE, 'share'], sources: sources.ofAdGroup, without: CAMPAIGNS_ONLY },
    derive: (view, group) => ({
      ...adGroupStatus(view, group),
      ...effectiveBids(view, group),
      ...labelsOf(view, 'ad_group_label', group),
    }),
  },
  ad_group_ad: {
    attributed: IN_AD_GROUP,
    report: { families: CORE, sources: sources.ofItself },
    derive(view, link) {
      const ad = withContent(view, link);
      return { ...ad, ...adStatus(view, ad), ...labelsOf(view, 'ad_group_ad_label', link) };
    },
  },
  ad: { attributed: ['customer'] },
  ad_group_criterion: {
    attributed: IN_AD_GROUP,
    derive: (view, criterion) => ({
      effectiveCpcBidMicros: criterion.negative
        ? undefined
        : (criterion.cpcBidMicros ?? view.get(criterion.adGroup)?.cpcBidMicros),
      ...labelsOf(view, 'ad_group_criterion_label', criterion),
    }),
  },
  search_term_view: {
    attributed: IN_AD_GROUP,
    rows: ({ account }) => account.terms.inAdGroups,
    isSparse: true,
    segments: ['keyword.ad_group_criterion', 'keyword.info.text', 'keyword.info.match_type', 'search_term_match_type'],
    report: { families: CORE, sources: ofTerm },
    derive: termStatus,
  },
  campaign_search_term_view: {
    attributed: IN_CAMPAIGN,
    rows: ({ account }) => [...account.terms.inCampaigns.values()],
    isSparse: true,
    report: { families: CORE, sources: ofTerm },
  },
  keyword_view: criterionView('keyword_view', [...CORE, 'share']),
  age_range_view: criterionView('age_range_view'),
  gender_view: criterionView('gender_view'),
  geographic_view: {
    attributed: ['customer'],
    segmenting: ['campaign', 'ad_group'],
    report: { families: CORE, sources: sources.ofCountry },
  },
  asset_group: {
    attributed: IN_CAMPAIGN,
    report: { families: CORE, sources: sources.ofItself, without: ['average_cpm', 'video_trueview_views'] },
    derive: assetGroupStatus,
  },
  asset_group_asset: {
    attributed: ['asset', 'asset_group', ...IN_CAMPAIGN],
    report: { families: CORE, sources: sources.ofGroupAsset },
  },
  asset_group_signal: { attributed: ['asset_group', ...IN_CAMPAIGN] },
  asset: { attributed: ['customer'] },
  customer_asset: { attributed: ['asset', 'customer'] },
  campaign_asset: { attributed: ['asset', 'customer'], segmenting: ['campaign'] },
  ad_group_asset: { attributed: ['asset', 'customer'], segmenting: ['ad_group', 'campaign'] },
  label: { attributed: ['customer'] },
  campaign_label: { attributed: ['label', ...IN_CAMPAIGN] },
  ad_group_label: { attributed: ['label', ...IN_AD_GROUP] },
  ad_group_ad_label: { attributed: ['label', 'ad_group_ad', ...IN_AD_GROUP] },
  ad_group_criterion_label: { attributed: ['label', 'ad_group_criterion', ...IN_AD_GROUP] },
  experiment: {
    attributed: ['customer'],
    derive: (view, experiment) =>
      Number(valueAt(experiment, ['own', 'readyAt'])) > view.now ? { status: 'INITIATED' } : {},
  },
  experiment_arm: { attributed: ['experiment', 'customer'] },
  audience: { attributed: ['customer'] },
  custom_audience: { attributed: ['customer'] },
  user_list: { attributed: ['customer'] },
  conversion_action: {
    attributed: ['customer'],
    report: {
      families: ['all_conversions'],
      sources: sources.ofConversionAction,
      without: ['device', 'ad_network_type', 'conversion_action_category'],
    },
  },
  change_event: { attributed: ['asset', ...IN_AD_GROUP] },
  user_interest: {},
  language_constant: {},
  geo_target_constant: {},
  currency_constant: {},
};
