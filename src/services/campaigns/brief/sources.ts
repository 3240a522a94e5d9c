import {
  asCarousels,
  type Creative,
  missingFormats,
  withUniqueNames,
} from '../../../domain/campaigns/brief/creatives.js';
import { choicesOf } from '../../../domain/campaigns/brief/questionnaire.js';
import { MOST_ADS } from '../../../domain/campaigns/description.js';
import { nameOf } from '../../../domain/campaigns/entity.js';
import { POST_ID } from '../../../domain/campaigns/post.js';
import { indexBy, present, unique } from '../../../domain/collections.js';
import { ASSET_ID, ASSET_KINDS, type Asset, assetIdOf, assetRefOf } from '../../../domain/creatives/asset.js';
import { ratioOf } from '../../../domain/creatives/media.js';
import { groupIntoAds } from '../../../domain/drive/grouping.js';
import { driveLinkOf } from '../../../domain/drive/link.js';
import { together } from '../../../domain/promises.js';
import { Refusal } from '../../../domain/refusal.js';
import { abridged, plural } from '../../../domain/text.js';
import { readLive } from '../../changes/planners/live-entities.js';
import { findFolders } from '../../drive/search.js';
import { syncFolder } from '../../drive/sync.js';
import { type Interview, isRunning } from './interview.js';

/** What the brief's source comes to. */
export interface FoundCreatives {
  creatives: Creative[];
  /** A folder's name. */
  name?: string;
  /** A sentence for each file that is in no ad. */
  leftOut: string[];
}

const SOURCES = choicesOf({
  drive_folder: 'A Google Drive folder of images and videos',
  images: 'Images or videos that the ad account has',
  reuse: 'Existing ads or posts, which keep their likes and comments',
  none: 'No ads yet: only the campaign and its ad set',
});
const OF_EACH_KIND = 15;
/** Finding an ad's post costs a call. */
const MOST_LOOKED_UP = 50;

/** A refusal is the person's to answer, so it becomes the question's problem. */
const orProblem = <T>(work: Promise<T>): Promise<T | string> =>
  work.catch((error) => {
    if (error instanceof Refusal) return error.message.replace(/^folderId: /, '');
    throw error;
  });

async function fromDrive({ deps, principal, form }: Interview): Promise<FoundCreatives | undefined> {
  async function ask(problem?: string) {
    const found = await orProblem(findFolders(deps, principal));
    const question = "Which Drive folder? Any folder's link will do.";
    if (typeof found === 'string') return form.ask('folderId', question, [], problem ?? found);
    const options = found.folders.map((folder) => ({
      value: folder.resourceKey ? driveLinkOf('folder', folder) : folder.id,
      label: folder.name,
    }));
    return form.ask('folderId', question, options, problem);
  }
  const { folderId } = form.answers;
  const contents = folderId && (await orProblem(syncFolder(deps, principal, folderId)));
  if (typeof contents !== 'object') return ask(contents);

  const { ads, leftovers } = groupIntoAds(contents.assets);
  const leftOut = leftovers.map(({ file, message }) => `"${file.name}" is left out. ${message}`);
  const { name } = contents.folder;
  if (ads.length === 0)
    return ask(`"${name}" has no image or video that can be launched. ${leftOut.slice(0, 3).join(' ')}`.trim());
  if (ads.length > MOST_ADS)
    return ask(`"${name}" makes ${ads.length} ads, and a launch takes ${MOST_ADS}. Choose a sub-folder.`);
  const creatives = ads.map(({ name, folderPath, kind, files }) => ({
    name,
    kind,
    folder: folderPath,
    files: files.map(({ id, ratio }) => ({ mediaId: `drive:${id}`, ratio })),
    url: files[0] && driveLinkOf('file', { id: files[0].fileId, resourceKey: files[0].resourceKey }),
  }));
  return { creatives, name, leftOut };
}

/** Those whose names differ only by a ratio are one ad, as in a folder. Nothing that was chosen is left out. */
function groupAssets(assets: Asset[]): Creative[] {
  const files = assets.map((asset) => ({
    ...asset,
    name: asset.name ?? asset.id,
    ratio: ratioOf(asset),
    mediaId: assetIdOf(asset),
    folderPath: '',
    state: 'fresh' as const,
    problem: null,
  }));
  const { ads, leftovers } = groupIntoAds(files);
  const singles = leftovers.map(({ file }) => ({ name: file.name, kind: file.kind, files: [file] }));
  return [...ads, ...singles].map(({ name, kind, files }) => ({
    name,
    kind,
    folder: '',
    files: files.map(({ mediaId, ratio }) => ({ mediaId, ratio })),
  }));
}

async function fromLibrary({ client, form }: Interview): Promise<FoundCreatives | undefined> {
  const library = present(client.library, "Meta's creative library");
  const choiceFor = (asset: Asset) => ({
    value: assetIdOf(asset),
    label: [asset.name ?? asset.kind, ratioOf(asset) ?? []].flat().join(', '),
  });
  async function ask(problem?: string) {
    const pages = await Promise.all(
      ASSET_KINDS.map((kind) => library.list(kind, { cursor: null, pageSize: OF_EACH_KIND })),
    );
    const ready = pages.flatMap(({ items }) => items).filter((asset) => asset.ready);
    const question = 'Which images or videos? Choose any number. campaign_media lists them all.';
    return form.ask('creatives', question, ready.map(choiceFor), problem);
  }
  const ids = unique((form.answers.creatives ?? []).map((id) => (id.includes(':') ? id : `image:${id}`)));
  if (ids.length === 0) return ask();
  const found = indexBy(await library.find(ids.filter((id) => ASSET_ID.test(id)).map(assetRefOf)), assetIdOf);
  const unknown = ids.filter((id) => !found.has(id));
  if (unknown.length > 0) return ask(`The account does not have ${abridged(unknown, 5)}.`);
  return { creatives: groupAssets(ids.flatMap((id) => found.get(id) ?? [])), leftOut: [] };
}

async function fromPosts({ client, form, known }: Interview): Promise<FoundCreatives | undefined> {
  const ask = (problem?: string) =>
    form.ask(
      'creatives',
      'Which ads or posts? Choose any number. A post is written <page id>_<post id>.',
      known.ad.map((ad) => ({ value: ad.id, label: `${nameOf(ad)} (${isRunning(ad) ? 'running' : 'not running'})` })),
      problem,
    );
  const ids = unique(form.answers.creatives ?? []);
  if (ids.length === 0) return ask();
  const refs = ids.filter((id) => !POST_ID.test(id)).map((id) => ({ type: 'ad' as const, id }));
  if (refs.length > MOST_LOOKED_UP) return ask(`Choose at most ${MOST_LOOKED_UP} ads, or give their posts' ids.`);
  const launching = present(client.launching, 'launching');
  const [ads, postIds] = await together(
    readLive(client, refs),
    Promise.all(refs.map(({ id }) => launching.postOf(id))),
  );
  const creatives: Creative[] = [];
  for (const id of ids) {
    const index = refs.findIndex((ref) => ref.id === id);
    const [ad, postId] = index < 0 ? [null, id] : [ads[index], postIds[index]];
    if (!postId || (index >= 0 && !ad))
      return ask(`${id} is neither a post's id nor an ad of this account that has a post.`);
    const { finalUrl, instagramId, urlTags } = ad?.fields ?? {};
    const post = {
      postId,
      link: finalUrl ?? undefined,
      instagramId: instagramId ?? undefined,
      urlTags: form.answers.options?.urlTags ?? urlTags ?? undefined,
    };
    creatives.push({ name: ad ? nameOf(ad) : `Post ${id}`, folder: '', kind: 'post', files: [], post });
  }
  return { creatives, leftOut: [] };
}

/** `send_missing` means that the person will add the files, so the question stays until the folder has them. */
function askFormats({ form }: Interview, creatives: Creative[]): void {
  const gaps = missingFormats(creatives);
  const { formats } = form.answers;
  if (gaps.length === 0 || formats === 'as_is') return;
  const list = abridged(
    gaps.map(({ name, missing }) => `"${name}" lacks ${missing.join(' and ')}`),
    15,
  );
  form.ask(
    'formats',
    `Formats are missing for ${plural(gaps.length, 'ad')}: ${list}. Will the files be added?`,
    choicesOf({
      send_missing: 'Yes: wait until the folder has them',
      as_is: 'No: launch as they are, and Meta fits what there is to each placement',
    }),
    formats && 'The folder does not have them yet. Call again once it does.',
  );
  if (formats) form.answers.formats = formats;
}

export async function askSource(
  interview: Interview,
  { intoAdSet }: { intoAdSet: boolean },
): Promise<FoundCreatives | undefined> {
  const { form } = interview;
  if (form.answers.folderId) form.answers.source ??= 'drive_folder';
  const offered = SOURCES.filter(({ value }) => !intoAdSet || value !== 'none');
  form.choose('source', 'What do the ads show?', offered);
  const { source, options } = form.answers;
  if (!source) return undefined;
  if (source !== 'drive_folder') form.setAside(['folderId', 'formats'], `The source is ${source}.`);
  if (source === 'drive_folder' || source === 'none') form.setAside(['creatives'], `The source is ${source}.`);
  if (source === 'none') return { creatives: [], leftOut: [] };

  const found = await { drive_folder: fromDrive, images: fromLibrary, reuse: fromPosts }[source](interview);
  if (!found) return undefined;
  const named = withUniqueNames(found.creatives);
  const creatives = options?.carousels && source !== 'reuse' ? withUniqueNames(asCarousels(named)) : named;
  const inSeveralRatios = creatives.flatMap(({ cards = [] }) => cards).filter(({ files }) => files.length > 1);
  if (inSeveralRatios.length > 0) {
    const names = inSeveralRatios.map(({ name }) => name);
    form.notes.push(
      `A card shows one file, the square one if there is one. The other ratios of ${abridged(names, 5)} are not used.`,
    );
  }
  if (source === 'drive_folder') askFormats(interview, creatives);
  return { ...found, creatives };
}
