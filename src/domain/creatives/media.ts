import { ASSET_ID, type Asset, type AssetKind, type AssetRef, assetIdOf, assetRefOf } from './asset.js';

/** Bytes that Countersign can send to an ad account. */
export interface MediaFile {
  from: 'staged' | 'drive' | 'upload';
  /** Our own id of the staged image, the Drive asset or the file that a person uploaded. */
  id: string;
  kind: AssetKind;
  name: string;
  contentSha256: string;
  mimeType: string;
  sizeBytes: number;
  width: number | null;
  height: number | null;
}

export type MediaSource = MediaFile | (Asset & { from: 'account' });

/** How a campaign description names media: `image:<hash>`, `video:<id>`, `staged:<id>` or `drive:<id>`. */
export const isMediaId = (id: string): boolean => ASSET_ID.test(id) || /^(staged|drive):[\w-]{1,64}$/.test(id);

export const RATIOS = ['1:1', '4:5', '9:16', '16:9'] as const;
export type Ratio = (typeof RATIOS)[number];

/** Width over height. 1.91:1 counts as 16:9 and 2:3 as 4:5, since they serve the same placements. */
const SPANS: Record<Ratio, [least: number, most: number]> = {
  '9:16': [0.5, 0.62],
  '4:5': [0.62, 0.9],
  '1:1': [0.9, 1.2],
  '16:9': [1.2, 2],
};

export function ratioOf({ width, height }: Pick<MediaFile, 'width' | 'height'>): Ratio | null {
  const shape = width && height ? width / height : 0;
  return RATIOS.find((ratio) => shape >= SPANS[ratio][0] && shape < SPANS[ratio][1]) ?? null;
}

/** Fields hold flat lists, so an entry that belongs to one slot of an ad is written `slot=value`. */
export const inSlot = (slot: string, value: string): string => `${slot}=${value}`;

export const bySlot = (entries: string[] | null | undefined): Map<string, string> =>
  new Map(entries?.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]));

export const MAIN_SLOT = 'main';
export const cardSlot = (index: number): string => `card ${index + 1}`;

export const mediaEntry = (slot: string, asset: AssetRef): string => inSlot(slot, assetIdOf(asset));

/** The field `media`, in the order of its slots. */
export const mediaIn = (entries: string[] | null | undefined): (AssetRef & { slot: string })[] =>
  [...bySlot(entries)]
    .map(([slot, assetId]) => ({ slot, ...assetRefOf(assetId) }))
    .sort((a, b) => a.slot.localeCompare(b.slot, 'en', { numeric: true }));
