import { z } from 'zod';
import { hasOwnId, type Part, type PartKind, type Values } from '../../../domain/campaigns/google-ads/parts.js';
import { chunksOf, unique } from '../../../domain/collections.js';
import type { PartFilter } from '../../atomic.js';
import type { Api } from '../api.js';
import { idIn, resourceNameOf, snakeCase, textIn, VALUES_IN_A_QUERY } from '../gaql.js';
import type { WireField } from './fields.js';
import { valueAt } from './message.js';
import { RESOURCES } from './resources.js';

const PARENT_IDS = {
  campaignId: 'campaign.id',
  adGroupId: 'ad_group.id',
  assetGroupId: 'asset_group.id',
  listId: 'shared_set.id',
};

const anyRow = z.record(z.string(), z.unknown());

function filterOf(api: Api, kind: PartKind, by: PartFilter, among: string[]): { field: string; condition: string } {
  const { key, collection } = RESOURCES[kind];
  const from = snakeCase(key);
  const ids = (field: string) => ({ field, condition: idIn(field, among) });
  const texts = (field: string, values: string[]) => ({ field, condition: textIn(field, values) });
  if (by === 'name') return texts(`${from}.name`, among);
  if (by === 'youtubeId') return texts('asset.youtube_video_asset.youtube_video_id', among);
  if (by !== 'id') return ids(PARENT_IDS[by]);
  if (kind === 'ad') return ids('ad_group_ad.ad.id');
  if (hasOwnId(kind)) return ids(`${from}.id`);
  return texts(
    `${from}.resource_name`,
    among.map((id) => resourceNameOf(api.customerId, collection, id)),
  );
}

const selected = ({ path, codec }: WireField) =>
  (codec.selects?.map((leaf) => `${path}.${leaf}`) ?? [path]).map(snakeCase);

function partOf(kind: PartKind, row: unknown): Part {
  const { key, fields } = RESOURCES[kind];
  const values: Values = {};
  const read = ({ name, path, codec }: WireField) => {
    const wire = valueAt(row, path);
    const value = wire === undefined ? null : codec.read(wire);
    if (value !== null && value !== undefined && value !== '') Object.assign(values, { [name]: value });
  };
  for (const field of fields) if (!field.when) read(field);
  for (const field of fields) if (field.when?.(values)) read(field);
  const id = String(valueAt(row, `${key}.resourceName`)).replace(kind === 'ad' ? /.*~/ : /.*\//, '');
  return { kind, id, values };
}

export async function listParts(api: Api, kind: PartKind, by: PartFilter, among: string[]): Promise<Part[]> {
  const { key, fields, goneWith, only } = RESOURCES[kind];
  const from = snakeCase(key);
  const parts: Part[][] = [];
  for (const some of chunksOf(unique(among), VALUES_IN_A_QUERY)) {
    const { field, condition } = filterOf(api, kind, by, some);
    const statuses = goneWith.map((resource) => `${resource}.status`);
    const rows = await api.all({
      from,
      row: anyRow,
      // Where a parent segments the rows, Google wants whatever is filtered on to be selected too.
      select: unique([`${from}.resource_name`, ...fields.flatMap(selected), field, ...statuses]),
      where: [condition, only, ...statuses.map((status) => `${status} != 'REMOVED'`)],
    });
    parts.push(rows.map((row) => partOf(kind, row)));
  }
  return parts.flat();
}

const NAMED = { userListId: 'userList', audienceId: 'audience' };

export async function listNames(api: Api, name: keyof typeof NAMED, ids: string[]): Promise<Record<string, string>> {
  if (ids.length === 0) return {};
  const [key, from] = [NAMED[name], snakeCase(NAMED[name])];
  const select = [`${from}.id`, `${from}.name`];
  const rows = await api.all({ from, row: anyRow, select, where: [idIn(`${from}.id`, unique(ids))] });
  return Object.fromEntries(
    rows.map((row) => [`${name}:${valueAt(row, `${key}.id`)}`, String(valueAt(row, `${key}.name`))]),
  );
}
