import { z } from 'zod';
import { requirePlatform } from '../../../domain/access/require-platform.js';
import { fitsIn } from '../../../domain/campaigns/google-ads/media.js';
import { ASSET_LISTS } from '../../../domain/campaigns/google-ads/parts.js';
import { present } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import type { GoogleLibrary, LibraryAsset } from '../../../providers/google-library.js';
import { openAccount } from '../../../services/access/account-client.js';
import { accountId, after } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

const SECTIONS = ['images', 'videos', 'audiences', 'negativeLists'] as const;
type Section = (typeof SECTIONS)[number];

/** Of the bytes of a result that has every section. One section alone has them all. */
const BYTES: Record<Section, number> = { images: 11_000, videos: 2500, audiences: 3500, negativeLists: 3500 };
const ALL_BYTES = 20_000;
const MOST_ASSETS = 9999;
const MOST_CAMPAIGNS = 10;

const size = z.number().nullable();
const asset = { assetId: z.string(), name: z.string().nullable(), url: z.string().nullable() };
const named = { id: z.string(), name: z.string() };
const section = <Item extends z.ZodRawShape>(item: Item) =>
  z.object({ count: z.number(), items: z.array(z.object(item)), nextCursor }).optional();

/** The lists of google_ads_build that would take it. */
const usesOf = ({ width, height }: LibraryAsset) => ASSET_LISTS.filter((list) => fitsIn(list, { width, height }));

const assetsIn = async (library: GoogleLibrary, kind: LibraryAsset['kind']) =>
  (await library.list(kind, { cursor: null, pageSize: MOST_ASSETS })).items;

const shown = ({ id, name, previewUrl }: LibraryAsset) => ({ assetId: id, name, url: previewUrl });

export const googleAdsLibrary = defineTool({
  name: 'google_ads_library',
  area: 'campaigns',
  access: READ,
  narrows: true,
  openWorld: true,
  description:
    "A Google Ads account's images (with the uses that their size allows), videos, audiences and negative keyword lists, " +
    'for google_ads_build and google_ads_edit. For more of one, give section and after.',
  input: z.strictObject({ accountId, section: z.enum(SECTIONS).optional(), after: after.optional() }),
  output: z.object({
    images: section({
      ...asset,
      width: size,
      height: size,
      sizeBytes: z.number().optional(),
      usableAs: z.array(z.string()),
    }),
    videos: section({ ...asset, youtubeId: z.string().optional() }),
    audiences: section({ ...named, description: z.string().optional() }),
    negativeLists: section({
      ...named,
      keywordCount: z.number(),
      campaignCount: z.number(),
      campaigns: z.array(z.object(named)),
    }),
  }),
  async run({ accountId, section: only, after }, call) {
    const account = requirePlatform((await call.reach()).require(accountId), 'google_ads');
    if (after && !only) throw new Refusal('invalid_input', 'section: name the one whose nextCursor you pass in after.');
    const library = present(openAccount(call.deps, account, 'read').googleLibrary, 'library');
    async function page<Item, Shown>(name: Section, read: () => Promise<Item[]>, show: (item: Item) => Shown) {
      if (only && only !== name) return undefined;
      const all = await read();
      return { count: all.length, ...pageOf(all, { after, bytes: only ? ALL_BYTES : BYTES[name] }, show) };
    }
    const [images, videos, audiences, negativeLists] = await Promise.all([
      page(
        'images',
        () => assetsIn(library, 'image'),
        (image) => ({
          ...shown(image),
          width: image.width,
          height: image.height,
          sizeBytes: image.sizeBytes,
          usableAs: usesOf(image),
        }),
      ),
      page(
        'videos',
        () => assetsIn(library, 'video'),
        (video) => ({ ...shown(video), youtubeId: video.youtubeId }),
      ),
      page('audiences', library.listAudiences, (audience) => audience),
      page('negativeLists', library.listNegativeLists, ({ campaigns, ...list }) => ({
        ...list,
        campaignCount: campaigns.length,
        campaigns: campaigns.slice(0, MOST_CAMPAIGNS),
      })),
    ]);
    return { images, videos, audiences, negativeLists };
  },
});
