import type { Platform } from '../access/account.js';
import { Refusal } from '../refusal.js';
import type { AssetKind } from './asset.js';
import { IMAGE_TYPES, imageTypeOf, MEGABYTE } from './image.js';

/** The images' limits are the platforms' own. Google Ads takes videos only from YouTube. */
export const MOST_UPLOAD_BYTES: Record<Platform, Record<AssetKind, number>> = {
  meta: { image: 30 * MEGABYTE, video: 1024 * MEGABYTE },
  google_ads: { image: 5 * MEGABYTE, video: 0 },
};

/** The same container holds these still images, and sound alone. */
const NOT_VIDEO = /^(hei[cxms]|hev[cx]|m[is]f1|avi[fs]|M4[ABP] |crx )$/;

/** From its first bytes, whatever it is called. */
export function kindOfFile(start: Buffer): { kind: AssetKind; mimeType: string } {
  const imageType = imageTypeOf(start, IMAGE_TYPES);
  if (imageType) return { kind: 'image', mimeType: imageType };
  const [box, brand] = [start.toString('latin1', 4, 8), start.toString('latin1', 8, 12)];
  // An older QuickTime file has no box that names its type.
  if (box + brand === 'ftypqt  ' || /^(moov|mdat|wide)$/.test(box))
    return { kind: 'video', mimeType: 'video/quicktime' };
  if (box === 'ftyp' && !NOT_VIDEO.test(brand)) return { kind: 'video', mimeType: 'video/mp4' };
  throw new Refusal('invalid_file', 'It is not a JPEG, PNG, GIF, MP4 or MOV file. Export it as one of those.');
}

export function checkUploadSize(platform: Platform, kind: AssetKind, sizeBytes: number): void {
  const most = MOST_UPLOAD_BYTES[platform][kind];
  if (most === 0) throw new Refusal('invalid_file', 'Google Ads takes videos from YouTube only. Upload it there.');
  if (sizeBytes > most)
    throw new Refusal(
      'file_too_large',
      `It is over ${most / MEGABYTE} MB, the most for this account's ${kind}s. Export a smaller one.`,
    );
}
