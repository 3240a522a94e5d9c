import { type LiveEntity, nameOf } from '../../../domain/campaigns/entity.js';
import { MOST_SEARCH_ADS } from '../../../domain/campaigns/google-ads/limits.js';
import { groupBy } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import type { AccountClient } from '../../../providers/platform.js';
import { atomicOf } from '../find-parts.js';

/** How many more search ads each of these ad groups can have switched on, once the ads of `pausedIds` are off. */
export async function roomForSearchAds(client: AccountClient, adGroupIds: string[], pausedIds: string[] = []) {
  const ads = await atomicOf(client).list('ad', 'adGroupId', adGroupIds);
  const running = ads.filter(
    ({ id, values }) => values.format === 'responsive_search' && values.status === 'active' && !pausedIds.includes(id),
  );
  const byGroup = groupBy(running, ({ values }) => values.adGroupId);
  return (adGroupId: string): number => Math.max(0, MOST_SEARCH_ADS - (byGroup.get(adGroupId)?.length ?? 0));
}

/** Of ads that are to be switched on, those that Google would refuse after the approval. The first ones get the room. */
export async function crowdedOut(
  client: AccountClient,
  ads: LiveEntity[],
  pausedIds?: string[],
): Promise<LiveEntity[]> {
  const waiting = ads.filter(({ fields }) => fields.format === 'responsive_search' && fields.status === 'paused');
  if (waiting.length === 0) return [];
  const byGroup = groupBy(waiting, ({ fields }) => String(fields.adGroupId));
  const roomIn = await roomForSearchAds(client, [...byGroup.keys()], pausedIds);
  return [...byGroup].flatMap(([adGroupId, own]) => own.slice(roomIn(adGroupId)));
}

export const noRoomFor = (ad: LiveEntity) =>
  new Refusal(
    'too_many_ads',
    `An ad group runs ${MOST_SEARCH_ADS} search ads at most, so the ad "${nameOf(ad)}" cannot be resumed. Pause another of its ads, first or in the same batch.`,
  );
