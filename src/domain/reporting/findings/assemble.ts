import type { Fields } from '../../campaigns/fields.js';
import { groupBy, indexBy, sumOf } from '../../collections.js';
import { type ResultKind, resultKindOf } from '../figures.js';
import { FEWEST_TO_STOP } from './results.js';
import {
  type AdGroup,
  type AdSums,
  type Campaign,
  type Context,
  countsConversions,
  type MirroredEntity,
  type Slice,
  tally,
  tallyOf,
} from './snapshot.js';

export interface MirrorRows {
  entities: MirroredEntity[];
  campaignSlices: Slice[];
  adGroupSlices: Slice[];
  ads: AdSums[];
  reach: { entityId: string; to: string; frequency: number }[];
}

const MEASURED_OBJECTIVES = ['sales', 'leads', 'conversions', 'traffic', 'awareness'];

/** Whether a Meta ad set optimises for what its campaign's results count. */
export function optimisesFor(kind: ResultKind, { conversionEvent, optimizationGoal = '' }: Fields): boolean {
  if (kind === 'purchases') return conversionEvent === 'purchase';
  return (
    kind !== 'leads' ||
    conversionEvent === 'lead' ||
    ['lead_generation', 'quality_lead'].includes(optimizationGoal ?? '')
  );
}

function kindOf({ fields }: MirroredEntity, slices: Slice[], { platform, client, windows }: Context): ResultKind {
  const own = resultKindOf(fields.objective);
  const isClients =
    platform === 'google_ads' &&
    own === 'conversions' &&
    client &&
    tally(slices, client.resultKind, windows.month).results > 0;
  return isClients ? client.resultKind : own;
}

export const isWithinDates = ({ startAt, endAt }: Pick<Fields, 'startAt' | 'endAt'>, at: Date): boolean =>
  !(startAt && Date.parse(startAt) > Number(at)) && !(endAt && Date.parse(endAt) <= Number(at));

/** Puts an account's rows together as campaigns. */
export function assembleCampaigns(rows: MirrorRows, context: Context): Campaign[] {
  const isRunning = ({ fields }: MirroredEntity) => fields.status === 'active' && isWithinDates(fields, context.at);
  const ofType = groupBy(rows.entities, ({ type }) => type);
  const groupsOf = groupBy(ofType.get('ad_group') ?? [], ({ fields }) => fields.campaignId);
  const adsOf = groupBy(ofType.get('ad') ?? [], ({ fields }) => fields.adGroupId);
  const campaignSlices = groupBy(rows.campaignSlices, ({ entityId }) => entityId);
  const groupSlices = groupBy(rows.adGroupSlices, ({ entityId }) => entityId);
  const adSums = indexBy(rows.ads, ({ entityId }) => entityId);
  const adSumsOf = groupBy(rows.ads, ({ campaignId }) => campaignId);
  const reach = indexBy(
    rows.reach.filter(({ to }) => to >= context.windows.week.to),
    ({ entityId }) => entityId,
  );
  const frequencyOf = (id: string) => reach.get(id)?.frequency ?? null;

  return (ofType.get('campaign') ?? []).map((campaign) => {
    const groups = (groupsOf.get(campaign.id) ?? []).map(
      (group): AdGroup => ({
        ...group,
        isRunning: isRunning(campaign) && isRunning(group),
        ads: (adsOf.get(group.id) ?? []).map((ad) => ({
          ...ad,
          month: adSums.get(ad.id),
          frequency: frequencyOf(ad.id),
        })),
        slices: groupSlices.get(group.id) ?? [],
        frequency: frequencyOf(group.id),
      }),
    );
    const adGroups = groups.filter((group) => group.isRunning);
    const slices = campaignSlices.get(campaign.id) ?? [];
    const resultKind = kindOf(campaign, slices, context);
    const isAimedAtIt =
      context.platform !== 'meta' ||
      (adGroups.length > 0 ? adGroups : groups).some(({ fields }) => optimisesFor(resultKind, fields));
    return {
      ...campaign,
      isRunning: isRunning(campaign),
      adGroups,
      ads: adGroups.flatMap(({ ads }) => ads),
      idleAdGroups: groups.filter((group) => !group.isRunning),
      slices,
      resultKind,
      isMeasured: MEASURED_OBJECTIVES.includes(campaign.fields.objective ?? '') && isAimedAtIt,
      adResults: sumOf(adSumsOf.get(campaign.id) ?? [], (sums) => sums[resultKind]),
    };
  });
}

/** Whether its results may have stopped. Only such a campaign has to be read day by day. */
export const needsDailySlices = (campaign: Campaign, { windows }: Context): boolean =>
  campaign.isRunning &&
  countsConversions(campaign) &&
  tallyOf(campaign, windows.settledMonth).results >= FEWEST_TO_STOP &&
  !campaign.slices.some((slice) => slice.lastDay > windows.settledMonth.to && slice[campaign.resultKind] > 0);
