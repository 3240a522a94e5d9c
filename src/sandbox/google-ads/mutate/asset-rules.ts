import { createHash } from 'node:crypto';
import { imageSize } from 'image-size';
import { at, checkAll, failure } from '../errors.js';
import { type Data, listAt, snake, valueAt } from '../vocabulary/schema.js';
import { checkCount, checkPolicy, checkText } from './content.js';
import { type Edit, type Rule, required } from './rules.js';

const MOST_IMAGE_BYTES = 5120 * 1024;
const IMAGE_STARTS = { IMAGE_JPEG: 'ffd8ff', IMAGE_PNG: '89504e47', IMAGE_GIF: '47494638' };

/** Google also takes their translations. */
const SNIPPET_HEADERS = `Amenities,Brands,Courses,Degree programs,Destinations,Featured hotels,Insurance coverage,Models,Neighborhoods,Service catalog,Services,Shows,Styles,Types,Marques,Modèles`;

function sizeOf(bytes: Buffer) {
  try {
    return imageSize(bytes);
  } catch {
    throw failure('mediaUploadError.UNPARSEABLE_IMAGE', 'Image data is unparseable.', 'data');
  }
}

function readImage(asset: Data, { data }: Data): void {
  if (!data) throw required('data');
  const bytes = Buffer.from(String(data), 'base64');
  if (bytes.length > MOST_IMAGE_BYTES)
    throw failure('mediaUploadError.FILE_TOO_BIG', 'The uploaded file is too big.', 'data');
  const [mimeType] =
    Object.entries(IMAGE_STARTS).find(([, start]) => bytes.toString('hex', 0, 4).startsWith(start)) ?? [];
  if (!mimeType) throw failure('mediaUploadError.FORMAT_NOT_ALLOWED', 'The image format is not allowed.', 'data');
  const { width, height } = sizeOf(bytes);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  const url = `https://images.example.com/simgad/${sha256.slice(0, 20)}`;
  const fullSize = { url, widthPixels: String(width), heightPixels: String(height) };
  asset.imageAsset = { fileSize: String(bytes.length), mimeType, fullSize };
}

/** By the key of an asset's content. */
const CONTENTS: Record<string, (content: Data, asset: Data) => void> = {
  textAsset: ({ text }) => checkText(text, 2048, 'text'),
  imageAsset: (content, asset) => asset.resourceName ?? readImage(asset, content),
  callToActionAsset() {},
  youtubeVideoAsset(content) {
    if (!/^[\w-]{11}$/.test(String(content.youtubeVideoId)))
      throw failure('youtubeVideoRegistrationError.VIDEO_NOT_FOUND', 'The video was not found.', 'youtube_video_id');
    content.youtubeVideoTitle ??= `Video ${content.youtubeVideoId}`;
  },
  calloutAsset: ({ calloutText }) => checkText(calloutText, 25, 'callout_text'),
  sitelinkAsset: (content) =>
    checkAll([
      () => checkText(content.linkText, 25, 'link_text'),
      ...(content.description1 || content.description2 ? ['description1', 'description2'] : []).map(
        (line) => () => checkText(content[line], 35, line),
      ),
    ]),
  structuredSnippetAsset(content) {
    if (!SNIPPET_HEADERS.split(',').includes(String(content.header)))
      throw failure('fieldError.INVALID_VALUE', "The field's value is invalid.", 'header');
    const values = listAt<string>(content, 'values');
    checkAll([
      () => checkCount(values, [3, 10], 'values'),
      ...values.map((value, index) => () => checkText(value, 25, 'values', index)),
    ]);
  },
};

export const assetContent: Rule = ({ after }) => {
  const [key, second] = Object.keys(CONTENTS).filter((one) => after[one]);
  if (!key) throw failure('assetError.ASSET_DATA_IS_MISSING', 'The asset has no data.');
  if (second)
    throw failure(
      'assetError.FIELD_INCOMPATIBLE_WITH_ASSET_TYPE',
      'The field is not of this type of asset.',
      snake(second),
    );
  if (key === 'imageAsset' && !after.name)
    throw failure('assetError.NAME_REQUIRED_FOR_ASSET_TYPE', 'A name is required for this type of asset.', 'name');
  if (key === 'sitelinkAsset' && listAt(after, 'finalUrls').length === 0) throw required('final_urls');
  at([snake(key)], () => CONTENTS[key]?.(after[key] as Data, after));
  const texts = key === 'imageAsset' ? [] : Object.values(after[key] as Data).flat();
  checkPolicy(texts.map(String), listAt<string>(after, 'finalUrls'));
  after.type = snake(key).replace('_asset', '').toUpperCase();
};

const contentOf = (asset: Data) =>
  valueAt(asset, ['textAsset', 'text']) ??
  valueAt(asset, ['imageAsset', 'fullSize', 'url']) ??
  valueAt(asset, ['youtubeVideoAsset', 'youtubeVideoId']) ??
  valueAt(asset, ['callToActionAsset', 'callToAction']);

/** The same text, bytes or video is the same asset, and a new name for it is dropped. */
export function idOfSameAsset({ view, after }: Edit): string | undefined {
  const all = view.list('asset');
  const content = contentOf(after);
  const same = content ? all.find((asset) => asset.type === after.type && contentOf(asset) === content) : undefined;
  if (!same && after.name && all.some(({ name }) => name === after.name))
    throw failure('assetError.DUPLICATE_ASSET_NAME', 'Another asset has this name.', 'name');
  return same && String(same.id);
}
