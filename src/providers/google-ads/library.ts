import { z } from 'zod';
import { type LiveEntity, plainEntity } from '../../domain/campaigns/entity.js';
import { groupBy } from '../../domain/collections.js';
import type { AssetKind } from '../../domain/creatives/asset.js';
import { Refusal } from '../../domain/refusal.js';
import type { GoogleLibrary, LibraryAsset } from '../google-library.js';
import type { Api } from './api.js';
import { idIn } from './gaql.js';
import { digits, identified, named, part, text } from './rows.js';

const TYPES: Record<AssetKind, string> = { image: 'IMAGE', video: 'YOUTUBE_VIDEO' };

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
        row: z.object({ sharedSet: identified, campaign: z.object(named) }),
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

/** They are to Google what pixels are to Meta. */
export async function listConversionActions(api: Api) {
  const rows = await api.all({
    from: 'conversion_action',
    row: z.object({ conversionAction: z.object(named) }),
    where: ["conversion_action.status = 'ENABLED'"],
  });
  return rows.map(({ conversionAction }) => conversionAction);
}
