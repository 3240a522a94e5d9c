import type { Cleanup } from '../../src/runtime/cleanup.js';
import { GOOGLE } from '../support/google.js';
import type { Json } from '../support/meta.js';
import { startRecordedApp } from './recorded.js';

export type BuildingApp = Awaited<ReturnType<typeof startBuildingApp>>;

export const SEARCH_AD = {
  finalUrl: 'https://shop.example.com/boots',
  headlines: ['Winter boots', 'Warm and dry', 'Free returns'],
  descriptions: ['Boots for every trail.', 'Order today, walk tomorrow.'],
};

/** The product with one Google account, whose every request to Google is recorded. */
export async function startBuildingApp(cleanup: Cleanup) {
  const app = await startRecordedApp(cleanup);
  const search = (query: string): Promise<Json[]> => app.google.search(GOOGLE.us, query);
  const size = 'asset.image_asset.full_size';
  const assets = await search(`SELECT asset.id, ${size}.width_pixels, ${size}.height_pixels FROM asset`);
  const image = (width: number, height: number) =>
    `image:${assets.find(({ asset }) => `${asset.imageAsset?.fullSize.widthPixels}x${asset.imageAsset?.fullSize.heightPixels}` === `${width}x${height}`).asset.id}`;
  const images = {
    landscape: image(1200, 628),
    square: image(1200, 1200),
    portrait: image(960, 1200),
    logo: image(512, 512),
    wideLogo: image(1200, 300),
  };
  const [{ audience }] = await search('SELECT audience.id FROM audience');
  const [{ userList }] = await search('SELECT user_list.id FROM user_list');
  const { finalUrl, headlines, descriptions } = SEARCH_AD;
  const longHeadlines = ['Winter boots that keep you warm and dry'];
  const brand = { businessName: 'Demo Shop', logos: [images.logo] };
  const basics = (name: string, type: string) => ({
    name,
    type,
    dailyBudget: 25.5,
    locations: ['US', 'fr'],
    languages: ['en'],
  });

  /** A whole description of each type of campaign. */
  const samples = {
    search: (name: string) => ({
      campaign: {
        ...basics(name, 'search'),
        bidding: 'manual_cpc',
        excludedLocations: ['GB'],
        negativeKeywords: ['free'],
        finalUrlSuffix: 'utm_source=google',
        sitelinks: [
          { text: 'Size guide', url: 'https://shop.example.com/sizes', description1: 'Find', description2: 'your fit' },
        ],
        callouts: ['Ships in a day'],
        snippets: [{ header: 'Types', values: ['Hiking', 'Snow', 'Rain'] }],
      },
      adGroups: [
        {
          name: 'Boots',
          bid: 1.25,
          keywords: ['[winter boots]', '"snow boots"', 'warm boots'],
          negativeKeywords: ['"second hand"'],
          ads: [{ ...SEARCH_AD, path1: 'boots', pins: { 'Winter boots': 1 } }],
        },
      ],
    }),
    display: (name: string) => ({
      campaign: { ...basics(name, 'display'), ...brand, logos: [images.logo, images.wideLogo], maxCpc: 0.8 },
      adGroups: [
        {
          name: 'Boots',
          userLists: [userList.id],
          ads: [{ ...SEARCH_AD, longHeadlines, images: [images.square, images.landscape] }],
        },
      ],
    }),
    demand_gen: (name: string) => ({
      campaign: { ...basics(name, 'demand_gen'), ...brand, targetCpa: 12 },
      adGroups: [
        {
          name: 'Boots',
          audienceId: audience.id,
          ads: [
            { ...SEARCH_AD, images: [images.portrait, images.landscape] },
            { ...SEARCH_AD, longHeadlines, videos: ['https://youtu.be/WinterBoots'] },
          ],
        },
      ],
    }),
    performance_max: (name: string) => ({
      campaign: { ...basics(name, 'performance_max'), ...brand, targetRoas: 3.5 },
      assetGroups: ['Boots', 'Gloves'].map((name) => ({
        name,
        finalUrl,
        headlines,
        longHeadlines,
        descriptions,
        images: [images.landscape, images.square, images.portrait],
        videos: ['WinterBoots'],
        searchThemes: ['winter boots'],
        audienceId: audience.id,
      })),
    }),
  };

  return {
    ...app,
    search,
    images,
    samples,
    build: (description: object) => app.agent.propose('google_ads_build', { accountId: GOOGLE.us, ...description }),
    duplicate: (entityId: string) =>
      app.agent.propose('campaigns_duplicate_to_draft', { accountId: GOOGLE.us, entityId }),
    /** Those that are not removed. */
    campaignsNamed: async (name: string) =>
      (
        await search(
          `SELECT campaign.id, campaign.status FROM campaign WHERE campaign.name = '${name}' AND campaign.status != 'REMOVED'`,
        )
      ).map(({ campaign }) => campaign),
  };
}
