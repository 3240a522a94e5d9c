import { z } from 'zod';
import { type DriveMedia, problemOf } from '../../domain/drive/asset.js';
import type { DriveRef } from '../../domain/drive/link.js';
import { clipped, visibleText } from '../../domain/text.js';
import { attempt, PlatformError } from '../platform-error.js';
import { type DriveSession, getJson, keyHeader, urlOf } from './api.js';

export const FOLDER = 'application/vnd.google-apps.folder';

const MOST_PAGES = 50;
const id = z.string().regex(/^[\w-]+$/);
const sides = { width: z.int32().optional(), height: z.int32().optional() };

const file = z.object({
  id,
  name: z.string().transform((name) => clipped(visibleText(name).replace(/\s/g, ' '), 255)),
  mimeType: z.string(),
  resourceKey: id.nullable().default(null),
  trashed: z.boolean().default(false),
  modifiedTime: z.string().optional(),
  size: z.coerce.number().default(0),
  sha256Checksum: z.string().optional(),
  md5Checksum: z.string().optional(),
  thumbnailLink: z.string().optional(),
  capabilities: z.object({ canDownload: z.boolean().optional() }).optional(),
  imageMediaMetadata: z.object({ ...sides, rotation: z.number().default(0) }).optional(),
  videoMediaMetadata: z.object({ ...sides, durationMillis: z.coerce.number().optional() }).optional(),
  shortcutDetails: z.object({ targetId: id, targetResourceKey: id.nullable().default(null) }).optional(),
});
export type DriveFile = z.infer<typeof file>;

const PARTS: Record<string, string> = { capabilities: '(canDownload)', imageMediaMetadata: '(width,height,rotation)' };
const FIELDS = Object.keys(file.shape)
  .map((field) => field + (PARTS[field] ?? ''))
  .join();

const page = z.object({ files: z.array(file).default([]), nextPageToken: z.string().optional() });

export const literal = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

/** Null if it is gone, in the bin, or not shared with this user: Drive does not say which. */
export async function getFile(session: DriveSession, ref: DriveRef): Promise<DriveFile | null> {
  const url = urlOf(session, `files/${ref.id}`, { fields: FIELDS, supportsAllDrives: 'true' });
  const found = await attempt(getJson(session, url, file, keyHeader(ref)));
  if (!(found instanceof PlatformError)) return found.trashed ? null : found;
  if (found.kind === 'not_found' || /^(insufficientFile|appNotAuthorizedToFile)/.test(found.details.code ?? ''))
    return null;
  throw found;
}

/** A shortcut's target under the shortcut's name, which is what people see. Drive allows no shortcut to a shortcut. */
export async function follow(session: DriveSession, entry: DriveFile): Promise<DriveFile | null> {
  if (!entry.shortcutDetails) return entry;
  const { targetId, targetResourceKey } = entry.shortcutDetails;
  const target = await getFile(session, { id: targetId, resourceKey: targetResourceKey });
  return target && { ...target, name: entry.name };
}

/** Stops once it has more than `most`. Only a missing token ends a list: a page may be short, or empty. */
export async function listFiles(session: DriveSession, query: Record<string, string>, most: number, headers = {}) {
  const files: DriveFile[] = [];
  const fixed = {
    fields: `nextPageToken,files(${FIELDS})`,
    pageSize: String(Math.min(1000, most + 1)),
    supportsAllDrives: 'true',
    includeItemsFromAllDrives: 'true',
  };
  let next = {};
  for (let pages = 0; pages < MOST_PAGES + most; pages++) {
    const found = await getJson(session, urlOf(session, 'files', { ...fixed, ...query, ...next }), page, headers);
    files.push(...found.files);
    if (!found.nextPageToken || files.length > most) return files;
    next = { pageToken: found.nextPageToken };
  }
  throw new PlatformError('unsent', 'Google Drive did not come to the end of the list.');
}

/** Null for what is neither an image nor a video. */
export function mediaOf(found: DriveFile): DriveMedia | null {
  const { imageMediaMetadata: image, videoMediaMetadata: video, mimeType } = found;
  const kind = (['image', 'video'] as const).find((type) => mimeType.startsWith(`${type}/`));
  if (!kind) return null;
  const { width = null, height = null } = image ?? video ?? {};
  // Drive counts rotation in quarter turns.
  const isOnItsSide = (image?.rotation ?? 0) % 2 === 1;
  const media = {
    fileId: found.id,
    resourceKey: found.resourceKey,
    name: found.name,
    kind,
    mimeType,
    width: (isOnItsSide ? height : width) || null,
    height: (isOnItsSide ? width : height) || null,
    durationMs: video?.durationMillis ?? null,
    sizeBytes: found.size,
    contentHash: found.sha256Checksum?.toLowerCase() ?? '',
    md5: found.md5Checksum ?? '',
  };
  const locked = 'Its owner does not let viewers download it. Ask them to allow that.';
  return { ...media, problem: found.capabilities?.canDownload === false ? locked : problemOf(media) };
}
