import { countProblem, lacksShortDescription, MOST_SEARCH_THEMES, ROLE_COUNTS, SHORT_DESCRIPTION } from '../limits.js';
import { MEDIA_ROLES, shapeOf } from '../media.js';
import { newAd } from './ad.js';
import { linkBrand } from './campaign.js';
import type { AdGroupSpec, AssetGroupSpec, Channel } from './description.js';
import { placeImages, placeVideos } from './media.js';
import { CHANNEL_NAMES, microsOf, pathsUnder, type Roof, type Site, type Spot } from './site.js';

export const GROUP_TYPES: Partial<Record<Channel, string>> = { search: 'search_standard', display: 'display_standard' };

const NOT_FOR: Partial<Record<Channel, (keyof AdGroupSpec)[]>> = {
  search: ['userLists', 'audienceId'],
  display: ['audienceId'],
  demand_gen: ['keywords', 'negativeKeywords', 'userLists'],
};

function newAdGroup(site: Site, roof: Roof, path: string, spec: AdGroupSpec) {
  const { channel } = roof;
  const { name = '', audienceId } = spec;
  site.require(path, spec, 'name');
  site.refuse(path, spec, NOT_FOR[channel] ?? [], `it is not for ${CHANNEL_NAMES[channel]}`);
  if (roof.values.bidStrategy === 'manual_cpc') site.require(path, spec, 'bid');
  else site.refuse(path, spec, ['bid'], 'Google ignores it unless the campaign bids by manual_cpc');
  const owner = `Ad group "${name}"`;
  const id = site.changes.create(
    'ad_group',
    {
      campaignId: roof.id,
      name,
      status: 'paused',
      type: GROUP_TYPES[channel],
      bid: microsOf(spec.bid),
      groupedAudience: channel === 'demand_gen' || undefined,
    },
    { path, paths: pathsUnder(path, { name: 'name', bid: 'bid' }), owner },
  );

  const spot: Spot = { path, owner, parent: { adGroupId: id }, criterion: 'ad_group_criterion' };
  if (roof.values.targetsByGroup) site.targeting(spot, spec);
  else site.refuse(path, spec, ['locations', 'languages'], 'this campaign has them itself');
  site.keywords(spot, 'keywords', spec.keywords);
  site.keywords(spot, 'negativeKeywords', spec.negativeKeywords);
  site.each(spot, spot.criterion, 'userLists', spec.userLists, (userListId) => ({ userListId }));
  if (audienceId)
    site.changes.create(spot.criterion, { adGroupId: id, audienceId }, { path: `${path}.audienceId`, owner });
  if (channel === 'search' && !spec.keywords?.length)
    site.notes.push(`${owner} has no keywords, so it cannot serve yet.`);
  if (!spec.ads?.length) site.notes.push(`${owner} has no ads, so it cannot serve yet.`);
  return { id, name };
}

function existingAdGroup(site: Site, roof: Roof, path: string, spec: AdGroupSpec) {
  const group = site.facts.adGroups.get(spec.id ?? '');
  if (group?.values.campaignId !== roof.id) {
    site.fault(`${path}.id`, "the campaign has no such ad group. campaigns_structure lists a campaign's.");
    return undefined;
  }
  const name = group.values.name ?? group.id;
  const others = Object.keys(spec).filter((input) => !['id', 'ads', spec.name === name && 'name'].includes(input));
  site.refuse(path, spec, others, 'the ad group exists, and google_ads_edit changes it');
  if (!spec.ads?.length) site.fault(`${path}.ads`, 'give the ads to add to it.');
  site.changes.check(group, ['campaignId'], { path: `${path}.id`, owner: `Ad group "${name}"` });
  return { id: group.id, name };
}

export function buildAdGroup(site: Site, roof: Roof, path: string, spec: AdGroupSpec): void {
  const group = (spec.id ? existingAdGroup : newAdGroup)(site, roof, path, spec);
  if (!group) return;
  for (const [index, ad] of (spec.ads ?? []).entries()) {
    const owner = `New ad ${index + 1} in "${group.name}"`;
    newAd(site, roof, { path: `${path}.ads[${index}]`, owner, parent: { adGroupId: group.id } }, ad);
  }
}

/** Google takes an asset group only together with enough assets of each kind. */
export function buildAssetGroup(site: Site, roof: Roof, path: string, spec: AssetGroupSpec): void {
  const { name = '', finalUrl, path1, path2, audienceId, descriptions = [] } = spec;
  site.require(path, spec, 'name', 'finalUrl');
  const owner = `Asset group "${name}"`;
  const paths = {
    ...pathsUnder(path, { name: 'name', path1: 'path1', path2: 'path2' }),
    finalUrls: [`${path}.finalUrl`],
  };
  const id = site.changes.create(
    'asset_group',
    { campaignId: roof.id, name, status: 'paused', finalUrls: finalUrl ? [finalUrl] : [], path1, path2 },
    { path, paths, owner },
  );

  const spot = { path, owner, parent: { assetGroupId: id } };
  const count = (input: string, role: string, found: number, what?: string) => {
    const problem = countProblem(found, ROLE_COUNTS[role] ?? [0, 0], what);
    if (problem) site.fault(`${path}.${input}`, problem);
  };
  const texts = { headlines: 'headline', longHeadlines: 'long_headline', descriptions: 'description' };
  for (const [input, role] of Object.entries(texts) as [keyof typeof texts, string][]) {
    site.each(spot, 'asset_group_asset', input, spec[input], (text) => ({ role, text }));
    count(input, role, spec[input]?.length ?? 0);
  }
  if (lacksShortDescription(descriptions))
    site.fault(`${path}.descriptions`, `one of them must be ${SHORT_DESCRIPTION} characters or fewer.`);

  const lists = ['landscapeImages', 'squareImages', 'portraitImages'] as const;
  const images = placeImages(site, `${path}.images`, spec.images, [...lists]);
  const videos = placeVideos(site, `${path}.videos`, spec.videos);
  for (const { list, path, values } of [...images, ...videos])
    site.changes.create('asset_group_asset', { assetGroupId: id, role: MEDIA_ROLES[list], ...values }, { path, owner });
  for (const list of lists) {
    const role = MEDIA_ROLES[list];
    count('images', role, images.filter((one) => one.list === list).length, `that are ${shapeOf(role)}`);
  }
  count('videos', 'youtube_video', videos.length);
  if (!roof.values.brandGuidelines) linkBrand(site, 'asset_group_asset', spot, roof.spec);

  const tooMany = countProblem(spec.searchThemes?.length ?? 0, [0, MOST_SEARCH_THEMES]);
  if (tooMany) site.fault(`${path}.searchThemes`, tooMany);
  site.each(spot, 'signal', 'searchThemes', spec.searchThemes, (searchTheme) => ({ searchTheme }));
  if (audienceId)
    site.changes.create('signal', { assetGroupId: id, audienceId }, { path: `${path}.audienceId`, owner });
}
