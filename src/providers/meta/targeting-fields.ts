import { differences, type FieldName, type Fields, namesIn } from '../../domain/campaigns/fields.js';
import { unique, unlessEmpty } from '../../domain/collections.js';
import type { Params } from './graph.js';
import { type Targeting, targeting as targetingNode } from './nodes.js';

const FEEDS = ['facebook_feed', 'instagram_feed'];
const GENDERS = ['', 'male', 'female'];
/** Where Meta's word for a position is not the one that follows the platform in ours. */
const META_POSITIONS: Record<string, string> = { instagram_feed: 'stream', facebook_reels: 'facebook_reels' };

function positionsOf({ facebook_positions: facebook = [], instagram_positions: instagram = [] }: Targeting): string[] {
  const named = (platform: string) => (position: string) =>
    Object.keys(META_POSITIONS).find((ours) => ours.startsWith(platform) && META_POSITIONS[ours] === position) ??
    `${platform}_${position}`;
  return [...facebook.map(named('facebook')), ...instagram.map(named('instagram'))];
}

function placementsOf(targeting: Targeting): string {
  if (!targeting.publisher_platforms) return 'automatic';
  const isFeeds = targeting.publisher_platforms.length === 2 && positionsOf(targeting).join() === FEEDS.join();
  return isFeeds ? 'feeds' : 'custom';
}

export function targetingFields(targeting: Targeting): Fields {
  const { geo_locations: places, genders, targeting_automation: automation } = targeting;
  return {
    countries: unlessEmpty(places?.countries),
    regions: unlessEmpty(places?.regions),
    cities: unlessEmpty(places?.cities),
    ageMin: targeting.age_min,
    ageMax: targeting.age_max,
    genders: genders?.length === 1 ? unlessEmpty(genders.flatMap((gender) => GENDERS[gender] || [])) : undefined,
    languages: unlessEmpty(targeting.locales?.map(String)),
    audiences: unlessEmpty(targeting.custom_audiences),
    excludedAudiences: unlessEmpty(targeting.excluded_custom_audiences),
    interests: unlessEmpty([targeting, ...(targeting.flexible_spec ?? [])].flatMap((spec) => spec.interests ?? [])),
    audienceExpansion: ['off', 'on'][automation?.advantage_audience ?? -1],
    networks: targeting.publisher_platforms,
    placements: placementsOf(targeting),
    positions: unlessEmpty(positionsOf(targeting)),
  };
}

function placementParams({ placements, positions }: Fields): Params {
  const chosen = placements === 'feeds' ? FEEDS : (positions ?? []);
  const on = (platform: string) =>
    unlessEmpty(
      chosen
        .filter((ours) => ours.startsWith(platform))
        .map((ours) => META_POSITIONS[ours] ?? ours.slice(platform.length + 1)),
    );
  return {
    publisher_platforms: unlessEmpty(unique(chosen.map((ours) => ours.slice(0, ours.indexOf('_'))))),
    facebook_positions: on('facebook'),
    instagram_positions: on('instagram'),
    messenger_positions: undefined,
    audience_network_positions: undefined,
    threads_positions: undefined,
  };
}

/** Writes only what differs from `source`, so that a copy keeps whatever the fields cannot say, such as a city's radius. */
export function targetingParams(fields: Fields, source: Params = {}): Params {
  const spec = source as Record<string, object | undefined> & { flexible_spec?: Params[] };
  const ids = (list?: string[] | null) => list?.map((id) => ({ id }));
  const keys = (list?: string[] | null) => list?.map((key) => ({ key }));
  const changed = differences(fields, targetingFields(targetingNode.parse(source)));
  const ifChanged = (params: Partial<Record<FieldName, Params>>): Params =>
    Object.assign({}, ...namesIn(params).map((name) => changed.includes(name) && params[name]));
  const narrowings = [
    ...(fields.interests ? [{ interests: ids(fields.interests) }] : []),
    ...(spec.flexible_spec ?? []).map(({ interests: _, ...rest }) => rest).filter((rest) => Object.keys(rest).length),
  ];
  return {
    ...source,
    geo_locations: {
      ...spec.geo_locations,
      ...ifChanged({
        countries: { countries: fields.countries ?? undefined },
        regions: { regions: keys(fields.regions) },
        cities: { cities: keys(fields.cities) },
      }),
    },
    ...ifChanged({
      ageMin: { age_min: fields.ageMin },
      ageMax: { age_max: fields.ageMax },
      genders: { genders: fields.genders?.map((gender) => GENDERS.indexOf(gender)) },
      languages: { locales: fields.languages?.map(Number) },
      audiences: { custom_audiences: ids(fields.audiences) },
      excludedAudiences: { excluded_custom_audiences: ids(fields.excludedAudiences) },
      interests: { interests: undefined, flexible_spec: narrowings.length > 0 ? narrowings : undefined },
      audienceExpansion: {
        targeting_automation: {
          ...spec.targeting_automation,
          advantage_audience: Number(fields.audienceExpansion === 'on'),
        },
      },
      placements: placementParams(fields),
      positions: placementParams(fields),
    }),
  };
}
