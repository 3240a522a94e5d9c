import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServiceReply, ServiceRequest } from '../service.js';
import { checksumsOf, contentOf, seedOf } from './content.js';
import { DriveError, invalid, notFound } from './errors.js';
import { select } from './fields.js';
import { hasBytes, type Item } from './item.js';
import { png } from './pictures.js';
import { parseQuery } from './query.js';
import type { World } from './world.js';

const DEFAULT_FIELDS = 'kind,id,name,mimeType,resourceKey';
const THUMBNAIL_SIDE = 220;

const isOn = ({ url }: ServiceRequest, name: string) => url.searchParams.get(name) === 'true';

const hasKey = ({ headers }: ServiceRequest, { id, resourceKey }: Item) =>
  !resourceKey || (headers.get('x-goog-drive-resource-keys') ?? '').split(/, ?/).includes(`${id}/${resourceKey}`);

const isMeasured = ({ mimeType, noMetadata }: Item, kind: string) => !noMetadata && mimeType.startsWith(`${kind}/`);
const hasThumbnail = (item: Item) => isMeasured(item, 'image') || isMeasured(item, 'video');

async function resourceOf(world: World, item: Item, { url }: ServiceRequest) {
  const { id, name, mimeType, resourceKey, modifiedTime, width, height, rotation } = item;
  const { trashed, driveId } = world.inPlace(item);
  const target = world.items.get(item.target ?? '');
  return {
    kind: 'drive#file',
    id,
    name,
    mimeType,
    resourceKey,
    modifiedTime,
    trashed,
    driveId,
    parents: item.sharedDrive ? undefined : [item.parent],
    ...(hasBytes(item)
      ? await checksumsOf(item)
      : { size: undefined, md5Checksum: undefined, sha256Checksum: undefined }),
    capabilities: { canDownload: !item.noDownload },
    thumbnailLink: hasThumbnail(item) ? `${url.origin}/drive/thumbnails/${id}=s${THUMBNAIL_SIDE}` : undefined,
    imageMediaMetadata: isMeasured(item, 'image') ? { width, height, rotation } : undefined,
    videoMediaMetadata: isMeasured(item, 'video')
      ? { width, height, durationMillis: String(item.durationMs) }
      : undefined,
    shortcutDetails: item.target && {
      targetId: item.target,
      targetMimeType: target?.mimeType,
      targetResourceKey: target?.resourceKey,
    },
  };
}

/** What the user may not see, or asks for without its key or without support for shared drives, does not exist. */
export function findItem(world: World, request: ServiceRequest, id: string): Item {
  const item = world.items.get(id);
  if (!item || !hasKey(request, item)) throw notFound(id);
  const { hidden, driveId } = world.inPlace(item);
  if (hidden || (driveId && !isOn(request, 'supportsAllDrives'))) throw notFound(id);
  return item;
}

export const describe = async (world: World, request: ServiceRequest, item: Item): Promise<unknown> =>
  select(await resourceOf(world, item, request), request.url.searchParams.get('fields') ?? DEFAULT_FIELDS);

export async function list(world: World, request: ServiceRequest, mostPerPage: number): Promise<unknown> {
  const asked = request.url.searchParams;
  const pageSize = Number(asked.get('pageSize') ?? 100);
  const [, token] = /^~(\d+)$/.exec(asked.get('pageToken') || '~0') ?? [];
  const [order, direction] = (asked.get('orderBy') ?? 'modifiedTime desc').split(' ');
  if (!Number.isInteger(pageSize) || pageSize < 1 || !token || (order !== 'name' && order !== 'modifiedTime'))
    throw invalid();
  const { parents, matches } = parseQuery(asked.get('q') ?? '');
  const seesDrives = isOn(request, 'supportsAllDrives') && isOn(request, 'includeItemsFromAllDrives');
  const searchesDrives = parents.length > 0 || asked.get('corpora') === 'allDrives';
  const isOpen = parents.flatMap((id) => world.items.get(id) ?? []).every((parent) => hasKey(request, parent));
  const found = [...world.items.values()]
    .filter((item) => {
      const { trashed, hidden, driveId } = world.inPlace(item);
      const isInScope = !driveId || (seesDrives && searchesDrives);
      return isOpen && isInScope && !hidden && !item.sharedDrive && matches({ ...item, trashed });
    })
    .sort((a, b) => a[order].localeCompare(b[order]) * (direction === 'desc' ? -1 : 1));
  const end = Number(token) + Math.min(pageSize, mostPerPage);
  const page = {
    kind: 'drive#fileList',
    incompleteSearch: false,
    nextPageToken: end < found.length ? `~${end}` : undefined,
    files: await Promise.all(found.slice(Number(token), end).map((item) => resourceOf(world, item, request))),
  };
  return select(page, asked.get('fields') ?? `kind,incompleteSearch,nextPageToken,files(${DEFAULT_FIELDS})`);
}

async function* cutOff(blocks: Iterable<Buffer>) {
  yield* blocks;
  await sleep(20);
  throw new Error('The sandbox was told to cut this download.');
}

export function download({ headers }: ServiceRequest, item: Item, isCut: boolean): ServiceReply {
  if (!hasBytes(item))
    throw new DriveError(403, 'fileNotDownloadable', 'Only files with binary content can be downloaded.');
  if (item.noDownload) throw new DriveError(403, 'cannotDownloadFile', 'This file cannot be downloaded by the user.');
  const { size, read } = contentOf(item);
  const [range, first, last] = /^bytes=(?=-?\d)(\d*)-(\d*)$/.exec(headers.get('range') ?? '') ?? [];
  const start = first ? Number(first) : last ? Math.max(0, size - Number(last)) : 0;
  const end = first && last ? Math.min(size, Number(last) + 1) : size;
  if (start >= end) throw new DriveError(416, 'requestedRangeNotSatisfiable', 'Request range not satisfiable');
  return {
    status: range ? 206 : 200,
    headers: {
      'content-type': item.mimeType,
      'content-length': String(end - start),
      ...(range && { 'content-range': `bytes ${start}-${end - 1}/${size}` }),
    },
    body: Readable.from(isCut ? cutOff(read(start, Math.floor((start + end) / 2))) : read(start, end), {
      objectMode: false,
    }),
  };
}

export function thumbnail(world: World, id: string): ServiceReply {
  const item = world.items.get(id);
  if (!item || world.inPlace(item).hidden || !hasThumbnail(item)) throw notFound(id);
  const scaled = (side: number) => Math.ceil((side * THUMBNAIL_SIDE) / Math.max(item.width, item.height));
  const [width, height] = item.rotation % 2 ? [item.height, item.width] : [item.width, item.height];
  const body = png({ width: scaled(width), height: scaled(height) }, seedOf(item));
  return { status: 200, headers: { 'content-type': 'image/png' }, body };
}
