import { DAY } from '../../../domain/time.js';
import { latest } from '../account.js';
import { changeEvent, momentIn } from '../change-events.js';
import { GROUP_TYPES } from '../constants.js';
import type { Data } from '../vocabulary/schema.js';
import { type AdPlan, type CampaignPlan, type GroupPlan, RATES } from './catalogue.js';
import { APPROVED, adContent, linkAssets } from './creatives.js';
import type { Seeded, Seeder } from './seeder.js';
import { targetAdGroup, targetCampaign } from './targeting.js';

const UTM = 'utm_source=google&utm_medium=cpc&utm_campaign={campaignid}';
const REJECTED = {
  approvalStatus: 'DISAPPROVED',
  reviewStatus: 'REVIEWED',
  policyTopicEntries: [{ topic: 'UNRELIABLE_CLAIMS', type: 'PROHIBITED' }],
};
const COLLEAGUE = { userEmail: 'colleague@example.com', clientType: 'GOOGLE_ADS_WEB_CLIENT' } as const;

const finalUrls = (plan: CampaignPlan, { name }: GroupPlan) => [
  `https://shop.example.com/${name.toLowerCase().replaceAll(' ', '-')}${plan.tags === 'url' ? `?${UTM}` : ''}`,
];

function budgetFor(seeder: Seeder, { name, budget, earlierBudget, sharedBudget, daysLeft }: CampaignPlan): Data {
  const existing =
    sharedBudget &&
    seeder.account
      .list('campaign_budget')
      .map(latest)
      .find((one) => one?.name === sharedBudget);
  if (existing) return existing;
  return seeder.add('campaign_budget', 'campaignBudgets', {
    name: sharedBudget ?? name,
    [daysLeft ? 'totalAmountMicros' : 'amountMicros']: seeder.micros(earlierBudget ?? budget),
    explicitlyShared: !!sharedBudget,
    status: 'ENABLED',
    period: daysLeft ? 'CUSTOM_PERIOD' : 'DAILY',
    type: 'STANDARD',
    deliveryMethod: 'STANDARD',
  });
}

function editAsColleague(seeder: Seeder, before: Data, units: number): void {
  const change = { type: 'campaign_budget', before, after: { ...before, amountMicros: seeder.micros(units) } } as const;
  const event = changeEvent(seeder.account, change, COLLEAGUE, momentIn(seeder.account, seeder.seededAt - 3 * DAY), 0);
  seeder.revise(change.type, change.after, seeder.daysAgo(2));
  if (event) seeder.revise('change_event', event, seeder.daysAgo(2));
}

function perform(seeder: Seeder, { resourceName }: Seeded, plan: CampaignPlan, ad: AdPlan): void {
  const serving = plan.groups.flatMap(({ ads }) => ads).filter(({ isRejected }) => !isRejected);
  const entity = seeder.account.get(resourceName);
  if (!entity || ad.isRejected) return;
  const rates = { ...RATES[plan.channel], ...plan.rates };
  entity.performance = {
    deliveringSince: seeder.daysAgo(seeder.resultDays),
    ...rates,
    share: (plan.sharedBudget ? 0.5 : 1) / serving.length,
    clickRate: rates.clickRate * (serving.indexOf(ad) % 2 === 0 ? 1.05 : 0.9),
    tiringSince: ad.isTiring ? seeder.daysAgo(29) : undefined,
    untrackedSince: plan.untrackedDaysAgo ? seeder.daysAgo(plan.untrackedDaysAgo) : undefined,
  };
}

function seedAdGroup(seeder: Seeder, campaign: Seeded, plan: CampaignPlan, groupPlan: GroupPlan): void {
  const group = seeder.add('ad_group', 'adGroups', {
    name: groupPlan.name,
    campaign: campaign.resourceName,
    status: 'ENABLED',
    type: GROUP_TYPES[plan.channel],
    // Under automated bidding Google still reports a bid, of one billable unit, and does not use it.
    cpcBidMicros: seeder.micros(groupPlan.cpcBid ?? 1),
  });
  targetAdGroup(seeder, group, plan, groupPlan);
  const newAd = ({ headline }: AdPlan): Data => {
    const id = seeder.account.newId();
    const content = adContent(seeder, plan, headline);
    return seeder.put('ad', `ads/${id}`, {
      id,
      finalUrls: finalUrls(plan, groupPlan),
      addedByGoogleAds: false,
      ...content,
      own: { adGroup: group.resourceName },
    });
  };
  for (const adPlan of groupPlan.ads) {
    const ad = (adPlan.isShared && seeder.adsByHeadline.get(adPlan.headline)) || newAd(adPlan);
    seeder.adsByHeadline.set(adPlan.headline, ad);
    const fields = {
      adGroup: group.resourceName,
      status: 'ENABLED',
      adStrength: 'GOOD',
      policySummary: adPlan.isRejected ? REJECTED : APPROVED,
      ad,
    };
    perform(seeder, seeder.put('ad_group_ad', `adGroupAds/${group.id}~${ad.id}`, fields, adPlan.stop), plan, adPlan);
  }
}

function seedAssetGroup(seeder: Seeder, campaign: Seeded, plan: CampaignPlan, groupPlan: GroupPlan): void {
  const [ad] = groupPlan.ads as [AdPlan];
  const group = seeder.add('asset_group', 'assetGroups', {
    name: groupPlan.name,
    campaign: campaign.resourceName,
    status: 'ENABLED',
    adStrength: 'GOOD',
    finalUrls: finalUrls(plan, groupPlan),
  });
  linkAssets(seeder, group, ad.headline);
  perform(seeder, group, plan, ad);
}

export function seedCampaign(seeder: Seeder, plan: CampaignPlan): void {
  const { name, channel, tags } = plan;
  const budget = budgetFor(seeder, plan);
  const fields = {
    name,
    status: 'ENABLED',
    advertisingChannelType: channel,
    experimentType: 'BASE',
    campaignBudget: budget.resourceName,
    startDateTime: `${seeder.firstDay} 00:00:00`,
    endDateTime: plan.daysLeft && `${seeder.daysAgo(-plan.daysLeft)} 23:59:59`,
    containsEuPoliticalAdvertising: 'DOES_NOT_CONTAIN_EU_POLITICAL_ADVERTISING',
    biddingStrategySystemStatus: plan.rates?.isHeldByBudget ? 'LIMITED_BY_BUDGET' : 'ENABLED',
    brandGuidelinesEnabled: channel === 'PERFORMANCE_MAX' ? false : undefined,
    demandGenCampaignSettings: channel === 'DEMAND_GEN' ? { upgradedTargeting: false } : undefined,
    finalUrlSuffix: tags === 'suffix' ? UTM : undefined,
    trackingUrlTemplate: tags === 'template' ? `{lpurl}?${UTM}` : undefined,
    geoTargetTypeSetting: { positiveGeoTargetType: 'PRESENCE', negativeGeoTargetType: 'PRESENCE' },
    networkSettings: {
      targetGoogleSearch: channel === 'SEARCH' || channel === 'PERFORMANCE_MAX',
      targetSearchNetwork: !!plan.sharedBudget,
      targetContentNetwork: channel !== 'SEARCH',
      targetPartnerSearchNetwork: false,
    },
    ...plan.bidding(seeder),
  };
  const campaign = seeder.add('campaign', 'campaigns', fields, plan.stop);
  if (plan.earlierBudget) editAsColleague(seeder, budget, plan.budget);
  targetCampaign(seeder, campaign, plan);
  for (const group of plan.groups)
    (channel === 'PERFORMANCE_MAX' ? seedAssetGroup : seedAdGroup)(seeder, campaign, plan, group);
}
