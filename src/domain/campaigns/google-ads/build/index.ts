import { unique } from '../../../collections.js';
import { existingCampaign, newCampaign } from './campaign.js';
import type { BuildDescription } from './description.js';
import { buildAdGroup, buildAssetGroup } from './groups.js';
import { assetIdIn } from './media.js';
import { type BuildFacts, CHANNEL_NAMES, Site } from './site.js';

/** What must be read from the account before a description can be built. */
export function needsOf({ campaign, adGroups = [], assetGroups = [] }: BuildDescription) {
  const creatives = [...adGroups.flatMap(({ ads = [] }) => ads), ...assetGroups];
  const images = [...(campaign.logos ?? []), ...creatives.flatMap(({ images = [] }) => images)];
  const videos = creatives.flatMap(({ videos = [] }) => videos);
  const targeted = [campaign, ...adGroups];
  return {
    campaignIds: campaign.id ? [campaign.id] : [],
    adGroupIds: adGroups.flatMap(({ id }) => id ?? []),
    assetIds: [...images.map((one) => assetIdIn('image', one)), ...videos.map((one) => assetIdIn('video', one))].filter(
      (id) => id !== undefined,
    ),
    places: unique([...targeted.flatMap(({ locations = [] }) => locations), ...(campaign.excludedLocations ?? [])]),
    languages: unique(targeted.flatMap(({ languages = [] }) => languages)),
  };
}

/** The changes that build a description, with whatever is wrong with it. */
export function build(description: BuildDescription, facts: BuildFacts): Site {
  const site = new Site(facts);
  const { campaign } = description;
  const roof = (campaign.id ? existingCampaign : newCampaign)(site, campaign);
  if (!roof) return site;
  const [own, other] =
    roof.channel === 'performance_max'
      ? (['assetGroups', 'adGroups'] as const)
      : (['adGroups', 'assetGroups'] as const);
  if (description[other]?.length) site.fault(other, `${CHANNEL_NAMES[roof.channel]} has ${own} in their place.`);
  else if (!description[own]?.length) site.fault(own, 'give at least one.');
  if (own === 'adGroups')
    for (const [index, spec] of (description.adGroups ?? []).entries())
      buildAdGroup(site, roof, `${own}[${index}]`, spec);
  else
    for (const [index, spec] of (description.assetGroups ?? []).entries())
      buildAssetGroup(site, roof, `${own}[${index}]`, spec);
  return site;
}
