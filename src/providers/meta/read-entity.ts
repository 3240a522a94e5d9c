import { z } from 'zod';
import {
  type EntityLevel,
  type EntityRef,
  type LiveEntity,
  plainEntity,
  withRelatives,
} from '../../domain/campaigns/entity.js';
import type { Fields } from '../../domain/campaigns/fields.js';
import { attempt, PlatformError } from '../platform-error.js';
import { creativeFields } from './creative-fields.js';
import type { BudgetUnit } from './currency.js';
import { toEntity } from './entities.js';
import type { Graph } from './graph.js';
import { adNode, creativeNode, FIELDS, nodeWithRelatives } from './nodes.js';
import { readStudy } from './studies.js';

export interface MetaAccount {
  graph: Graph;
  /** `act_` and the number. */
  id: string;
  unit: BudgetUnit;
}

/** One round trip brings the relatives too. */
const WITH_RELATIVES: Record<EntityLevel, string> = {
  campaign: `${FIELDS.campaign},adsets.limit(200){${FIELDS.ad_group_budget}}`,
  ad_group: `${FIELDS.ad_group},campaign{${FIELDS.campaign}}`,
  ad: `${FIELDS.ad},campaign{${FIELDS.campaign}},adset{${FIELDS.ad_group_budget}}`,
};

/** Null unless the node exists, is of the type asked for, and is in this account: one token can reach many. */
export async function readNode<T extends { account_id?: string }>(
  account: MetaAccount,
  id: string,
  fields: string,
  shape: z.ZodType<T>,
) {
  if (!/^\d+$/.test(id)) return null;
  const node = await attempt(account.graph.get(id, { fields }, shape));
  if (!(node instanceof PlatformError)) return `act_${node.account_id}` === account.id ? node : null;
  if (node.kind === 'not_found' || node.message.includes('nonexisting field')) return null;
  throw node;
}

const asset = (ref: EntityRef, fields: Fields): LiveEntity =>
  plainEntity({ ...ref, fields, effectiveStatus: 'ACTIVE' });

export async function readEntity(account: MetaAccount, { type, id }: EntityRef): Promise<LiveEntity | null> {
  const { graph, unit } = account;
  if (type === 'image') {
    const images = await graph.all(
      `${account.id}/adimages`,
      { hashes: [id], fields: 'hash' },
      z.object({ hash: z.string() }),
    );
    return images.some((image) => image.hash === id) ? asset({ type, id }, { imageHash: id }) : null;
  }
  if (type === 'video' || type === 'negative_list') return null;
  if (type === 'study') return readStudy(account, id);
  if (type === 'creative') {
    const creative = await readNode(account, id, FIELDS.creative, creativeNode);
    return creative && asset({ type, id }, creativeFields(creative));
  }

  const node = await readNode(account, id, WITH_RELATIVES[type], nodeWithRelatives);
  if (!node) return null;
  const adSets = node.adsets?.paging?.next
    ? await graph.all(`${id}/adsets`, { fields: FIELDS.ad_group_budget }, adNode)
    : (node.adsets?.data ?? []);
  const campaign = node.campaign ? toEntity('campaign', node.campaign, unit) : null;
  const adGroups = adSets.map((adSet) => toEntity('ad_group', adSet, unit));
  const adGroup = node.adset ? toEntity('ad_group', node.adset, unit) : null;
  return withRelatives(toEntity(type, node, unit), { campaign, adGroup, adGroups });
}
