import type { z } from 'zod';
import type { Entity, EntityLevel } from '../../domain/campaigns/entity.js';
import type { ListHolder } from '../../domain/campaigns/google-ads/parts.js';
import type { Page } from '../platform.js';
import type { Api, GoogleAccount } from './api.js';
import { LIST_READERS } from './criteria.js';
import { distinctAds, toAd, toAdGroup, toAssetGroup, toCampaign } from './entities.js';
import { inTurn, type Listing } from './paging.js';
import { adGroupRow, adRow, assetGroupRow, campaignRow } from './rows.js';

function withLists<T>(api: Api, from: ListHolder, row: z.ZodType<T>, toEntity: (row: T) => Entity): Listing<Entity> {
  const id = `${from}.id`;
  return async (fromId) => {
    const start = fromId ? [`${id} >= ${fromId}`] : [];
    const { items, next } = await api.wholeKeys({ from, row, where: start, orderBy: id }, (one) => toEntity(one).id);
    if (items.length === 0) return { items: [], next };
    const lists = await LIST_READERS[from](api, next ? [...start, `${id} < ${next}`] : start);
    const complete = (entity: Entity) => ({ ...entity, fields: { ...entity.fields, ...lists.get(entity.id) } });
    return { items: items.map(toEntity).map(complete), next };
  };
}

async function listAds(api: Api, fromId: string | null): Promise<Page<Entity>> {
  const id = 'ad_group_ad.ad.id';
  const { items, next } = await api.wholeKeys(
    { from: 'ad_group_ad', row: adRow, where: [fromId && `${id} >= ${fromId}`], orderBy: id },
    ({ adGroupAd }) => adGroupAd.ad.id,
  );
  return { items: distinctAds(items).map(({ row }) => toAd(row)), next };
}

/** What is removed is listed too, so that its past spend keeps a name. */
export function listEntities({ api, profile }: GoogleAccount, level: EntityLevel, cursor: string | null) {
  const listings: Record<EntityLevel, Listing<Entity>[]> = {
    campaign: [withLists(api, 'campaign', campaignRow, (row) => toCampaign(row, profile.timeZone))],
    ad_group: [
      withLists(api, 'ad_group', adGroupRow, toAdGroup),
      withLists(api, 'asset_group', assetGroupRow, toAssetGroup),
    ],
    ad: [(fromId) => listAds(api, fromId)],
  };
  return inTurn(listings[level], cursor);
}
