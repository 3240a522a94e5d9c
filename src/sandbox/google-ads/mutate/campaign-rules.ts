import { billableUnit, constantNamed, GROUP_TYPES } from '../constants.js';
import { failure, notFound, outOfContext } from '../errors.js';
import { BIDDING_SCHEMES, campaignsUsing } from '../resources.js';
import { camel, type Data, snake, valueAt } from '../vocabulary/schema.js';
import { checkDemandGenFloor } from './money-rules.js';
import { type Rule, required } from './rules.js';

export const usableBudget: Rule = ({ view, before, after }) => {
  if (after.campaignBudget === before.campaignBudget) return;
  const budget = view.linked(after, 'campaign_budget');
  if (budget.status === 'REMOVED')
    throw failure('campaignBudgetError.CAMPAIGN_BUDGET_REMOVED', 'The budget was removed.', 'campaign_budget');
  if (!budget.explicitlyShared && campaignsUsing(view, budget).length > 0)
    throw failure(
      'campaignBudgetError.CANNOT_USE_IMPLICITLY_SHARED_CAMPAIGN_BUDGET_WITH_MULTIPLE_CAMPAIGNS',
      'Only explicitly shared campaign budgets can be used with multiple campaigns.',
      'campaign_budget',
    );
  const channel = after.advertisingChannelType;
  if (budget.explicitlyShared && channel === 'PERFORMANCE_MAX')
    throw failure(
      'campaignError.CAMPAIGN_CANNOT_USE_SHARED_BUDGET',
      'The campaign cannot use a shared budget.',
      'campaign_budget',
    );
  if (budget.explicitlyShared && !before.resourceName && (after.maximizeConversions || after.maximizeConversionValue))
    throw failure(
      'biddingError.BIDDING_STRATEGY_TYPE_INCOMPATIBLE_WITH_SHARED_BUDGET',
      'The bidding strategy type is incompatible with a shared budget.',
      'campaign_budget',
    );
  if (channel === 'DEMAND_GEN') checkDemandGenFloor(view, budget, 'campaign_budget');
};

const MAXIMIZING = ['maximize_conversions', 'maximize_conversion_value'];
const SCHEMES_OF: Record<string, string[]> = {
  PERFORMANCE_MAX: MAXIMIZING,
  DEMAND_GEN: [...MAXIMIZING, 'target_cpa', 'target_roas', 'target_spend'],
};

/** A portfolio strategy and the schemes are one `oneof`: masking a field of one puts the campaign on it. */
export const oneBiddingScheme: Rule = ({ view, after, mask }) => {
  const options = [...BIDDING_SCHEMES, 'bidding_strategy'];
  const chosen = options.findLast((option) => mask.some((path) => path.split('.')[0] === option));
  if (!chosen) return;
  if (!(SCHEMES_OF[String(after.advertisingChannelType)] ?? options).includes(chosen)) throw outOfContext(chosen);
  for (const option of [...options, 'accessible_bidding_strategy']) if (option !== chosen) delete after[camel(option)];
  after[camel(chosen)] ??= {};
  if (chosen !== 'bidding_strategy') return;
  after.accessibleBiddingStrategy = String(after.biddingStrategy).replace('/bidding', '/accessibleBidding');
  if (view.account.get(after.accessibleBiddingStrategy)?.type !== 'accessible_bidding_strategy') throw notFound(chosen);
};

export const runDates: Rule = ({ view, before, after }) => {
  if (!after.endDateTime && view.get(after.campaignBudget)?.period === 'CUSTOM_PERIOD')
    throw failure(
      'campaignError.END_DATE_TIME_REQUIRED_FOR_TOTAL_BUDGET',
      'A total budget needs an end date.',
      'end_date_time',
    );
  for (const key of ['startDateTime', 'endDateTime']) {
    if (after[key] === before[key]) continue;
    if (key === 'startDateTime' && before[key] && String(before[key]) < view.today)
      throw failure(
        'campaignError.CANNOT_MODIFY_START_DATE_IF_ALREADY_STARTED',
        'The campaign has started.',
        snake(key),
      );
    if (after[key] === undefined) continue;
    const text = String(after[key]);
    if (new Date(`${text.replace(' ', 'T')}Z`).toJSON()?.slice(0, 19).replace('T', ' ') !== text)
      throw failure(
        'dateError.INVALID_STRING_DATE_TIME_SECONDS',
        "The format should be 'yyyy-mm-dd hh:mm:ss'.",
        snake(key),
      );
    if (text < view.today)
      throw failure('campaignError.CANNOT_SET_DATE_TO_PAST', 'The date is in the past.', snake(key));
  }
  if (after.endDateTime && String(after.endDateTime) < String(after.startDateTime))
    throw failure('dateRangeError.START_DATE_AFTER_END_DATE', 'The start date is after the end date.', 'end_date_time');
};

const CHANNELS = ['SEARCH', 'DISPLAY', 'DEMAND_GEN', 'PERFORMANCE_MAX'];

export const newCampaign: Rule = ({ view, after, mask }) => {
  const channel = after.advertisingChannelType;
  if (!CHANNELS.includes(String(channel)))
    throw failure(
      'operationAccessDeniedError.OPERATION_NOT_PERMITTED_FOR_CAMPAIGN_TYPE',
      `The sandbox does not create ${channel} campaigns.`,
      'advertising_channel_type',
    );
  const schemes = [...BIDDING_SCHEMES, 'bidding_strategy'].filter((scheme) => after[camel(scheme)]);
  if (schemes.length === 0) throw required('campaign_bidding_strategy');
  // An empty message, such as `manualCpc: {}`, sets no leaf.
  mask.push(...schemes);
  if (after.brandGuidelinesEnabled && channel !== 'PERFORMANCE_MAX')
    throw failure(
      'campaignError.BRAND_GUIDELINES_UNSUPPORTED_CHANNEL',
      'Brand guidelines are for Performance Max only.',
      'brand_guidelines_enabled',
    );
  if (channel === 'PERFORMANCE_MAX') after.brandGuidelinesEnabled ??= true;
  if (channel === 'DEMAND_GEN')
    after.demandGenCampaignSettings = { upgradedTargeting: true, ...(after.demandGenCampaignSettings as Data) };
  after.startDateTime ??= `${view.today} 00:00:00`;
  after.geoTargetTypeSetting = {
    positiveGeoTargetType: 'PRESENCE_OR_INTEREST',
    negativeGeoTargetType: 'PRESENCE',
    ...(after.geoTargetTypeSetting as Data),
  };
  after.networkSettings = {
    targetGoogleSearch: channel === 'PERFORMANCE_MAX',
    targetSearchNetwork: false,
    targetContentNetwork: channel !== 'SEARCH',
    targetPartnerSearchNetwork: false,
    ...(after.networkSettings as Data),
  };
};

export const networks: Rule = ({ after }) => {
  const on = (network: string) => valueAt(after, ['networkSettings', `target${network}`]);
  const refuse = (code: string, message: string) => failure(`campaignError.${code}`, message, 'network_settings');
  if (on('PartnerSearchNetwork'))
    throw refuse('CANNOT_TARGET_PARTNER_SEARCH_NETWORK', 'Only some partners of Google can target this network.');
  if (on('SearchNetwork') && !on('GoogleSearch'))
    throw refuse('CANNOT_TARGET_SEARCH_NETWORK_WITHOUT_GOOGLE_SEARCH', 'Search partners need Google Search.');
  if (after.advertisingChannelType === 'DISPLAY' && on('GoogleSearch'))
    throw refuse('CANNOT_TARGET_SEARCH_NETWORK', 'A Display campaign cannot target the search network.');
  if (after.advertisingChannelType === 'SEARCH' && !on('GoogleSearch'))
    throw refuse('CAMPAIGN_MUST_TARGET_AT_LEAST_ONE_NETWORK', 'The campaign must target at least one network.');
};

const EU = 'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK';

/** Only a campaign whose places all lie outside the EU is excused. */
export const euDeclaration: Rule = ({ view, after }) => {
  if (after.containsEuPoliticalAdvertising) return;
  const countries = view
    .live('campaign_criterion', after)
    .filter(({ location, negative }) => location && !negative)
    .map((one) => String(constantNamed(valueAt(one, ['location', 'geoTargetConstant']))?.countryCode));
  if (countries.length === 0 || countries.some((code) => EU.includes(code)))
    throw required('contains_eu_political_advertising');
};

export const newAdGroup: Rule = ({ view, after }) => {
  const campaign = view.linked(after, 'campaign');
  view.refuseRemoved('campaign', campaign, 'campaign');
  const channel = String(campaign.advertisingChannelType);
  if (channel === 'PERFORMANCE_MAX')
    throw failure(
      'adGroupError.CANNOT_ADD_AD_GROUP_FOR_CAMPAIGN_TYPE',
      'This type of campaign has no ad groups.',
      'campaign',
    );
  after.type ??= GROUP_TYPES[channel];
  if (after.type !== GROUP_TYPES[channel])
    throw failure(
      'adGroupError.AD_GROUP_TYPE_NOT_VALID_FOR_ADVERTISING_CHANNEL_TYPE',
      "The ad group's type does not go with the campaign's.",
      'type',
    );
  after.cpcBidMicros ??= String(billableUnit(view.account.customer.currency));
};
