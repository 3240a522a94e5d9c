import { AdsFailure, failure, type Problem } from '../errors.js';
import { type Data, valueAt } from '../vocabulary/schema.js';
import { required } from './rules.js';

/** The fewest and the most of something. */
export type Count = readonly [least: number, most: number];

/** Width over height, and the least width. */
export type Frame = readonly [ratio: number, leastWidth: number];

export const FRAMES = {
  landscape: [1.91, 600],
  square: [1, 300],
  portrait: [0.8, 480],
  tall: [9 / 16, 600],
  logo: [1, 128],
  wideLogo: [4, 512],
} as const;

const DOUBLE_WIDTH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}\u3000-\u303f\u30a0-\u30ff\uff01-\uff60]/gu;

/** Of `{KeyWord:Shoes}`, only the default text counts. */
export function widthOf(text: string): number {
  const shown = text.replace(/\{[\w.]+(?:\([^)]*\))?:([^}]*)\}/g, '$1');
  return [...shown].length + (shown.match(DOUBLE_WIDTH)?.length ?? 0);
}

export function checkText(text: unknown, longest: number, ...path: (string | number)[]): void {
  if (String(text ?? '').trim() === '') throw required(...path);
  if (widthOf(String(text)) > longest) throw failure('stringLengthError.TOO_LONG', 'Too long.', ...path);
}

export function checkCount(items: unknown[], [least, most]: Count, ...path: string[]): void {
  if (items.length < least) throw failure('collectionSizeError.TOO_FEW', 'Too few.', ...path);
  if (items.length > most) throw failure('collectionSizeError.TOO_MANY', 'Too many.', ...path);
}

export function checkAssetType(asset: Data, type: string, ...path: string[]): void {
  if (asset.type !== type)
    throw failure(
      'assetLinkError.FIELD_TYPE_INCOMPATIBLE_WITH_ASSET_TYPE',
      'The given asset type and field type cannot be linked to each other.',
      ...path,
    );
}

export function checkImage(asset: Data, [ratio, leastWidth]: Frame, ...path: string[]): void {
  checkAssetType(asset, 'IMAGE', ...path);
  const side = (name: string) => Number(valueAt(asset, ['imageAsset', 'fullSize', `${name}Pixels`]));
  if (Math.abs(side('width') / side('height') / ratio - 1) > 0.01)
    throw failure(
      'mediaUploadError.ASPECT_RATIO_NOT_ALLOWED',
      'The aspect ratio of the image is not allowed.',
      ...path,
    );
  if (side('width') < leastWidth)
    throw failure('mediaUploadError.DIMENSIONS_NOT_ALLOWED', 'The dimensions of the image are not allowed.', ...path);
}

/** The two findings that the sandbox makes at once: repeated punctuation, and a host that can never exist. */
export function checkPolicy(texts: string[], finalUrls: string[]): void {
  const shouted = texts.filter((text) => /[!?]{2}/.test(text));
  const dead = finalUrls.filter((url) => URL.canParse(url) && new URL(url).hostname.endsWith('.invalid'));
  const policyTopicEntries = [
    ...shouted.map((text) => ({ topic: 'SYMBOLS', type: 'PROHIBITED', evidences: [{ textList: { texts: [text] } }] })),
    ...dead.map((expandedUrl) => ({
      topic: 'DESTINATION_NOT_WORKING',
      type: 'PROHIBITED',
      evidences: [{ destinationNotWorking: { expandedUrl, device: 'DESKTOP', dnsErrorType: 'HOSTNAME_NOT_FOUND' } }],
    })),
  ];
  if (policyTopicEntries.length === 0) return;
  const finding: Problem = {
    code: 'policyFindingError.POLICY_FINDING',
    message: 'The resource has been disapproved since the policy summary includes policy topics of type PROHIBITED.',
    details: { policyFindingDetails: { policyTopicEntries } },
  };
  throw new AdsFailure([finding]);
}
