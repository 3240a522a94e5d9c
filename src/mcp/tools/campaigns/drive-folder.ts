import { z } from 'zod';
import type { DriveAsset } from '../../../domain/drive/asset.js';
import { groupIntoAds } from '../../../domain/drive/grouping.js';
import { driveLinkOf, parseDriveLink } from '../../../domain/drive/link.js';
import type { DriveFolder } from '../../../providers/file-source.js';
import { findFolders } from '../../../services/drive/search.js';
import { syncFolder } from '../../../services/drive/sync.js';
import { after, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { type Call, defineTool, READ } from '../../tool.js';

/** Less than usual, since a file's row is as long in Markdown as in JSON. */
const PAGE_BYTES = 17_000;
const LEFTOVERS_FIRST = 20;

const folder = z.object({
  folderId: z.string(),
  name: z.string(),
  link: z.string(),
  modifiedAt: z.string().optional(),
});
const file = z.object({
  path: z.string(),
  ratio: z.string().optional(),
  width: z.number().optional(),
  height: z.number().optional(),
  durationSeconds: z.number().optional(),
  sizeBytes: z.number(),
  mediaId: z.string().optional(),
  link: z.string(),
});
const ad = z.object({
  name: z.string(),
  folder: z.string(),
  kind: z.string(),
  files: z.array(file),
  note: z.string().optional(),
});
const leftover = file.partial().extend({ path: z.string(), code: z.string(), reason: z.string() });

const showFolder = (found: DriveFolder) => ({
  folderId: found.id,
  name: found.name,
  link: driveLinkOf('folder', found),
  modifiedAt: found.modifiedTime,
});

const showFile = (asset: DriveAsset): z.infer<typeof file> => ({
  path: `${asset.folderPath}/${asset.name}`,
  ratio: asset.ratio ?? undefined,
  width: asset.width ?? undefined,
  height: asset.height ?? undefined,
  durationSeconds: asset.durationMs === null ? undefined : asset.durationMs / 1000,
  sizeBytes: asset.sizeBytes,
  mediaId: asset.state === 'fresh' ? `drive:${asset.id}` : undefined,
  link: driveLinkOf('file', { id: asset.fileId, resourceKey: asset.resourceKey }),
});

async function read({ deps, principal }: Call, link: string, field: string, after: string | undefined) {
  const { folder, assets, skipped } = await syncFolder(deps, principal, link, field);
  const grouped = groupIntoAds(assets);
  const ads = grouped.ads.map(({ name, folderPath, kind, files, notes }) => ({
    name,
    folder: folderPath,
    kind,
    files: files.map(showFile),
    note: notes.join(' ') || undefined,
  }));
  const leftovers = [
    ...grouped.leftovers.map(({ file, code, message }) => ({ ...showFile(file), code, reason: message })),
    ...skipped.map(({ path, code, message }) => ({ path, code, reason: message })),
  ];
  // The first page shows what needs mending, however many ads there are.
  const all = [...leftovers.slice(0, LEFTOVERS_FIRST), ...ads, ...leftovers.slice(LEFTOVERS_FIRST)];
  const { items, nextCursor } = pageOf(all, { after, bytes: PAGE_BYTES });
  const videos = assets.filter(({ kind }) => kind === 'video').length;
  const adsByRatios: Record<string, number> = {};
  for (const ratios of ads.map(({ files }) => files.map(({ ratio }) => ratio).join(' + ')))
    adsByRatios[ratios] = (adsByRatios[ratios] ?? 0) + 1;
  return {
    folder: showFolder(folder),
    totals: { images: assets.length - videos, videos, ads: ads.length, leftovers: leftovers.length, adsByRatios },
    ads: items.filter((item) => 'files' in item),
    leftovers: items.filter((item) => 'code' in item),
    nextCursor,
  };
}

async function search({ deps, principal }: Call, query: string | undefined) {
  const { folders, hasMore, failures } = await findFolders(deps, principal, query);
  const advice = [
    folders.length > 0 ? 'Pass the link of one as folderId.' : "None was found. Ask the person for the folder's link.",
    ...(hasMore ? ['There are more: give more of the name.'] : []),
    ...failures.map(({ message }) => `One Google account was not searched. ${message}`),
  ];
  return { folders: pageOf(folders.map(showFolder), { bytes: PAGE_BYTES }).items, message: advice.join(' ') };
}

export const driveFolder = defineTool({
  name: 'drive_folder',
  area: 'campaigns',
  access: READ,
  narrows: true,
  openWorld: true,
  description:
    'Read a Google Drive folder of creatives, three levels down: its images and videos grouped into ads by name and real pixel size, and the leftovers with reasons. Its files can then be launched. Without folderId, find folders by name.',
  input: z.strictObject({
    folderId: text(2000).optional().describe("The folder's link or id"),
    query: text(200).optional().describe("Part of a folder's name"),
    after: after.optional(),
  }),
  output: z
    .object({
      folders: z.array(folder),
      message: z.string(),
      folder,
      totals: z.object({
        images: z.number(),
        videos: z.number(),
        ads: z.number(),
        leftovers: z.number(),
        adsByRatios: z.record(z.string(), z.number()),
      }),
      ads: z.array(ad),
      leftovers: z.array(leftover),
      nextCursor,
    })
    .partial(),
  async run({ folderId, query, after }, call) {
    if (folderId) return read(call, folderId, 'folderId', after);
    return query?.includes('/') && parseDriveLink(query) ? read(call, query, 'query', after) : search(call, query);
  },
});
