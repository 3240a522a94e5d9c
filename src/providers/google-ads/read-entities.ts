import { z } from 'zod';
import {
  type Entity,
  type EntityRef,
  type EntityType,
  type LiveEntity,
  NO_RELATIVES,
  withRelatives,
} from '../../domain/campaigns/entity.js';
import { indexBy, unique } from '../../domain/collections.js';
import { larger } from '../../domain/money.js';
import type { Api, GoogleAccount } from './api.js';
import { distinctAds, toAd, toAdGroup, toAssetGroup, toCampaign } from './entities.js';
import { idIn, resourceNameOf } from './gaql.js';
import { adGroupRow, adRow, assetGroupRow, campaignRow, digits, identified, part } from './rows.js';

type Found = Pick<LiveEntity, 'resources'> & Partial<Pick<LiveEntity, 'adGroup' | 'adGroupNames'>> & { entity: Entity };

const withIds = async <T>(api: Api, from: string, row: z.ZodType<T>, ids: string[], field = `${from}.id`) =>
  ids.length > 0 ? api.all({ from, row, where: [idIn(field, ids)] }) : [];

async function readAds(api: Api, ids: string[]): Promise<Found[]> {
  return distinctAds(await withIds(api, 'ad_group_ad', adRow, ids, 'ad_group_ad.ad.id')).map(({ row, places }) => ({
    entity: toAd(row),
    adGroup: toAdGroup(row),
    adGroupNames: places.map(({ adGroup }) => adGroup.name),
    resources: { adGroupAd: resourceNameOf(api.customerId, 'adGroupAds', `${row.adGroup.id}~${row.adGroupAd.ad.id}`) },
  }));
}

async function readGroups(api: Api, ids: string[]): Promise<Found[]> {
  const adGroups = (await withIds(api, 'ad_group', adGroupRow, ids)).map(toAdGroup);
  const others = ids.filter((id) => !adGroups.some((adGroup) => adGroup.id === id));
  const assetGroups = (await withIds(api, 'asset_group', assetGroupRow, others)).map(toAssetGroup);
  return [
    ...adGroups.map((entity) => ({
      entity,
      resources: { adGroup: resourceNameOf(api.customerId, 'adGroups', entity.id) },
    })),
    ...assetGroups.map((entity) => ({
      entity,
      resources: { assetGroup: resourceNameOf(api.customerId, 'assetGroups', entity.id) },
    })),
  ];
}

/** Google does not say what is left of a total budget, so it is told from all that the campaign has cost. */
async function withRemainingBudgets(api: Api, campaigns: Entity[]): Promise<Entity[]> {
  const ids = campaigns.filter(({ fields }) => fields.lifetimeBudget).map(({ id }) => id);
  const row = z.object({ campaign: identified, metrics: part({ costMicros: digits.default('0') }) });
  const costs = indexBy(await withIds(api, 'campaign', row, ids), ({ campaign }) => campaign.id);
  return campaigns.map((entity) => {
    const [total, cost = 0] = [entity.fields.lifetimeBudget, costs.get(entity.id)?.metrics.costMicros];
    return total ? { ...entity, remainingBudget: String(larger(0n, BigInt(total) - BigInt(cost))) } : entity;
  });
}

async function readCampaigns({ api, profile }: GoogleAccount, ids: string[]): Promise<Found[]> {
  const rows = await withIds(api, 'campaign', campaignRow, ids);
  const campaigns = await withRemainingBudgets(
    api,
    rows.map((row) => toCampaign(row, profile.timeZone)),
  );
  return campaigns.map((entity, index) => ({
    entity,
    resources: {
      campaign: resourceNameOf(api.customerId, 'campaigns', entity.id),
      campaignBudget: resourceNameOf(api.customerId, 'campaignBudgets', String(rows[index]?.campaignBudget.id)),
    },
  }));
}

/** The campaigns that are switched on, among all that draw on these campaigns' shared budgets. */
async function readSharers(api: Api, campaigns: Found[]) {
  const budgetIds = unique(campaigns.flatMap(({ entity }) => entity.fields.sharedBudgetId ?? []));
  if (budgetIds.length === 0) return [];
  return api.all({
    from: 'campaign',
    row: z.object({ campaign: identified, campaignBudget: identified }),
    where: [idIn('campaign_budget.id', budgetIds), "campaign.status = 'ENABLED'"],
  });
}

/** A query or two for campaigns and two for what lies under them, however many. Google gives a budget only with its campaign. */
export async function readEntities(account: GoogleAccount, refs: EntityRef[]): Promise<(LiveEntity | null)[]> {
  const { api } = account;
  const idsOf = (type: EntityType) => unique(refs.filter((ref) => ref.type === type).map(({ id }) => id));
  const campaignIds = idsOf('campaign');
  const readBelow = async () =>
    (await Promise.all([readGroups(api, idsOf('ad_group')), readAds(api, idsOf('ad'))])).flat();
  // A build names its one campaign, which then need not wait for what lies under it.
  const earlyIds = campaignIds.length === 1 ? campaignIds : [];
  const [below, early] = await Promise.all([readBelow(), readCampaigns(account, earlyIds)]);
  const parentIds = below.flatMap(({ entity }) => entity.fields.campaignId ?? []);
  const lateIds = unique([...campaignIds, ...parentIds]).filter((id) => !earlyIds.includes(id));
  const campaigns = [...early, ...(await readCampaigns(account, lateIds))];
  const sharers = await readSharers(api, campaigns);
  const found = indexBy([...campaigns, ...below], ({ entity }) => `${entity.type}:${entity.id}`);

  return refs.map(({ type, id }) => {
    const match = found.get(`${type}:${id}`);
    if (!match) return null;
    const { entity, ...known } = match;
    const campaign = found.get(`campaign:${entity.fields.campaignId}`)?.entity ?? null;
    const owner = campaign ?? entity;
    const otherSpenders = sharers
      .filter((other) => other.campaignBudget.id === owner.fields.sharedBudgetId && other.campaign.id !== owner.id)
      .map((other) => other.campaign.id);
    return withRelatives(entity, { ...NO_RELATIVES, ...known, campaign, otherSpenders });
  });
}
