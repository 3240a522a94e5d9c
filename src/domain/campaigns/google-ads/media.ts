import { type Change, type Fault, isNewId, pathOf } from '../../changes/atomic.js';
import { present } from '../../collections.js';
import { ASSET_LISTS, type Part, type Values } from './parts.js';

export type AssetList = (typeof ASSET_LISTS)[number];

/** The role that a link gives to the assets of each of an ad's lists. */
export const MEDIA_ROLES: Record<AssetList, string> = {
  landscapeImages: 'marketing_image',
  squareImages: 'square_marketing_image',
  portraitImages: 'portrait_marketing_image',
  logos: 'logo',
  wideLogos: 'landscape_logo',
  videos: 'youtube_video',
};

/** The lists that each format of ad sorts its images, logos and videos into. */
export const MEDIA_OF_FORMAT: Record<string, Partial<Record<'images' | 'logos' | 'videos', AssetList[]>>> = {
  responsive_display: {
    images: ['landscapeImages', 'squareImages'],
    logos: ['logos', 'wideLogos'],
    videos: ['videos'],
  },
  demand_gen_multi_asset: { images: ['landscapeImages', 'squareImages', 'portraitImages'], logos: ['logos'] },
  demand_gen_video_responsive: { logos: ['logos'], videos: ['videos'] },
};

const SHAPES: Record<string, { ratio: string; width: number; height: number }> = {
  marketing_image: { ratio: '1.91:1', width: 600, height: 314 },
  square_marketing_image: { ratio: '1:1', width: 300, height: 300 },
  portrait_marketing_image: { ratio: '4:5', width: 480, height: 600 },
  logo: { ratio: '1:1', width: 128, height: 128 },
  landscape_logo: { ratio: '4:1', width: 512, height: 128 },
};

const RATIO_TOLERANCE = 0.01;

interface Use {
  assetId: string;
  role: string;
  path: string;
}

/** Every place where the changes use an asset that the account must already hold. */
export const assetUses = (changes: Change[]): Use[] =>
  changes
    .flatMap((change): Use[] => {
      if (!('set' in change)) return [];
      const { assetId, role } = change.set;
      if (assetId) return [{ assetId, role: role ?? '', path: pathOf(change, 'assetId') }];
      return ASSET_LISTS.flatMap((list) =>
        (change.set[list] ?? []).map((id, index) => ({
          assetId: id,
          role: MEDIA_ROLES[list],
          path: pathOf(change, list, index),
        })),
      );
    })
    .filter(({ assetId }) => !isNewId(assetId));

export function shapeOf(role: string): string {
  const { ratio, width, height } = present(SHAPES[role], `shape of ${role}`);
  return `${ratio} (${width}x${height} or larger)`;
}

function shapeProblem(role: string, { width, height }: Values): string | undefined {
  const shape = SHAPES[role];
  if (!shape) return undefined;
  if (!width || !height) return 'is not an image';
  const [across = 1, down = 1] = shape.ratio.split(':').map(Number);
  const fits = Math.abs(width / height / (across / down) - 1) <= RATIO_TOLERANCE;
  if (fits && width >= shape.width && height >= shape.height) return undefined;
  return `is ${width}x${height}. Here it must be ${shapeOf(role)}`;
}

export const fitsIn = (list: AssetList, asset: Values): boolean =>
  list === 'videos' ? Boolean(asset.youtubeId) : !shapeProblem(MEDIA_ROLES[list], asset);

/** Google checks a ratio only when an image is used, not when it is uploaded. */
export const mediaFaults = (uses: Use[], assets: Map<string, Part>): Fault[] =>
  uses.flatMap(({ assetId, role, path }) => {
    const asset = assets.get(assetId);
    const problem = asset
      ? shapeProblem(role, asset.values)
      : 'is not in this account. List or upload images with campaign_media';
    return problem ? { path, message: `asset ${assetId} ${problem}.` } : [];
  });
