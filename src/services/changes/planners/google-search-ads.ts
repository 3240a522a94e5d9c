import type { LiveEntity } from '../../../domain/campaigns/entity.js';
import { MOST_SEARCH_ADS } from '../../../domain/campaigns/google-ads/limits.js';
import { groupBy } from '../../../domain/collections.js';
import type { AccountClient } from '../../../providers/platform.js';
import { atomicOf } from '../find-parts.js';

/** How many more search ads each of these ad groups can have switched on. */
export async function roomForSearchAds(client: AccountClient, adGroupIds: string[]) {
  const ads = await atomicOf(client).list('ad', 'adGroupId', adGroupIds);
  const running = ads.filter(({ values }) => values.format === 'responsive_search' && values.status === 'active');
  const byGroup = groupBy(running, ({ values }) => values.adGroupId);
  return (adGroupId: string): number => Math.max(0, MOST_SEARCH_ADS - (byGroup.get(adGroupId)?.length ?? 0));
}

/** Of ads that are to be switched on, those that Google would refuse after the approval. The first ones get the room. */
export async function crowdedOut(client: AccountClient, ads: LiveEntity[]): Promise<LiveEntity[]> {
  const waiting = ads.filter(({ fields }) => fields.format === 'responsive_search' && fields.status === 'paused');
  if (waiting.length === 0) return [];
  const byGroup = groupBy(waiting, ({ fields }) => String(fields.adGroupId));
  const roomIn = await roomForSearchAds(client, [...byGroup.keys()]);
  return [...byGroup].flatMap(([adGroupId, own]) => own.slice(roomIn(adGroupId)));
}
