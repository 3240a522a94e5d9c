import { z } from 'zod';
import { chunksOf, unique } from '../../domain/collections.js';
import { type Asset, type AssetKind, type AssetRef, assetIdOf } from '../../domain/creatives/asset.js';
import type { AssetUse, CreativeLibrary } from '../creative-library.js';
import { type CreativeNode, creativeNode, instant, LISTED_STATUSES, named, text } from './nodes.js';
import type { MetaAccount } from './read-entity.js';

const image = z
  .object({
    name: text,
    status: z.string(),
    width: z.number(),
    height: z.number(),
    permalink_url: z.string(),
    created_time: instant,
  })
  .partial()
  .extend({ hash: z.string() })
  .transform(
    (node): Asset => ({
      kind: 'image',
      id: node.hash,
      name: node.name ?? null,
      status: node.status?.toLowerCase() ?? null,
      ready: node.status !== 'DELETED',
      width: node.width ?? null,
      height: node.height ?? null,
      durationSeconds: null,
      previewUrl: node.permalink_url ?? null,
      createdAt: node.created_time ?? null,
    }),
  );

const isNative = ({ filter }: { filter?: string }) => filter === 'native';

const video = z
  .object({
    title: text,
    status: z.object({ video_status: z.string() }).partial(),
    length: z.number(),
    format: z.array(z.object({ filter: z.string(), width: z.number(), height: z.number() }).partial()),
    picture: z.string(),
    created_time: instant,
  })
  .partial()
  .extend({ id: z.string() })
  .transform(
    (node): Asset => ({
      kind: 'video',
      id: node.id,
      name: node.title ?? null,
      status: node.status?.video_status ?? null,
      ready: node.status?.video_status === 'ready',
      width: node.format?.find(isNative)?.width ?? null,
      height: node.format?.find(isNative)?.height ?? null,
      durationSeconds: node.length ?? null,
      previewUrl: node.picture ?? null,
      createdAt: node.created_time ?? null,
    }),
  );

const LISTS = {
  image: { edge: 'adimages', fields: 'hash,name,status,width,height,permalink_url,created_time', shape: image },
  video: { edge: 'advideos', fields: 'id,title,status,length,format,picture,created_time', shape: video },
};

/** A video's thumbnail is not counted as an image that the ad shows. */
function assetsOf({ object_story_spec: story, asset_feed_spec: feed, image_hash, video_id }: CreativeNode): AssetRef[] {
  const slots: { image_hash?: string; video_id?: string }[] = [
    ...(story?.link_data?.child_attachments ?? [story?.link_data ?? story?.video_data ?? { image_hash, video_id }]),
    ...(feed?.images ?? []).map(({ hash }) => ({ image_hash: hash })),
    ...(feed?.videos ?? []),
  ];
  return slots.flatMap((slot): AssetRef | [] => {
    if (slot.video_id) return { kind: 'video', id: slot.video_id };
    return slot.image_hash ? { kind: 'image', id: slot.image_hash } : [];
  });
}

const use = named.extend({ effective_status: z.string(), creative: creativeNode.optional() }).transform(
  ({ id, name, effective_status, creative }): AssetUse => ({
    adId: id,
    name,
    effectiveStatus: effective_status,
    assets: creative ? assetsOf(creative) : [],
  }),
);

const USE_FIELDS = 'id,name,effective_status,creative{id,image_hash,video_id,object_story_spec,asset_feed_spec}';

const HASHES_A_REQUEST = 100;

const pictured = z.object({ id: z.string(), hash: z.string(), url_128: z.string(), picture: z.string() }).partial();
const isOnMetasCdn = (url: string) => URL.parse(url)?.hostname.endsWith('.fbcdn.net');

/** A video does not say whose it is, so it has to turn up in the account's own list. */
async function findAmong<T extends AssetRef>(
  { graph, id: act }: MetaAccount,
  refs: AssetRef[],
  read: (kind: AssetKind) => { fields: string; shape: z.ZodType<T> },
): Promise<T[]> {
  const idsOf = (kind: AssetKind) => unique(refs.filter((ref) => ref.kind === kind).map(({ id }) => id));
  async function find(kind: AssetKind, ids: string[]) {
    if (ids.length === 0) return [];
    const { fields, shape } = read(kind);
    const wanted = (all: T[]) => all.filter(({ id }) => ids.includes(id));
    const params = { fields, hashes: kind === 'image' ? ids : undefined };
    return wanted(
      await graph.all(`${act}/${LISTS[kind].edge}`, params, shape, (all) => wanted(all).length >= ids.length),
    );
  }
  const images = chunksOf(idsOf('image'), HASHES_A_REQUEST).map((hashes) => find('image', hashes));
  return (await Promise.all([find('video', idsOf('video')), ...images])).flat();
}

export function libraryOf(account: MetaAccount): CreativeLibrary {
  const { graph, id: act } = account;
  return {
    list: (kind, page) =>
      graph.page(`${act}/${LISTS[kind].edge}`, { fields: LISTS[kind].fields }, LISTS[kind].shape, page),

    find: (refs) => findAmong<Asset>(account, refs, (kind) => LISTS[kind]),

    async thumbnailUrls(refs) {
      const found = await findAmong(account, refs, (kind) => ({
        fields: kind === 'image' ? 'hash,url_128' : 'id,picture',
        shape: pictured.transform((node) => ({
          kind,
          id: node.hash ?? node.id ?? '',
          url: node.url_128 ?? node.picture ?? '',
        })),
      }));
      return new Map(found.filter(({ url }) => isOnMetasCdn(url)).map((asset) => [assetIdOf(asset), asset.url]));
    },

    listUses: () => graph.all(`${act}/ads`, { fields: USE_FIELDS, effective_status: LISTED_STATUSES.ad }, use),
  };
}
