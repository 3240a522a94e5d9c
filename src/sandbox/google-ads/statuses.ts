import type { View } from './view.js';
import { type Data, valueAt } from './vocabulary/schema.js';

const isEnabled = (data: Data) => data.status === 'ENABLED';
const isDisapproved = (ad: Data) => valueAt(ad, ['policySummary', 'approvalStatus']) === 'DISAPPROVED';
const isInReview = (ad: Data) => valueAt(ad, ['policySummary', 'reviewStatus']) === 'REVIEW_IN_PROGRESS';
const primary = (primaryStatus: string, ...primaryStatusReasons: string[]) => ({ primaryStatus, primaryStatusReasons });

/** Paused or removed, itself or above. Each key is how the reasons name that level. */
function stopped(levels: Record<string, Data | undefined>) {
  const halts = Object.entries(levels).filter(([, data]) => data && !isEnabled(data));
  if (halts.length === 0) return undefined;
  const status = halts.some(([, data]) => data?.status === 'REMOVED') ? 'REMOVED' : 'PAUSED';
  return primary(status, ...halts.map(([level, data]) => `${level}_${data?.status}`));
}

const hasEnded = (view: View, campaign: Data | undefined) =>
  campaign?.endDateTime !== undefined && String(campaign.endDateTime) < view.today;

function outOfRun(view: View, campaign: Data | undefined, status = 'NOT_ELIGIBLE') {
  if (String(campaign?.startDateTime).slice(0, 10) > view.today) return primary('PENDING', 'CAMPAIGN_PENDING');
  return hasEnded(view, campaign) ? primary(status, 'CAMPAIGN_ENDED') : undefined;
}

/** Nothing under it can serve. `kind` is how the reasons name the children. */
function empty(children: Data[], kind: string) {
  if (children.some(isEnabled)) return undefined;
  return primary('NOT_ELIGIBLE', children.some(({ status }) => status === 'PAUSED') ? `${kind}_PAUSED` : `NO_${kind}`);
}

/** Whether an ad is switched on, and yet disapproved. */
export const isHeldBack = (view: View) => (ad: Data) => isEnabled(ad) && isDisapproved(withContent(view, ad));

const limitedBy = (reasons: Record<string, boolean>) => {
  const given = Object.keys(reasons).filter((reason) => reasons[reason]);
  return primary(given.length > 0 ? 'LIMITED' : 'ELIGIBLE', ...given);
};

/** The ads or asset groups of a campaign. */
export const servedBy = (view: View, campaign: Data): Data[] => [
  ...view.list('ad_group', campaign).flatMap((group) => view.list('ad_group_ad', group)),
  ...view.list('asset_group', campaign),
];

export const isHeldByBudget = (view: View, campaign: Data): boolean =>
  isEnabled(campaign) &&
  servedBy(view, campaign).some((ad) => view.account.get(ad.resourceName)?.performance?.isHeldByBudget);

export function campaignStatus(view: View, campaign: Data): Data {
  const status =
    stopped({ CAMPAIGN: campaign }) ??
    outOfRun(view, campaign, 'ENDED') ??
    (campaign.advertisingChannelType === 'PERFORMANCE_MAX'
      ? empty(view.list('asset_group', campaign), 'ASSET_GROUPS')
      : empty(view.list('ad_group', campaign), 'AD_GROUPS')) ??
    limitedBy({
      BUDGET_CONSTRAINED: isHeldByBudget(view, campaign),
      HAS_ADS_DISAPPROVED: servedBy(view, campaign).some(isHeldBack(view)),
    });
  return { ...status, servingStatus: hasEnded(view, campaign) ? 'ENDED' : 'SERVING' };
}

export function adGroupStatus(view: View, group: Data): Data {
  const campaign = view.get(group.campaign);
  const ads = view.list('ad_group_ad', group);
  return (
    stopped({ CAMPAIGN: campaign, AD_GROUP: group }) ??
    outOfRun(view, campaign) ??
    empty(ads, 'AD_GROUP_ADS') ??
    limitedBy({ HAS_ADS_DISAPPROVED: ads.some(isHeldBack(view)) })
  );
}

/** An ad that was created or edited is reviewed anew, and then approved. */
export function withContent(view: View, link: Data): Data {
  const ad = view.get(valueAt(link, ['ad', 'resourceName']));
  const reviewedAt = valueAt(ad, ['own', 'reviewedAt']);
  if (reviewedAt === undefined) return link;
  const policySummary =
    Number(reviewedAt) > view.now
      ? { approvalStatus: 'UNKNOWN', reviewStatus: 'REVIEW_IN_PROGRESS' }
      : { approvalStatus: 'APPROVED', reviewStatus: 'REVIEWED' };
  return { ...link, ad, policySummary };
}

export function adStatus(view: View, ad: Data): Data {
  const { campaign, ad_group } = view.lineage('ad_group_ad', ad);
  return (
    stopped({ CAMPAIGN: campaign, AD_GROUP: ad_group, AD_GROUP_AD: ad }) ??
    outOfRun(view, campaign) ??
    (isInReview(ad) ? primary('PENDING', 'AD_GROUP_AD_UNDER_REVIEW') : undefined) ??
    (isDisapproved(ad) ? primary('NOT_ELIGIBLE', 'AD_GROUP_AD_DISAPPROVED') : primary('ELIGIBLE'))
  );
}

export function assetGroupStatus(view: View, group: Data): Data {
  const campaign = view.get(group.campaign);
  return stopped({ CAMPAIGN: campaign, ASSET_GROUP: group }) ?? outOfRun(view, campaign) ?? primary('ELIGIBLE');
}
