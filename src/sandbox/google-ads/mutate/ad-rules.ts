import { at, checkAll, failure, outOfContext } from '../errors.js';
import { camel, type Data, isData, listAt, snake, valueAt } from '../vocabulary/schema.js';
import {
  type Count,
  checkAssetType,
  checkCount,
  checkImage,
  checkPolicy,
  checkText,
  FRAMES,
  type Frame,
} from './content.js';
import { type Edit, overLimit, type Rule, required, urls } from './rules.js';
import type { Transaction } from './transaction.js';

interface Format {
  channel: string;
  /** Lists of texts, each with its greatest length. */
  texts: Record<string, [Count, number]>;
  /** Single texts that must be there, and those that may. */
  lines?: Record<string, number>;
  optional?: Record<string, number>;
  images?: Record<string, [Count, Frame]>;
  videos?: Record<string, Count>;
}

const SHORT_COPY: Format['texts'] = { headlines: [[1, 5], 30], descriptions: [[1, 5], 90] };

const FORMATS: Record<string, Format> = {
  responsive_search_ad: {
    channel: 'SEARCH',
    texts: { headlines: [[3, 15], 30], descriptions: [[2, 4], 90] },
    optional: { path1: 15, path2: 15 },
  },
  responsive_display_ad: {
    channel: 'DISPLAY',
    texts: SHORT_COPY,
    lines: { long_headline: 90, business_name: 25 },
    optional: { call_to_action_text: 30 },
    images: {
      marketing_images: [[1, 15], FRAMES.landscape],
      square_marketing_images: [[1, 15], FRAMES.square],
      logo_images: [[0, 5], FRAMES.wideLogo],
      square_logo_images: [[0, 5], FRAMES.logo],
    },
    videos: { youtube_videos: [0, 5] },
  },
  demand_gen_multi_asset_ad: {
    channel: 'DEMAND_GEN',
    texts: SHORT_COPY,
    lines: { business_name: 25 },
    images: {
      marketing_images: [[0, 20], FRAMES.landscape],
      square_marketing_images: [[0, 20], FRAMES.square],
      portrait_marketing_images: [[0, 20], FRAMES.portrait],
      tall_portrait_marketing_images: [[0, 20], FRAMES.tall],
      logo_images: [[1, 5], FRAMES.logo],
    },
  },
  demand_gen_video_responsive_ad: {
    channel: 'DEMAND_GEN',
    texts: { headlines: [[1, 5], 40], long_headlines: [[1, 5], 90], descriptions: [[1, 5], 90] },
    lines: { business_name: 25 },
    optional: { breadcrumb1: 15, breadcrumb2: 15 },
    images: { logo_images: [[1, 5], FRAMES.logo] },
    videos: { videos: [1, 5] },
  },
};

const MOST_PICTURES: Record<string, number> = { DISPLAY: 15, DEMAND_GEN: 20 };
const MOST_ENABLED_SEARCH_ADS = 3;

const textOf = (line: unknown) => (isData(line) ? line.text : line);

function checksOf(view: Transaction, format: Format, content: Data): (() => void)[] {
  const eachOf = (field: string, count: Count, check: (item: Data) => void) => {
    const items = listAt(content, camel(field));
    const identities = items.map(({ text, asset }) => text ?? asset);
    return [
      () => checkCount(items, count, field),
      ...items.map((item, index) => () => {
        at([field, index], () => check(item));
        if (identities.indexOf(identities[index]) < index)
          throw failure('assetError.DUPLICATE_ASSET', 'Assets are duplicated across operations.', field, index);
      }),
    ];
  };
  const given = Object.entries(format.optional ?? {}).filter(([field]) => content[camel(field)]);
  return [
    ...Object.entries(format.texts).flatMap(([field, [count, longest]]) =>
      eachOf(field, count, ({ text }) => checkText(text, longest, 'text')),
    ),
    ...[...Object.entries(format.lines ?? {}), ...given].map(
      ([field, longest]) =>
        () =>
          checkText(textOf(content[camel(field)]), longest, field),
    ),
    ...Object.entries(format.images ?? {}).flatMap(([field, [count, frame]]) =>
      eachOf(field, count, (item) => checkImage(view.linked(item, 'asset'), frame, 'asset')),
    ),
    ...Object.entries(format.videos ?? {}).flatMap(([field, count]) =>
      eachOf(field, count, (item) => checkAssetType(view.linked(item, 'asset'), 'YOUTUBE_VIDEO', 'asset')),
    ),
    () => {
      if (content.path2 && !content.path1)
        throw failure('adError.CANNOT_SET_PATH2_WITHOUT_PATH1', 'Path 2 cannot be set without path 1.', 'path2');
      if (!format.images?.marketing_images) return;
      const pictures = Object.keys(format.images).filter((field) => field.endsWith('marketing_images'));
      if (listAt(content, 'marketingImages').length + listAt(content, 'squareMarketingImages').length === 0)
        throw required('marketing_images');
      const all = pictures.flatMap((field) => listAt(content, camel(field)));
      checkCount(all, [1, MOST_PICTURES[format.channel] ?? 0], 'marketing_images');
    },
  ];
}

const formatsIn = (ad: Data) => Object.keys(ad).filter((key) => key.endsWith('Ad'));

/** Holds for the ad itself, new or edited, and sends it to review. */
export const adContent: Rule = (edit) => {
  const { view, after: ad } = edit;
  const [key, second] = formatsIn(ad);
  if (!key) throw required('ad_data');
  const format = FORMATS[snake(key)];
  if (!format || second) throw failure('adError.INVALID_AD_TYPE', 'The ad type is invalid here.', snake(second ?? key));
  const content = ad[key] as Data;
  checkAll([
    () => checkCount(listAt(ad, 'finalUrls'), [1, 10], 'final_urls'),
    () => urls(edit),
    ...checksOf(view, format, content).map((check) => () => at([snake(key)], check)),
  ]);
  const texts = Object.values(content).flatMap((part) => [part].flat().map(textOf));
  checkPolicy(
    texts.filter((text) => typeof text === 'string'),
    listAt<string>(ad, 'finalUrls'),
  );
  ad.own = { ...(ad.own as Data), reviewedAt: view.now + view.settings.reviewDelaySeconds * 1000 };
};

export const adInUse: Rule = ({ view, before }) => {
  const group = view.get(valueAt(before, ['own', 'adGroup'])) ?? {};
  const link = view.get(`${view.account.name}/adGroupAds/${group.id}~${before.id}`) ?? {};
  view.refuseRemoved('ad_group_ad', link);
};

export const newAd: Rule = ({ view, after }) => {
  const ad = after.ad as Data;
  if (ad.id || valueAt(view.get(ad.resourceName), ['id']))
    throw failure('adGroupAdError.AD_SHARING_NOT_ALLOWED', 'An ad cannot be shared between ad groups.', 'ad');
  const [key = ''] = formatsIn(ad);
  const { campaign } = view.lineage('ad_group_ad', after);
  if (FORMATS[snake(key)] && FORMATS[snake(key)]?.channel !== campaign?.advertisingChannelType)
    throw outOfContext('ad', snake(key));
  if (key === 'demandGenVideoResponsiveAd' && !ad.name) throw required('ad', 'name');
  at(['ad'], () => adContent({ view, before: {}, after: ad, mask: ['final_urls'] }));
  Object.assign(ad, { type: snake(key).toUpperCase(), addedByGoogleAds: false });
};

/** The ad is a resource of its own too, through which its content is edited. */
export function identifyAd({ view, after }: Edit, id: string): void {
  const { own, ...content } = after.ad as Data;
  after.ad = { ...content, id, resourceName: `${view.account.name}/ads/${id}` };
  view.imply('ad', { ...(after.ad as Data), own: { ...(own as Data), adGroup: after.adGroup } });
}

export const searchAdLimit: Rule = ({ view, before, after }) => {
  const counts = (link: Data) => link.status === 'ENABLED' && valueAt(link, ['ad', 'responsiveSearchAd']);
  if (!counts(after) || counts(before)) return;
  if (view.list('ad_group_ad', view.get(after.adGroup)).filter(counts).length >= MOST_ENABLED_SEARCH_ADS)
    throw overLimit('enabled responsive search ads per ad group', MOST_ENABLED_SEARCH_ADS);
};
