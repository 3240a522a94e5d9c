import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { type LiveEntity, plainEntity } from '../../domain/campaigns/entity.js';
import { groupBy, present } from '../../domain/collections.js';
import type { AssetKind } from '../../domain/creatives/asset.js';
import { Refusal } from '../../domain/refusal.js';
import type { GoogleLibrary, LibraryAsset } from '../google-library.js';
import { PlatformError } from '../platform-error.js';
import type { Uploads } from '../uploads.js';
import type { Api } from './api.js';
import { idIn, idOf } from './gaql.js';
import { digits, part, text } from './rows.js';

const TYPES: Record<AssetKind, string> = { image: 'IMAGE', video: 'YOUTUBE_VIDEO' };

const named = { id: digits, name: z.string().default('') };
const assetRow = z.object({
  asset: z.object({
    id: digits,
    name: text,
    imageAsset: part({ fileSize: text, fullSize: part({ url: text, widthPixels: text, heightPixels: text }) }),
    youtubeVideoAsset: part({ youtubeVideoId: text, youtubeVideoTitle: text }),
  }),
});

function toAsset(kind: AssetKind, { asset }: z.infer<typeof assetRow>): LibraryAsset {
  const { fileSize, fullSize } = asset.imageAsset;
  const { youtubeVideoId: youtubeId, youtubeVideoTitle } = asset.youtubeVideoAsset;
  return {
    kind,
    id: asset.id,
    name: asset.name || youtubeVideoTitle || null,
    status: null,
    ready: true,
    width: Number(fullSize.widthPixels) || null,
    height: Number(fullSize.heightPixels) || null,
    durationSeconds: null,
    previewUrl: youtubeId ? `https://www.youtube.com/watch?v=${encodeURIComponent(youtubeId)}` : (fullSize.url ?? null),
    createdAt: null,
    sizeBytes: Number(fileSize) || undefined,
    youtubeId,
  };
}

export const libraryIn = (api: Api): GoogleLibrary => ({
  async list(kind, { cursor, pageSize }) {
    if (cursor !== null && !/^\d{1,18}$/.test(cursor))
      throw new Refusal('invalid_input', 'after: pass the nextCursor of the previous page.');
    const rows = await api.all({
      from: 'asset',
      row: assetRow,
      where: [
        `asset.type = '${TYPES[kind]}'`,
        "asset.source != 'AUTOMATICALLY_CREATED'",
        cursor && `asset.id < ${cursor}`,
      ],
      orderBy: 'asset.id DESC',
      limit: pageSize + 1,
    });
    const items = rows.slice(0, pageSize).map((row) => toAsset(kind, row));
    return { items, next: rows.length > pageSize ? (items.at(-1)?.id ?? null) : null };
  },

  async listAudiences() {
    const row = z.object({ audience: z.object({ ...named, description: text }) });
    // The others belong to one asset group each, and cannot be given to another.
    const where = ["audience.status = 'ENABLED'", "audience.scope = 'CUSTOMER'"];
    return (await api.all({ from: 'audience', row, where })).map(({ audience }) => audience);
  },

  async listNegativeLists() {
    const negative = ["shared_set.type = 'NEGATIVE_KEYWORDS'", "shared_set.status = 'ENABLED'"];
    const [sets, links] = await Promise.all([
      api.all({
        from: 'shared_set',
        row: z.object({ sharedSet: z.object({ ...named, memberCount: text }) }),
        where: negative,
      }),
      api.all({
        from: 'campaign_shared_set',
        row: z.object({ sharedSet: z.object({ id: digits }), campaign: z.object(named) }),
        where: [...negative, "campaign_shared_set.status = 'ENABLED'", "campaign.status != 'REMOVED'"],
      }),
    ]);
    const uses = groupBy(links, ({ sharedSet }) => sharedSet.id);
    return sets.map(({ sharedSet: { id, name, memberCount } }) => ({
      id,
      name,
      keywordCount: Number(memberCount ?? 0),
      campaigns: (uses.get(id) ?? []).map(({ campaign }) => campaign),
    }));
  },
});

export async function readImage(api: Api, id: string): Promise<LiveEntity | null> {
  const [row] = await api.all({
    from: 'asset',
    row: assetRow,
    where: [idIn('asset.id', [id]), "asset.type = 'IMAGE'"],
  });
  return row ? plainEntity({ type: 'image', id, fields: { name: row.asset.name }, effectiveStatus: 'ENABLED' }) : null;
}

async function refuseVideo(): Promise<never> {
  throw new PlatformError('refused', 'Google Ads takes videos from YouTube only.');
}

const created = z.object({
  mutateOperationResponses: z.tuple([z.object({ assetResult: z.object({ resourceName: z.string() }) })]),
});

export const uploadsIn = (api: Api): Uploads => ({
  async sendImage({ name, bytes }, permit) {
    const content = await buffer(Readable.from(bytes));
    // Google refuses a name that other bytes have, and files are often called alike.
    const unique = `${name.slice(0, 110)} (${createHash('sha256').update(content).digest('hex').slice(0, 8)})`;
    const create = { name: unique, imageAsset: { data: content.toString('base64') } };
    const { data, traceId } = await api.call({
      path: `customers/${api.customerId}/googleAds:mutate`,
      body: { mutateOperations: [{ assetOperation: { create } }] },
      shape: created,
      permit,
    });
    return { id: present(idOf(data.mutateOperationResponses[0].assetResult.resourceName), 'asset id'), traceId };
  },
  startVideo: refuseVideo,
  sendChunk: refuseVideo,
  finishVideo: refuseVideo,
  readVideo: refuseVideo,
});
