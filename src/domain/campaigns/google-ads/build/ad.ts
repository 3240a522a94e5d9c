import { groupBy } from '../../../collections.js';
import { clipped } from '../../../text.js';
import { adTexts } from '../inputs.js';
import { MEDIA_OF_FORMAT } from '../media.js';
import type { Values } from '../parts.js';
import type { AdSpec } from './description.js';
import { type Placed, placeImages, placeVideos } from './media.js';
import { pathsUnder, type Roof, type Site, type Spot } from './site.js';

interface Format {
  name: string;
  called: string;
  without: (keyof AdSpec)[];
}

const SEARCH_ONLY: (keyof AdSpec)[] = ['path1', 'path2', 'pins'];

const FORMATS = {
  search: {
    name: 'responsive_search',
    called: 'a search ad',
    without: ['longHeadlines', 'images', 'videos'],
  },
  display: {
    name: 'responsive_display',
    called: 'a display ad',
    without: SEARCH_ONLY,
  },
  image: {
    name: 'demand_gen_multi_asset',
    called: 'a Demand Gen image ad',
    without: [...SEARCH_ONLY, 'longHeadlines'],
  },
  video: {
    name: 'demand_gen_video_responsive',
    called: 'a Demand Gen video ad',
    without: [...SEARCH_ONLY, 'images'],
  },
} satisfies Record<string, Format>;

function formatOf({ channel }: Roof, { videos }: AdSpec): Format {
  if (channel === 'search' || channel === 'display') return FORMATS[channel];
  return videos?.length ? FORMATS.video : FORMATS.image;
}

/** An ad refers to a video by its asset, which is made once however many ads show it. */
function assetIdOf(site: Site, { path, values: { assetId, youtubeId } }: Placed, owner: string): string {
  if (assetId) return assetId;
  const made = site.changes.all.find((one) => one.kind === 'asset' && 'set' in one && one.set.youtubeId === youtubeId);
  return made?.id ?? site.changes.create('asset', { youtubeId }, { path, owner });
}

function checkPins(site: Site, path: string, { pins = {}, headlines = [], descriptions = [] }: AdSpec): void {
  for (const [text, position] of Object.entries(pins)) {
    if (!headlines.includes(text) && !descriptions.includes(text))
      site.fault(`${path}.pins`, `"${clipped(text, 100)}" is not one of the ad's headlines or descriptions.`);
    if (descriptions.includes(text) && position > 2)
      site.fault(`${path}.pins`, `the description "${text}" can be pinned to 1 or 2.`);
  }
}

export function newAd(site: Site, roof: Roof, { path, owner, parent }: Omit<Spot, 'criterion'>, spec: AdSpec): void {
  const format = formatOf(roof, spec);
  const takes = (input: keyof AdSpec) => !format.without.includes(input);
  site.require(path, spec, 'finalUrl');
  site.refuse(path, spec, format.without, `${format.called} has none`);
  checkPins(site, path, spec);
  const { headlines = [], descriptions = [], longHeadlines, pins } = spec;
  const { images: imageLists = [], logos: logoLists = [] } = MEDIA_OF_FORMAT[format.name] ?? {};
  const isBranded = format !== FORMATS.search;
  const placed = [
    ...(takes('images') ? placeImages(site, `${path}.images`, spec.images, imageLists) : []),
    ...(takes('videos') ? placeVideos(site, `${path}.videos`, spec.videos) : []),
    ...(isBranded ? placeImages(site, 'campaign.logos', roof.spec.logos, logoLists) : []),
  ];
  const media = [...groupBy(placed, ({ list }) => list)];
  const values: Values = {
    ...parent,
    status: 'paused',
    format: format.name,
    // Google wants one on this format only.
    name: format === FORMATS.video ? headlines[0] : undefined,
    finalUrls: spec.finalUrl ? [spec.finalUrl] : [],
    headlines: adTexts(headlines, 'headline', pins),
    descriptions: adTexts(descriptions, 'description', pins),
    longHeadlines: longHeadlines?.map((text) => ({ text })),
    path1: spec.path1,
    path2: spec.path2,
    businessName: isBranded ? roof.spec.businessName : undefined,
    ...Object.fromEntries(media.map(([list, own]) => [list, own.map((one) => assetIdOf(site, one, owner))])),
  };
  const inputs = ['headlines', 'longHeadlines', 'descriptions', 'path1', 'path2', 'videos'].map((one) => [one, one]);
  const images = imageLists.map((list) => [list, 'images']);
  const paths = {
    ...pathsUnder(path, Object.fromEntries([...inputs, ...images])),
    finalUrls: [`${path}.finalUrl`],
    ...pathsUnder('campaign', { businessName: 'businessName', logos: 'logos', wideLogos: 'logos' }),
    ...Object.fromEntries(media.map(([list, own]) => [list, own.map((one) => one.path)])),
  };
  site.changes.create('ad', values, { path, paths, owner });
}
