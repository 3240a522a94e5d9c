import type { AdSetSpec, AdSpec, CampaignDescription } from '../campaigns/description.js';
import type { Entity } from '../campaigns/entity.js';
import { groupBy, present } from '../collections.js';
import { toMajor } from '../money.js';
import { clipped } from '../text.js';
import { type Draft, type Item, LONGEST_NAME, type Partition } from './batch.js';

type Mirrored = Pick<Entity, 'fields'>;

interface Batch {
  id: string;
  draft: Draft;
}

// The planner takes two nodes with one key for the same, even across proposals.
export const itemKey = ({ marks }: Item): string => `ad ${marks[0]}`;
export const adSetKey = ({ id }: Batch, { partition, source }: Item): string =>
  partition ? `partition ${partition} of ${id}` : `ad set ${source.adSetId}`;

/** Where nothing else tells one copy of an ad set from the next, the end of the batch's id does. */
export function partitionName({ id }: Batch, partition: Partition, source: Mirrored | undefined): string {
  const { label, part, isNamed, sourceAdSetId } = partition;
  const own = (label || `Copy ${id.slice(-6)}`) + (part > 1 ? ` (${part})` : '');
  return isNamed ? own : `${clipped(source?.fields.name ?? sourceAdSetId, LONGEST_NAME)} - ${own}`;
}

/** Names of files and folders go in as values, so that braces in them are not taken for placeholders. */
const adOf = (item: Item): AdSpec => ({
  key: itemKey(item),
  copyOf: item.source.adId,
  ...(item.adName ? { name: item.adName } : { name: '{label}', variables: { label: item.name } }),
  media: item.media.map(({ id }) => `drive:${id}`),
  ...item.overrides,
});

function copyOf(batch: Batch, partition: Partition, source: Mirrored): Omit<AdSetSpec, 'ads'> {
  const { sourceAdSetId, isNamed, dailyBudget } = partition;
  const name = partitionName(batch, partition, source);
  return {
    copyOf: sourceAdSetId,
    ...(isNamed ? { name } : { name: '{partition}', variables: { partition: name } }),
    ...(dailyBudget && { dailyBudget: toMajor(dailyBudget) }),
  };
}

/** `built` has the ad set of each partition that an earlier proposal has already created. */
export function describeItems(
  batch: Batch,
  items: Item[],
  sources: Map<string, Mirrored>,
  built: Map<number, string>,
): CampaignDescription {
  const sourceOf = ({ source }: Item) => present(sources.get(source.adSetId), 'source ad set');
  const campaigns = groupBy(items, (item) => present(sourceOf(item).fields.campaignId, 'campaign of an ad set'));
  return {
    campaigns: [...campaigns].map(([id, inCampaign]) => ({
      id,
      adSets: [...groupBy(inCampaign, (item) => adSetKey(batch, item))].map(([key, ads]) => {
        const first = present(ads[0], 'ad of an ad set');
        const partition = batch.draft.partitions.find(({ number }) => number === first.partition);
        const existingId = partition ? built.get(partition.number) : first.source.adSetId;
        return {
          key,
          ...(partition && !existingId ? copyOf(batch, partition, sourceOf(first)) : { id: existingId }),
          ads: ads.map(adOf),
        };
      }),
    })),
  };
}
