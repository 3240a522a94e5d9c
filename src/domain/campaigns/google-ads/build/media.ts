import { type AssetList, fitsIn, MEDIA_ROLES, shapeOf } from '../media.js';
import type { Values } from '../parts.js';
import type { Site } from './site.js';

/** An asset in the place that its shape gives it. */
export interface Placed {
  list: AssetList;
  path: string;
  values: Pick<Values, 'assetId' | 'youtubeId'>;
}

const YOUTUBE = /^(?:https:\/\/(?:youtu\.be\/|(?:www\.)?youtube\.com\/(?:watch\?v=|shorts\/)))?([\w-]{11})(?:[?&].*)?$/;

/** As campaign_media writes it, or bare. A bare video is a YouTube id. */
export const assetIdIn = (kind: 'image' | 'video', written: string): string | undefined =>
  (kind === 'image' ? /^(?:image:)?(\d+)$/ : /^video:(\d+)$/).exec(written)?.[1];

/** Sorts images into `lists` by their shapes, so that nobody has to say which is which. */
export function placeImages(site: Site, path: string, images: string[] = [], lists: AssetList[]): Placed[] {
  return images.flatMap((written, index) => {
    const own = `${path}[${index}]`;
    const asset = site.facts.assets.get(assetIdIn('image', written) ?? '');
    const list = asset && lists.find((one) => fitsIn(one, asset.values));
    if (asset && list) return { list, path: own, values: { assetId: asset.id } };
    const { width, height } = asset?.values ?? {};
    const shapes = lists.map((one) => shapeOf(MEDIA_ROLES[one])).join(' or ');
    site.fault(
      own,
      width
        ? `it is ${width}x${height}. Here an image must be ${shapes}.`
        : `the account has no image "${written}". List or upload images with campaign_media.`,
    );
    return [];
  });
}

export function placeVideos(site: Site, path: string, videos: string[] = []): Placed[] {
  return videos.flatMap((written, index) => {
    const own = `${path}[${index}]`;
    const asset = site.facts.assets.get(assetIdIn('video', written) ?? '');
    const youtubeId = YOUTUBE.exec(written)?.[1];
    if (asset?.values.youtubeId) return { list: 'videos', path: own, values: { assetId: asset.id } };
    if (youtubeId) return { list: 'videos', path: own, values: { youtubeId } };
    site.fault(own, 'give the id or address of a YouTube video, or a video that campaign_media lists.');
    return [];
  });
}
