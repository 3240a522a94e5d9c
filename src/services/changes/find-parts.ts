import {
  hasOwnId,
  identityOf,
  isLinkKind,
  KINDS,
  type ParentField,
  type Part,
  type PartKind,
  referencesIn,
} from '../../domain/campaigns/google-ads/parts.js';
import { type Change, isNewId, type Made, withIds } from '../../domain/changes/atomic.js';
import type { Findings } from '../../domain/changes/atomic-checks.js';
import { groupBy, indexBy, present } from '../../domain/collections.js';
import type { Atomic, PartFilter } from '../../providers/atomic.js';
import type { AccountClient } from '../../providers/platform.js';

export const atomicOf = (client: AccountClient): Atomic => present(client.atomic, 'atomic requests');

const IN_AD_GROUP: PartKind[] = ['ad', 'ad_group_criterion', 'ad_group_asset'];
const IN_ASSET_GROUP: PartKind[] = ['asset_group_asset', 'signal'];
const IN_CAMPAIGN: PartKind[] = ['ad_group', 'asset_group', 'campaign_criterion', 'campaign_asset', 'campaign_list'];

const CONTENTS: Partial<Record<PartKind, { by: ParentField; kinds: PartKind[] }>> = {
  campaign: { by: 'campaignId', kinds: [...IN_CAMPAIGN, ...IN_AD_GROUP, ...IN_ASSET_GROUP] },
  ad_group: { by: 'adGroupId', kinds: IN_AD_GROUP },
  asset_group: { by: 'assetGroupId', kinds: IN_ASSET_GROUP },
  negative_list: { by: 'listId', kinds: ['list_keyword', 'campaign_list'] },
};

/** All that lies under each of some parts of one kind, by their ids. Empty for a kind that holds nothing. */
export async function contentsOf(atomic: Atomic, kind: PartKind, ids: string[]): Promise<Map<string, Part[]>> {
  const held = CONTENTS[kind];
  if (!held) return new Map();
  const parts = (await Promise.all(held.kinds.map((one) => atomic.list(one, held.by, ids)))).flat();
  const byOwner = groupBy(parts, ({ values }) => values[held.by]);
  return new Map(ids.map((id) => [id, byOwner.get(id) ?? []]));
}

interface Search {
  change: Change;
  by: PartFilter;
  value: string;
  /** One of the `keysOf` the part that is wanted. */
  key: string;
}

/** One ad can sit in several ad groups. */
const idKey = (kind: PartKind, id: string, adGroupId?: string | null) => (kind === 'ad' ? `${adGroupId}~${id}` : id);

const keysOf = ({ kind, id, values }: Part) => [
  idKey(kind, id, values.adGroupId),
  identityOf(kind, values),
  ...(isLinkKind(kind) ? [identityOf(kind, values, true)] : []),
];

/** Nothing while it refers to something whose id is not known yet. */
function searchFor(change: Change, made: Made): Search | undefined {
  const { kind } = change;
  const values = change.action === 'create' ? withIds(change.set, made) : change.expect;
  const id = change.action === 'create' ? made[change.id] : change.id;
  if (referencesIn(values).some(isNewId)) return undefined;
  if (id) return { change, by: 'id', value: id, key: idKey(kind, id, values.adGroupId) };
  const by = KINDS[kind].parent ?? (kind === 'asset' ? 'youtubeId' : 'name');
  return { change, by, value: values[by] ?? '', key: identityOf(kind, values, Boolean(values.assetId)) };
}

/**
 * Reads the parts that changes are about, with one query for each kind. What a request created is found by its id, if
 * that is `known`, and otherwise by what tells it from its siblings, one level after another.
 */
export async function findParts(
  atomic: Atomic,
  changes: Change[],
  known: Made = {},
  wantsContents: (change: Change) => boolean = (change) => change.action === 'remove' && Boolean(change.contents),
): Promise<Findings> {
  const findings: Findings = { parts: new Map(), made: { ...known }, contents: new Map() };
  async function run(searches: Search[]) {
    const { change, by } = present(searches[0], 'search');
    const parts = await atomic.list(
      change.kind,
      by,
      searches.map(({ value }) => value),
    );
    const found = new Map(parts.flatMap((part) => keysOf(part).map((key) => [key, part] as const)));
    for (const { change, key } of searches) {
      const part = found.get(key);
      if (part) findings.parts.set(change, part);
      if (part && change.action === 'create' && hasOwnId(part.kind)) findings.made[change.id] = part.id;
    }
  }

  const left = new Set(changes);
  while (true) {
    const searches = [...left].flatMap((change) => searchFor(change, findings.made) ?? []);
    if (searches.length === 0) break;
    for (const { change } of searches) left.delete(change);
    await Promise.all([...groupBy(searches, ({ change, by }) => `${change.kind} ${by}`).values()].map(run));
  }

  const holders = [...findings.parts].filter(([change]) => wantsContents(change));
  for (const [kind, own] of groupBy(holders, ([change]) => change.kind)) {
    const byId = indexBy(own, ([, part]) => part.id);
    for (const [id, held] of await contentsOf(atomic, kind, [...byId.keys()]))
      findings.contents.set(present(byId.get(id), 'holder')[0], held);
  }
  return findings;
}
