import { strategyNamed, type TargetName } from '../bidding.js';
import { sitelinkValues, snippetValues } from '../inputs.js';
import { countProblem } from '../limits.js';
import { MEDIA_ROLES } from '../media.js';
import type { PartKind, Values } from '../parts.js';
import { type CampaignSpec, CHANNELS, type Channel } from './description.js';
import { placeImages } from './media.js';
import { CHANNEL_NAMES, microsOf, pathsUnder, type Roof, type Site, type Spot } from './site.js';

type Bidding = NonNullable<CampaignSpec['bidding']>;

const MAXIMIZING: Bidding[] = ['maximize_conversions', 'maximize_conversion_value'];

/** The first is the default. */
const BIDDINGS: Record<Channel, Bidding[]> = {
  search: ['maximize_clicks', ...MAXIMIZING, 'manual_cpc'],
  display: ['maximize_clicks', ...MAXIMIZING, 'manual_cpc'],
  demand_gen: [...MAXIMIZING, 'maximize_clicks'],
  performance_max: MAXIMIZING,
};

/** The bidding that each target implies. */
const TARGETS: Record<TargetName, Bidding> = {
  targetCpa: 'maximize_conversions',
  targetRoas: 'maximize_conversion_value',
  maxCpc: 'maximize_clicks',
};
const TARGET_NAMES = Object.keys(TARGETS) as TargetName[];

const NOT_FOR: Record<Channel, (keyof CampaignSpec)[]> = {
  search: ['businessName', 'logos'],
  display: ['searchPartners', 'sitelinks', 'callouts', 'snippets'],
  demand_gen: ['searchPartners', 'callouts', 'snippets', 'negativeKeywords'],
  performance_max: ['searchPartners'],
};

export const channelOf = (values: Values): Channel | undefined => CHANNELS.find((one) => one === values.channel);

function biddingOf(site: Site, spec: CampaignSpec, channel: Channel): Values {
  const allowed = BIDDINGS[channel];
  const target = TARGET_NAMES.find((name) => spec[name] !== undefined);
  const bidding = spec.bidding ?? (target ? TARGETS[target] : allowed[0]);
  if (!allowed.some((one) => one === bidding))
    site.fault(
      `campaign.${spec.bidding ? 'bidding' : target}`,
      `${CHANNEL_NAMES[channel]} bids by ${allowed.join(' or ')}.`,
    );
  for (const name of TARGET_NAMES)
    if (TARGETS[name] !== bidding)
      site.refuse('campaign', spec, [name], `it goes with ${TARGETS[name]}, not ${bidding}`);
  const { targetRoas } = spec;
  if (targetRoas && (targetRoas < 0.01 || targetRoas > 1000))
    site.fault('campaign.targetRoas', 'give 0.01 to 1000, where 3.5 is 350%.');
  return {
    bidStrategy: bidding && strategyNamed(bidding),
    targetCpa: microsOf(spec.targetCpa),
    targetRoas,
    maxCpc: microsOf(spec.maxCpc),
  };
}

function datesOf(site: Site, { startDate, endDate }: CampaignSpec): Values {
  const { today } = site.facts;
  if (startDate && startDate < today)
    site.fault('campaign.startDate', `it has passed. In the account's time zone today is ${today}.`);
  if (endDate && endDate < (startDate ?? today))
    site.fault('campaign.endDate', `it is before ${startDate ? 'startDate' : `today, ${today}`}.`);
  return { startsAt: startDate && `${startDate} 00:00:00`, endsAt: endDate && `${endDate} 23:59:59` };
}

/** Whatever Google would otherwise decide is said, above all what cannot be changed later. */
const settingsOf = (channel: Channel, { searchPartners = false }: CampaignSpec): Values =>
  ({
    search: { googleSearch: true, searchPartners, displayNetwork: false, placeMatch: 'presence' },
    display: { placeMatch: 'presence' },
    demand_gen: { targetsByGroup: false },
    performance_max: { brandGuidelines: true, placeMatch: 'presence' },
  })[channel];

/** The name and the logos, on the campaign or, without brand guidelines, on each asset group. */
export function linkBrand(
  site: Site,
  kind: PartKind,
  { owner, parent }: Pick<Spot, 'owner' | 'parent'>,
  spec: CampaignSpec,
) {
  const link = (path: string, values: Values) => site.changes.create(kind, { ...parent, ...values }, { path, owner });
  site.require('campaign', spec, 'businessName');
  if (spec.businessName) link('campaign.businessName', { role: 'business_name', text: spec.businessName });
  const logos = placeImages(site, 'campaign.logos', spec.logos, ['logos', 'wideLogos']);
  for (const { list, path, values } of logos) link(path, { role: MEDIA_ROLES[list], ...values });
  const problem = countProblem(logos.filter(({ list }) => list === 'logos').length, [1, 5], 'square logos');
  if (problem) site.fault('campaign.logos', problem);
}

export function newCampaign(site: Site, spec: CampaignSpec): Roof | undefined {
  site.require('campaign', spec, 'name', 'type', 'dailyBudget');
  const { type: channel, name = '' } = spec;
  if (!channel) return undefined;
  site.refuse('campaign', spec, NOT_FOR[channel], `it is not for ${CHANNEL_NAMES[channel]}`);
  const values: Values = {
    name,
    status: 'paused',
    channel,
    dailyBudget: microsOf(spec.dailyBudget),
    ...biddingOf(site, spec, channel),
    ...datesOf(site, spec),
    ...settingsOf(channel, spec),
    euPoliticalAds: spec.euPoliticalAds ?? false,
    finalUrlSuffix: spec.finalUrlSuffix,
  };
  const [path, owner] = ['campaign', `Campaign "${name}"`];
  const inputs = ['name', 'dailyBudget', 'finalUrlSuffix', 'euPoliticalAds', ...TARGET_NAMES].map((one) => [one, one]);
  const paths = pathsUnder(path, {
    ...Object.fromEntries(inputs),
    startsAt: 'startDate',
    endsAt: 'endDate',
    channel: 'type',
  });
  const id = site.changes.create('campaign', values, { path, paths, owner });

  const spot: Spot = { path, owner, parent: { campaignId: id }, criterion: 'campaign_criterion' };
  if (channel === 'performance_max') linkBrand(site, 'campaign_asset', spot, spec);
  site.targeting(spot, spec);
  site.keywords(spot, 'negativeKeywords', spec.negativeKeywords);
  site.each(spot, 'campaign_asset', 'sitelinks', spec.sitelinks, sitelinkValues);
  site.each(spot, 'campaign_asset', 'callouts', spec.callouts, (text) => ({ role: 'callout', text }));
  site.each(spot, 'campaign_asset', 'snippets', spec.snippets, snippetValues);
  return { id, channel, values, spec };
}

export function existingCampaign(site: Site, spec: CampaignSpec): Roof | undefined {
  const { campaign } = site.facts;
  const channel = campaign && channelOf(campaign.values);
  if (!campaign || !channel) {
    const why = campaign
      ? `nothing can be built in a ${campaign.values.channel} campaign`
      : 'the account has no such campaign';
    site.fault('campaign.id', `${why}. campaigns_structure lists them.`);
    return undefined;
  }
  const { id, values } = campaign;
  const isBranded = channel === 'search' || values.brandGuidelines;
  // To repeat what is so already does no harm.
  const harmless = ['id', spec.type === channel && 'type', spec.name === values.name && 'name'];
  const others = Object.keys(spec).filter(
    (input) => !harmless.includes(input) && (isBranded || (input !== 'businessName' && input !== 'logos')),
  );
  site.refuse('campaign', spec, others, 'the campaign exists, and google_ads_edit changes it');
  site.changes.check(campaign, ['channel'], { path: 'campaign.id', owner: `Campaign "${values.name}"` });
  return { id, channel, values, spec };
}
