import { z } from 'zod';
import { MOST_ADS_IN_A_SET } from '../../domain/campaigns/description.js';
import { chunksOf } from '../../domain/collections.js';
import { type Asset, type AssetKind, type AssetRef, assetIdOf } from '../../domain/creatives/asset.js';
import type { Launching } from '../launching.js';
import { LISTS } from './creative-library.js';
import { settingsLost } from './creative-params.js';
import { EDGES } from './nodes.js';
import { type MetaAccount, readNode } from './read-entity.js';
import { createParams } from './write-params.js';

const HASHES_A_REQUEST = 100;
/** Past this many, listing the account's ad sets costs less quota than reading each. */
const READ_SINGLY = 4;

const ROOM_FIELDS = `id,account_id,is_dynamic_creative,ads.limit(${MOST_ADS_IN_A_SET}){id}`;
const adSet = z.object({
  id: z.string(),
  account_id: z.string(),
  is_dynamic_creative: z.boolean().optional(),
  ads: z.object({ data: z.array(z.unknown()) }).optional(),
});

const pictured = z.object({ id: z.string(), hash: z.string(), url_128: z.string(), picture: z.string() }).partial();
const isOnMetasCdn = (url: string) => URL.parse(url)?.hostname.endsWith('.fbcdn.net');

const adWithPost = z.object({
  account_id: z.string(),
  creative: z.object({ effective_object_story_id: z.string().optional() }).optional(),
});

export function launchingOn(account: MetaAccount): Launching {
  const { graph, id: act, unit } = account;

  /** A video does not say whose it is, so it has to turn up in the account's own list. */
  async function list<T extends AssetRef>(
    refs: AssetRef[],
    read: (kind: AssetKind) => { fields: string; shape: z.ZodType<T> },
  ) {
    const hashes = refs.filter(({ kind }) => kind === 'image').map(({ id }) => id);
    const all = (kind: AssetKind, some?: string[]) =>
      graph.all(`${act}/${LISTS[kind].edge}`, { fields: read(kind).fields, hashes: some }, read(kind).shape);
    const lists = hashes.length < refs.length ? [all('video')] : [];
    for (const some of chunksOf(hashes, HASHES_A_REQUEST)) lists.push(all('image', some));
    const wanted = new Set(refs.map(({ id }) => id));
    return (await Promise.all(lists)).flat().filter(({ id }) => wanted.has(id));
  }

  return {
    findAssets: (refs) => list<Asset>(refs, (kind) => LISTS[kind]),

    async thumbnailUrls(refs) {
      const found = await list(refs, (kind) => ({
        fields: kind === 'image' ? 'hash,url_128' : 'id,picture',
        shape: pictured.transform((node) => ({
          kind,
          id: node.hash ?? node.id ?? '',
          url: node.url_128 ?? node.picture ?? '',
        })),
      }));
      return new Map(found.filter(({ url }) => isOnMetasCdn(url)).map((asset) => [assetIdOf(asset), asset.url]));
    },

    async roomIn(ids) {
      const adSets = await (ids.length > READ_SINGLY
        ? graph.all(`${act}/adsets`, { fields: ROOM_FIELDS }, adSet)
        : Promise.all(ids.map((id) => readNode(account, id, ROOM_FIELDS, adSet))));
      return new Map(
        adSets
          .filter((node) => node !== null)
          .map(({ id, ads, is_dynamic_creative: isDynamic }) => [
            id,
            Math.max(0, (isDynamic ? 1 : MOST_ADS_IN_A_SET) - (ads?.data.length ?? 0)),
          ]),
      );
    },

    async postOf(adId) {
      const ad = await readNode(account, adId, 'account_id,creative{effective_object_story_id}', adWithPost);
      return ad?.creative?.effective_object_story_id ?? null;
    },

    async validate(creation) {
      const { type, fields, carried } = creation;
      // Without the label, which Meta would otherwise create.
      const { adlabels: _, ...params } = createParams({ type, fields, carried, marker: '' }, unit);
      // An ad cannot be tried before its ad set exists, but its creative can.
      const [edge, tried] =
        type === 'ad' ? [EDGES.creative, params.creative] : [EDGES[type as keyof typeof EDGES], params];
      await graph.post({
        path: `${act}/${edge}`,
        params: { ...(tried as object), execution_options: ['validate_only'] },
        shape: z.object({ success: z.literal(true) }),
        permit() {},
      });
    },

    settingsLost,
  };
}
