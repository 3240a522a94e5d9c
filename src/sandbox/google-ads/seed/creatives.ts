import type { Data } from '../vocabulary/schema.js';
import type { CampaignPlan } from './catalogue.js';
import type { Seeded, Seeder } from './seeder.js';

const BUSINESS = 'Demo Shop';
const HEADLINES = ['Free delivery and returns', 'Order online today', 'Tested on the trail', 'Two-year warranty'];
const DESCRIPTIONS = [
  'Outdoor gear, tested on the trail.',
  'Order by noon and we ship the same day. Returns are free for 30 days.',
];

export const APPROVED = { approvalStatus: 'APPROVED', reviewStatus: 'REVIEWED' };

const texts = (lines: string[]) => lines.map((text) => ({ text }));

export function image(seeder: Seeder, name: string, width: number, height: number): Seeded {
  const fullSize = {
    url: `https://images.example.com/${encodeURIComponent(name)}-${width}x${height}.png`,
    widthPixels: String(width),
    heightPixels: String(height),
  };
  const imageAsset = { fileSize: String(width * 90), mimeType: 'IMAGE_PNG', fullSize };
  return seeder.add('asset', 'assets', {
    name: `${name} ${width}x${height}`,
    type: 'IMAGE',
    source: 'ADVERTISER',
    imageAsset,
  });
}

/** The type and the content of an ad. Each has images of its own. */
export function adContent(seeder: Seeder, { channel, headlineCount, tags }: CampaignPlan, headline: string): Data {
  const copy = {
    headlines: texts([headline, ...HEADLINES].slice(0, headlineCount)),
    descriptions: texts(DESCRIPTIONS),
  };
  if (tags === 'url') Object.assign(copy.headlines[0] ?? {}, { pinnedField: 'HEADLINE_1' });
  if (channel === 'SEARCH') return { type: 'RESPONSIVE_SEARCH_AD', responsiveSearchAd: { ...copy, path1: 'shop' } };
  const images = (width: number, height: number) => [{ asset: image(seeder, headline, width, height).resourceName }];
  const content = {
    ...copy,
    businessName: BUSINESS,
    marketingImages: images(1200, 628),
    squareMarketingImages: images(1200, 1200),
  };
  return channel === 'DISPLAY'
    ? {
        type: 'RESPONSIVE_DISPLAY_AD',
        responsiveDisplayAd: { ...content, longHeadline: { text: `${headline} - ${BUSINESS}` } },
      }
    : {
        type: 'DEMAND_GEN_MULTI_ASSET_AD',
        name: headline,
        demandGenMultiAssetAd: { ...content, logoImages: images(512, 512) },
      };
}

export function linkAssets(seeder: Seeder, group: Seeded, headline: string): void {
  const text = (line: string) =>
    seeder.add('asset', 'assets', { type: 'TEXT', source: 'ADVERTISER', textAsset: { text: line } });
  const assets = {
    HEADLINE: [headline, ...HEADLINES].map(text),
    LONG_HEADLINE: [text(`${headline} - ${BUSINESS}`)],
    DESCRIPTION: DESCRIPTIONS.map(text),
    BUSINESS_NAME: [text(BUSINESS)],
    MARKETING_IMAGE: [image(seeder, headline, 1200, 628)],
    SQUARE_MARKETING_IMAGE: [image(seeder, headline, 1200, 1200)],
    LOGO: [image(seeder, headline, 512, 512)],
  };
  for (const [fieldType, linked] of Object.entries(assets))
    for (const asset of linked)
      seeder.put('asset_group_asset', `assetGroupAssets/${group.id}~${asset.id}~${fieldType}`, {
        assetGroup: group.resourceName,
        asset: asset.resourceName,
        fieldType,
        source: 'ADVERTISER',
        status: 'ENABLED',
        policySummary: APPROVED,
      });
}
