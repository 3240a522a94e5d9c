import type { EntityLevel, EntityRef } from '../campaigns/entity.js';
import {
  isEntityKind,
  type ListHolder,
  type ParentField,
  type PartKind,
  type ValueName,
} from '../campaigns/google-ads/parts.js';
import { unique } from '../collections.js';
import { type Change, type Made, valuesOf, withIds } from './atomic.js';

/** What the mirror must read again after a request. */
export interface Reach {
  /** The campaigns, groups and ads that it writes to. */
  written: EntityRef[];
  /** Those of them whose change shows in what lies under them too. */
  aboveIds: string[];
  /** Those whose keywords, places or texts it changes. */
  holders: Record<ListHolder, string[]>;
  /** The shared lists whose keywords it changes, and with them those of every campaign that uses one. */
  listIds: string[];
}

const INHERITED: ValueName[] = ['finalUrlSuffix', 'trackingTemplate', 'targetCpa', 'targetRoas'];

/** An asset group is an ad group outside Google's own requests. */
export const levelOf = (kind: ListHolder | 'ad'): EntityLevel => (kind === 'asset_group' ? 'ad_group' : kind);

const showsBelow = (change: Change) =>
  change.kind !== 'ad' &&
  (change.action === 'remove' || (change.action === 'update' && INHERITED.some((name) => name in change.set)));

export function reachOf(changes: Change[], made: Made): Reach {
  const writes = changes.filter(({ action }) => action !== 'check');
  // The id of an item that exists begins with its parent's.
  const parentsOf = (parent: ParentField, ...kinds: PartKind[]) =>
    unique(
      writes
        .filter(({ kind }) => kinds.includes(kind))
        .map((change) => withIds(valuesOf(change), made)[parent] ?? change.id.replace(/~.*/, '')),
    );
  return {
    written: writes.flatMap(({ kind, id }) => (isEntityKind(kind) ? { type: levelOf(kind), id: made[id] ?? id } : [])),
    aboveIds: writes.filter((change) => isEntityKind(change.kind) && showsBelow(change)).map(({ id }) => id),
    holders: {
      campaign: parentsOf('campaignId', 'campaign_criterion', 'campaign_list'),
      ad_group: parentsOf('adGroupId', 'ad_group_criterion'),
      asset_group: parentsOf('assetGroupId', 'asset_group_asset'),
    },
    listIds: parentsOf('listId', 'list_keyword'),
  };
}
