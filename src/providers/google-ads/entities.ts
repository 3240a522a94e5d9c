import type { Entity, EntityLevel } from '../../domain/campaigns/entity.js';
import type { EntityStatus, Fields } from '../../domain/campaigns/fields.js';
import { biddingName } from '../../domain/campaigns/google-ads/bidding.js';
import { groupBy, present } from '../../domain/collections.js';
import { instantOf } from '../../domain/local-time.js';
import { idOf, inWords } from './gaql.js';
import type { AdGroupRow, AdRow, AssetGroupRow, CampaignRow } from './rows.js';
import { urlTagsOf } from './url-tags.js';

export const STATUSES: Record<string, EntityStatus> = { ENABLED: 'active', PAUSED: 'paused', REMOVED: 'deleted' };

/** What lies under something removed keeps its own status on Google, though it can never run or change again. */
const statusOf = (own: { status: string }, ...parents: { status: string }[]): EntityStatus =>
  parents.some(({ status }) => status === 'REMOVED') ? 'deleted' : (STATUSES[own.status] ?? 'archived');

/** A Google campaign states no objective, so it is told from what the campaign bids for. */
export function objectiveOf(biddingStrategyType = ''): string {
  if (['TARGET_SPEND', 'TARGET_CPC'].includes(biddingStrategyType)) return 'traffic';
  return /IMPRESSION_SHARE|SHARE_OF_VOICE|_CP[MV]$/.test(biddingStrategyType) ? 'awareness' : 'conversions';
}

/** Google writes an unused amount as 0, or not at all. */
export const amountOf = (micros: string | undefined) => (micros && micros !== '0' ? micros : null);

/** Older campaigns have this date in place of no end. */
export const endOf = (time: string | undefined) => (time?.startsWith('2037-12-30') ? undefined : time);

export const formatOf = (adType: string) => adType.toLowerCase().replace(/_ad$/, '');

export const listOrNull = (items: string[] | undefined) => (items?.length ? items : null);

const strengthOf = (grade = '') => (/^(POOR|AVERAGE|GOOD|EXCELLENT)$/.test(grade) ? grade.toLowerCase() : null);

const SAID_BY_STATUS =
  /^(CAMPAIGN|AD_GROUP|AD_GROUP_AD|ASSET_GROUP)_(PAUSED|REMOVED|PENDING|ENDED|DISAPPROVED|UNDER_REVIEW)$|^UN/;
const FAULTS = /MISCONFIGURED|INCOMPLETE|^NO_|^MISSING_/;

interface Delivery {
  status: string;
  primaryStatus?: string;
  primaryStatusReasons: string[];
}

function entityOf(type: EntityLevel, id: string, own: Delivery, fields: Fields): Entity {
  const reasons = own.primaryStatusReasons.filter((reason) => !SAID_BY_STATUS.test(reason));
  const limits = reasons
    .filter((reason) => !FAULTS.test(reason))
    .map((reason) => (reason === 'BIDDING_STRATEGY_LEARNING' ? 'learning' : reason.toLowerCase()));
  return {
    type,
    id,
    fields: { ...fields, deliveryLimits: listOrNull(limits) },
    effectiveStatus: own.primaryStatus ?? own.status,
    review: null,
    issues: reasons.filter((reason) => FAULTS.test(reason)).map((reason) => `Cannot serve fully: ${inWords(reason)}.`),
    updatedAt: null,
    remainingBudget: null,
  };
}

export function toCampaign(row: CampaignRow, timeZone: string): Entity {
  const { customer, campaign, campaignBudget: budget } = row;
  const strategies = [campaign, row.accessibleBiddingStrategy];
  const cpas = strategies.flatMap(({ targetCpa, maximizeConversions }) => [targetCpa, maximizeConversions]);
  const returns = strategies.flatMap(({ targetRoas, maximizeConversionValue }) => [
    targetRoas,
    maximizeConversionValue,
  ]);
  const { targetGoogleSearch, targetSearchNetwork, targetContentNetwork } = campaign.networkSettings;
  const networks = { search: targetGoogleSearch, search_partners: targetSearchNetwork, display: targetContentNetwork };
  const isTotal = budget.period === 'CUSTOM_PERIOD';
  return entityOf('campaign', campaign.id, campaign, {
    name: campaign.name,
    status: statusOf(campaign),
    objective: objectiveOf(campaign.biddingStrategyType),
    channel: campaign.advertisingChannelType?.toLowerCase(),
    dailyBudget: isTotal ? null : amountOf(budget.amountMicros),
    lifetimeBudget: isTotal ? amountOf(budget.totalAmountMicros) : null,
    sharedBudgetId: budget.explicitlyShared || Number(budget.referenceCount) > 1 ? budget.id : null,
    bidStrategy: campaign.biddingStrategyType && biddingName(campaign.biddingStrategyType.toLowerCase()),
    targetCpa: cpas.map(({ targetCpaMicros }) => amountOf(targetCpaMicros)).find(Boolean) ?? null,
    targetRoas: returns.map(({ targetRoas }) => targetRoas).find(Boolean) ?? null,
    startAt: instantOf(campaign.startDateTime, timeZone),
    endAt: instantOf(endOf(campaign.endDateTime), timeZone),
    networks: listOrNull(Object.entries(networks).flatMap(([name, isOn]) => (isOn ? name : []))),
    urlTags: urlTagsOf(campaign, customer),
  });
}

const under = ({ id, advertisingChannelType = 'UNKNOWN' }: AdGroupRow['campaign']): Fields => ({
  campaignId: id,
  channel: advertisingChannelType.toLowerCase(),
});

export const toAdGroup = ({ customer, campaign, adGroup }: AdGroupRow): Entity =>
  entityOf('ad_group', adGroup.id, adGroup, {
    ...under(campaign),
    name: adGroup.name,
    status: statusOf(adGroup, campaign),
    // Under any other strategy Google keeps the amount, and ignores it.
    bid: campaign.biddingStrategyType === 'MANUAL_CPC' ? amountOf(adGroup.cpcBidMicros) : null,
    targetCpa: amountOf(adGroup.effectiveTargetCpaMicros),
    targetRoas: adGroup.effectiveTargetRoas || null,
    urlTags: urlTagsOf(adGroup, campaign, customer),
  });

export function toAssetGroup({ customer, campaign, assetGroup }: AssetGroupRow): Entity {
  const entity = entityOf('ad_group', assetGroup.id, assetGroup, {
    ...under(campaign),
    name: assetGroup.name,
    status: statusOf(assetGroup, campaign),
    format: 'asset_group',
    finalUrl: assetGroup.finalUrls[0],
    adStrength: strengthOf(assetGroup.adStrength),
    urlTags: urlTagsOf(assetGroup, campaign, customer),
  });
  const is = (state: string) => assetGroup.primaryStatusReasons.includes(`ASSET_GROUP_${state}`);
  return { ...entity, review: is('DISAPPROVED') ? 'disapproved' : is('UNDER_REVIEW') ? 'pending' : null };
}

export const copyFields = (headlines: string[] = [], descriptions: string[] = []): Fields => ({
  headline: headlines[0],
  description: descriptions[0],
  headlines: listOrNull(headlines),
  descriptions: listOrNull(descriptions),
});

function contentOf({ ad }: AdRow['adGroupAd']): Fields {
  const { responsiveSearchAd, responsiveDisplayAd, demandGenMultiAssetAd, demandGenVideoResponsiveAd } = ad;
  const { headlinePart1, headlinePart2, description } = ad.expandedTextAd;
  const textsOf = (kind: 'headlines' | 'descriptions', ...older: (string | undefined)[]) =>
    [responsiveSearchAd, responsiveDisplayAd, demandGenMultiAssetAd, demandGenVideoResponsiveAd]
      .flatMap((content) => content[kind].map(({ text }) => text))
      .concat(older.filter((text) => text !== undefined));
  const copy = copyFields(textsOf('headlines', headlinePart1, headlinePart2), textsOf('descriptions', description));
  const [image] = [responsiveDisplayAd, demandGenMultiAssetAd].flatMap((content) => [
    ...content.marketingImages,
    ...content.squareMarketingImages,
  ]);
  return {
    ...copy,
    // Most kinds of ad have no name.
    name: ad.name || copy.headline || `Ad ${ad.id}`,
    format: ad.type && formatOf(ad.type),
    imageHash: idOf(image?.asset),
    videoId: idOf(demandGenVideoResponsiveAd.videos[0]?.asset),
    finalUrl: ad.finalUrls[0],
  };
}

const adStatusOf = ({ campaign, adGroup, adGroupAd }: AdRow) => statusOf(adGroupAd, adGroup, campaign);

export function toAd(row: AdRow): Entity {
  const { customer, campaign, adGroup, adGroupAd } = row;
  const { approvalStatus, reviewStatus, policyTopicEntries } = adGroupAd.policySummary;
  const entity = entityOf('ad', adGroupAd.ad.id, adGroupAd, {
    ...under(campaign),
    ...contentOf(adGroupAd),
    adGroupId: adGroup.id,
    status: adStatusOf(row),
    adStrength: strengthOf(adGroupAd.adStrength),
    urlTags: urlTagsOf(adGroupAd.ad, adGroup, campaign, customer),
  });
  const verdicts = policyTopicEntries
    .filter(({ type = '' }) => /PROHIBITED|LIMITED/.test(type))
    .map(({ topic = 'unnamed', type = '' }) => `Policy "${inWords(topic)}": ${inWords(type)}.`);
  const isPending = reviewStatus === 'REVIEW_IN_PROGRESS';
  return {
    ...entity,
    review: approvalStatus === 'DISAPPROVED' ? 'disapproved' : isPending ? 'pending' : null,
    issues: [...verdicts, ...entity.issues],
  };
}

/** One ad can sit in several ad groups. It is shown in the one where it is most alive, and `places` has all that are left. */
export function distinctAds(rows: AdRow[]): { row: AdRow; places: AdRow[] }[] {
  return [...groupBy(rows, ({ adGroupAd }) => adGroupAd.ad.id).values()].map((all) => {
    const sorted = all.toSorted((a, b) => Number(a.adGroup.id) - Number(b.adGroup.id));
    const places = sorted.filter((row) => adStatusOf(row) !== 'deleted');
    return { row: present(places.find((row) => adStatusOf(row) === 'active') ?? places[0] ?? sorted[0], 'ad'), places };
  });
}
