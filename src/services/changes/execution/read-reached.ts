import type { EntityRef, LiveEntity } from '../../../domain/campaigns/entity.js';
import { LIST_HOLDERS } from '../../../domain/campaigns/google-ads/parts.js';
import { levelOf, type Reach } from '../../../domain/changes/atomic-reach.js';
import { indexBy, present, unique } from '../../../domain/collections.js';
import type { AccountClient } from '../../../providers/platform.js';
import { listEntities } from '../../../store/campaigns/entities.js';
import { atomicOf } from '../find-parts.js';
import type { Task } from './task.js';

const keyOf = ({ type, id }: EntityRef) => `${type}:${id}`;

async function descendantsOf({ deps, account }: Task, ids: string[]): Promise<EntityRef[]> {
  if (ids.length === 0) return [];
  const all = await listEntities(deps.db, { accountIds: [account.id] });
  return all.filter(({ fields }) => ids.includes(fields.campaignId ?? '') || ids.includes(fields.adGroupId ?? ''));
}

/** Everything that a request changed in the mirror's eyes, as it is now, each with the lists that changed. */
export async function readReached(task: Task, client: AccountClient, reach: Reach): Promise<LiveEntity[]> {
  const atomic = atomicOf(client);
  const [below, uses] = await Promise.all([
    descendantsOf(task, reach.aboveIds),
    atomic.list('campaign_list', 'listId', reach.listIds),
  ]);
  const users = uses.flatMap(({ values }) => values.campaignId ?? []);
  const holders = { ...reach.holders, campaign: unique([...reach.holders.campaign, ...users]) };
  const holderRefs = LIST_HOLDERS.flatMap((kind) => holders[kind].map((id) => ({ type: levelOf(kind), id })));
  const refs = [...indexBy([...reach.written, ...below, ...holderRefs], keyOf).values()];

  const [entities, ...lists] = await Promise.all([
    present(client.readMany, 'reads of many')(refs),
    ...LIST_HOLDERS.map(async (kind) =>
      [...(await atomic.lists(kind, holders[kind]))].map(([id, fields]) => ({ type: levelOf(kind), id, fields })),
    ),
  ]);
  const listsOf = indexBy(lists.flat(), keyOf);
  return entities.flatMap((live) =>
    live ? { ...live, fields: { ...live.fields, ...listsOf.get(keyOf(live))?.fields } } : [],
  );
}
