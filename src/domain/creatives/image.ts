import { decodeBase64 } from '../base64.js';
import { Refusal } from '../refusal.js';

export const MEGABYTE = 1024 * 1024;
export const MOST_IMAGE_BYTES = 10 * MEGABYTE;

export type ImageType = 'image/jpeg' | 'image/png' | 'image/gif';

/** What one tool takes, and in which of its fields. */
interface ImageTerms {
  field: string;
  types: readonly ImageType[];
  mostBytes: number;
}

const STAGED: ImageTerms = { field: 'content_base64', types: ['image/jpeg', 'image/png'], mostBytes: MOST_IMAGE_BYTES };

/** All that is ever recorded about staged bytes. */
export interface StagedImage {
  id: string;
  accountId: string;
  sha256: string;
  mimeType: ImageType;
  sizeBytes: number;
}

const FORMATS: Record<
  ImageType,
  { name: string; start: string; extensions: string[]; isWhole(content: Buffer): boolean }
> = {
  'image/jpeg': { name: 'JPEG', start: 'ffd8ff', extensions: ['.jpg', '.jpeg'], isWhole: isWholeJpeg },
  'image/png': {
    name: 'PNG',
    start: '89504e470d0a1a0a',
    extensions: ['.png'],
    isWhole: (content) => content.includes('49454e44ae426082', 0, 'hex'),
  },
  'image/gif': {
    name: 'GIF',
    start: '47494638',
    extensions: ['.gif'],
    isWhole: (content) => content.subarray(-32).includes('003b', 0, 'hex'),
  },
};

/** Only to tell people what they sent. */
const OTHER_FORMATS: [RegExp, string][] = [
  [/^GIF8/, 'a GIF'],
  [/^RIFF.{4}WEBP/s, 'a WebP image'],
  [/^.{4}ftyp/s, 'a HEIC or AVIF image, or a video'],
  [/^(iVBORw0K|\/9j\/)/, 'base64 that was encoded a second time'],
];

/** The end marker counts only after the scan has begun, since a camera's embedded thumbnail has one too. */
function isWholeJpeg(content: Buffer): boolean {
  let at = 2;
  while (content[at] === 0xff && at + 4 <= content.length) {
    if (content[at + 1] === 0xda) return content.includes('ffd9', at, 'hex');
    at += content[at + 1] === 0xff ? 1 : 2 + content.readUInt16BE(at + 2);
  }
  // Decoders skip stray bytes between segments, so those alone do not condemn a file.
  return content.includes('ffd9', at, 'hex');
}

export const IMAGE_TYPES = Object.keys(FORMATS) as ImageType[];

export const imageTypeOf = (start: Buffer, among: readonly ImageType[]): ImageType | undefined =>
  among.find((type) => start.toString('hex', 0, 8).startsWith(FORMATS[type].start));

/** The type comes from the bytes alone. */
export function readImage(
  base64: string,
  { field, types, mostBytes } = STAGED,
): { content: Buffer; mimeType: ImageType } {
  const invalid = (why: string) => new Refusal('invalid_image', `${field}: ${why}`);
  const content = decodeBase64(base64, 'image', invalid);
  if (content.length > mostBytes) {
    const [size, most] = [content.length, mostBytes].map((bytes) => bytes.toLocaleString('en'));
    throw new Refusal('image_too_large', `${field}: the image has ${size} bytes. Send one of at most ${most}.`);
  }
  const mimeType = imageTypeOf(content, types);
  if (!mimeType) {
    const other = OTHER_FORMATS.find(([start]) => start.test(content.toString('latin1', 0, 12)))?.[1];
    const names = types.map((type) => FORMATS[type].name);
    throw invalid(
      `it holds ${other ?? `neither a ${names.join(' nor a ')}`}. Send a ${names.join(' or ')} file, encoded once.`,
    );
  }
  const { name, isWhole } = FORMATS[mimeType];
  if (!isWhole(content)) throw invalid(`the ${name} is cut short. Send the whole file.`);
  return { content, mimeType };
}

export function checkFilename(filename: string, mimeType: ImageType, field = 'filename'): void {
  const { name, extensions } = FORMATS[mimeType];
  if (extensions.some((extension) => filename.toLowerCase().endsWith(extension))) return;
  throw new Refusal(
    'filename_mismatch',
    `${field}: the bytes are a ${name}, so it must end in ${extensions.join(' or ')}.`,
  );
}
