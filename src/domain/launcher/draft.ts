import { chunksOf, groupBy, present } from '../collections.js';
import { digestOf } from '../digest.js';
import { Refusal } from '../refusal.js';
import { clipped } from '../text.js';
import { type Draft, type Item, LIMITS, LONGEST_NAME, type Partition, type Tier } from './batch.js';
import { invalidSheet } from './grid.js';
import type { DraftRequest } from './request.js';
import { type Resolve, type Selected, selectAds } from './select.js';

const cut = (name: string) => clipped(name, LONGEST_NAME);

/** Which new ad set an ad belongs in. A name that a sheet gives outranks a folder's. */
function homeOf({ adSetName, ad }: Selected, { mode, folderToAdSet }: DraftRequest): string[] {
  const folder = folderToAdSet ? [ad.folderPath] : [];
  const named = adSetName ? [adSetName] : folder;
  return mode === 'duplicate_adset_per_media' ? [...named, ad.name] : named;
}

function budgetOf(members: Selected[]) {
  const [first, ...others] = members.flatMap(({ budgets }) => budgets);
  const other = others.find(({ amount }) => amount !== first?.amount);
  if (!other) return first?.amount;
  throw invalidSheet(
    `Row ${other.row}, column daily_budget: it differs from row ${first?.row}, whose ad is in the same new ad set. Give one budget, or an adset_name for each.`,
  );
}

/** Sorts the ads into partitions, which are new ad sets, and those into sub-batches, which are proposals. */
export function composeDraft(request: DraftRequest, resolve: Resolve, tier: Tier): Draft {
  const { mode, folderToAdSet, grouping } = request;
  const isAdding = mode === 'add_to_adset';
  if (isAdding && folderToAdSet)
    throw new Refusal(
      'invalid_arguments',
      'folder_to_adset: add_to_adset makes no ad set. Leave it out, or choose duplicate_adset.',
    );
  const limits = LIMITS[tier];
  const { selected, rejected } = selectAds(request, resolve, limits);
  const positions = new Map(selected.map((item, at) => [item, at + 1]));
  const homes = groupBy(selected, (item) => {
    // Two folders may each have a file of one name.
    const files = mode === 'duplicate_adset_per_media' ? item.ad.files.map(({ id }) => id) : [];
    return JSON.stringify([item.source.adSetId, homeOf(item, request), files]);
  });

  const namesakes = groupBy(selected, ({ ad }) => ad.name);
  function labelOf(item: Selected): string {
    const { name, folderPath } = item.ad;
    const isShared =
      mode === 'duplicate_adset_per_media' && namesakes.get(name)?.some(({ ad }) => ad.folderPath !== folderPath);
    return cut(homeOf(item, { ...request, folderToAdSet: folderToAdSet || Boolean(isShared) }).join(' - '));
  }

  const uses = new Map<string, number>();
  const items: Item[] = [];
  const partitions: Partition[] = [];
  let [subBatch, filled] = [1, 0];
  for (const members of homes.values()) {
    const first = present(members[0], 'ad of a partition');
    const label = labelOf(first);
    const dailyBudget = budgetOf(members);
    for (const chunk of chunksOf(members, limits.itemsPerAdSet)) {
      if (filled + chunk.length > limits.itemsPerSubBatch) [subBatch, filled] = [subBatch + 1, 0];
      filled += chunk.length;
      const partition = isAdding ? null : partitions.length + 1;
      const part = (uses.get(`${first.source.adSetId} ${label}`) ?? 0) + 1;
      uses.set(`${first.source.adSetId} ${label}`, part);
      if (partition)
        partitions.push({
          number: partition,
          sourceAdSetId: first.source.adSetId,
          label,
          part,
          isNamed: Boolean(first.adSetName),
          dailyBudget,
          subBatch,
        });
      for (const item of chunk) {
        const { index, row, merged, adName, adSetName, source, overrides, ad } = item;
        items.push({
          position: present(positions.get(item), 'position'),
          index,
          row,
          merged,
          name: cut(ad.name),
          adName,
          source,
          overrides,
          partition,
          subBatch,
          media: ad.files.map(({ id, name, ratio }) => ({ id, name, ratio })),
          marks: ad.files.map(({ id }) => digestOf([id, mode, source, overrides, adName, adSetName]).slice(0, 32)),
        });
      }
    }
  }
  items.sort((a, b) => a.position - b.position);
  return { mode, folderToAdSet, grouping, tier, limits, items, partitions, rejected };
}

/** The same wherever in a sheet the rows stand, and however it was saved. */
export const digestOfDraft = ({ items, partitions, rejected, mode }: Draft, isImport: boolean): string =>
  digestOf({
    mode,
    isImport,
    partitions,
    items: items.map(({ marks, name, partition }) => [marks, name, partition]),
    rejected: rejected.map(({ index, code, message }) => [index, code, message]),
  });
