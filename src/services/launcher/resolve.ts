import { groupBy, unique } from '../../domain/collections.js';
import type { DriveAsset } from '../../domain/drive/asset.js';
import { type AdFiles, groupIntoAds } from '../../domain/drive/grouping.js';
import { parseDriveLink } from '../../domain/drive/link.js';
import type { DraftRequest } from '../../domain/launcher/request.js';
import type { Resolve } from '../../domain/launcher/select.js';
import { listNeighbours } from '../../store/drive/assets.js';
import type { Deps } from '../deps.js';
import { resolveAssets } from '../drive/assets.js';
import { toAsset } from '../drive/sync.js';

const NOT_A_LINK = "drive_link: give the link to a file or folder on Google Drive, and not the file's name.";
const UNKNOWN =
  'drive_link: no synced folder of this workspace has it. Check the link, and read its folder with drive_folder.';

const natural = new Intl.Collator('en', { numeric: true });
const byPath = (a: DriveAsset, b: DriveAsset) =>
  natural.compare(a.folderPath, b.folderPath) || natural.compare(a.name, b.name) || natural.compare(a.fileId, b.fileId);

function adsOf(files: DriveAsset[], grouping: boolean): ReturnType<Resolve> {
  const results = grouping ? [groupIntoAds(files)] : files.map((file) => groupIntoAds([file]));
  const alone = (ad: AdFiles): AdFiles => ({
    ...ad,
    name: ad.files[0]?.name.replace(/(?<=.)\.\w{2,4}$/, '') ?? ad.name,
  });
  return {
    ads: results.flatMap(({ ads }) => (grouping ? ads : ads.map(alone))),
    problems: results.flatMap(({ leftovers }) => leftovers.map(({ file, message }) => `"${file.name}": ${message}`)),
  };
}

/** Looks links up among the workspace's synced assets. A file brings its placement group, and a folder all its ads. */
export async function resolverFor(
  deps: Deps,
  workspaceId: string,
  { items, grouping }: DraftRequest,
): Promise<Resolve> {
  const links = unique(items.map(({ driveLink }) => driveLink)).filter((link) => parseDriveLink(link));
  const found = await resolveAssets(deps, workspaceId, links);
  const assets = new Map(links.map((link, at) => [link, found[at]]));
  const driveIds = links.flatMap((link) => assets.get(link)?.fileId ?? parseDriveLink(link)?.id ?? []);
  const now = deps.clock.now();
  const roots = new Map(
    [...groupBy(await listNeighbours(deps.db, workspaceId, driveIds), ({ rootId }) => rootId)].map(([id, rows]) => [
      id,
      rows.map((row) => toAsset(row, now)).sort(byPath),
    ]),
  );
  const groups = grouping ? [...roots.values()].flatMap((files) => groupIntoAds(files).ads) : [];
  const groupOf = new Map(groups.flatMap((ad) => ad.files.map(({ id }) => [id, ad])));

  function filesIn(folderId: string): DriveAsset[] {
    const below = (files: DriveAsset[]) => {
      const path = files.find((file) => file.folderId === folderId)?.folderPath;
      return path === undefined ? [] : files.filter(({ folderPath }) => `${folderPath}/`.startsWith(`${path}/`));
    };
    return roots.get(folderId) ?? [...roots.values()].flatMap(below);
  }

  function resolve(link: string): ReturnType<Resolve> {
    const [ref, asset] = [parseDriveLink(link), assets.get(link)];
    if (!ref) return { ads: [], problems: [NOT_A_LINK] };
    const group = asset && groupOf.get(asset.id);
    if (group) return { ads: [group], problems: [] };
    const files = asset ? [asset] : filesIn(ref.id);
    return files.length > 0 ? adsOf(files, grouping && !asset) : { ads: [], problems: [UNKNOWN] };
  }

  const resolved = new Map<string, ReturnType<Resolve>>();
  return (link) => {
    const key = parseDriveLink(link)?.id ?? '';
    const result = resolved.get(key) ?? resolve(link);
    resolved.set(key, result);
    return result;
  };
}
