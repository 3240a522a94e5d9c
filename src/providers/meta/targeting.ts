import { z } from 'zod';
import { unique, unlessEmpty } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { type Audience, LOCATION_TYPES, type TARGETING_KINDS, type TargetingOption } from '../research.js';
import { text } from './nodes.js';
import type { MetaAccount } from './read-entity.js';

const id = z.union([z.string(), z.int()]).transform(String);
/** Meta writes -1 for a size that it does not know. */
const size = z
  .number()
  .nullish()
  .transform((count) => (typeof count === 'number' && count >= 0 ? count : undefined));
const joined = (parts: (string | null | undefined)[], separator: string) =>
  parts.filter(Boolean).join(separator) || undefined;

const interest = z
  .object({ id, name: text, path: z.array(text).nullish(), audience_size_lower_bound: size })
  .transform(({ id, name, path, audience_size_lower_bound: size }) => ({
    id,
    name,
    detail: joined(path ?? [], ' > '),
    size,
  }));

const location = z
  .object({ key: id, name: text, type: z.string(), region: text.nullish(), country_name: text.nullish() })
  .transform(({ key, name, type, region, country_name: country }) => ({
    id: key,
    name,
    type,
    detail: type === 'country' ? undefined : joined([region, country], ', '),
  }));

const locale = z.object({ key: id, name: text }).transform(({ key, name }) => ({ id: key, name }));

const audienceNode = z.object({
  id,
  name: text.default(''),
  subtype: z.string().optional(),
  approximate_count_lower_bound: size,
  delivery_status: z.object({ code: z.number(), description: text }).partial().optional(),
});
const READY = 200;
const customAudience = audienceNode.transform(({ id, name, subtype, delivery_status: status, ...node }) => ({
  id,
  name,
  type: subtype?.toLowerCase(),
  detail: status?.code === READY ? undefined : status?.description,
  size: node.approximate_count_lower_bound,
}));

export async function findTargeting(
  { graph, id: act }: MetaAccount,
  kind: (typeof TARGETING_KINDS)[number],
  query: string | undefined,
): Promise<TargetingOption[]> {
  const search = async (params: object, option: z.ZodType<TargetingOption>, pageSize = 50) =>
    (await graph.page('search', { ...params }, option, { cursor: null, pageSize })).items;
  const matching = (options: TargetingOption[]) =>
    options.filter(({ name }) => name.toLowerCase().includes(query?.toLowerCase() ?? ''));

  if (kind === 'custom-audience') {
    const fields = Object.keys(audienceNode.shape).join();
    return matching(await graph.all(`${act}/customaudiences`, { fields }, customAudience));
  }
  // The list is short, and Meta's own search of it is reported to miss some languages.
  if (kind === 'language') return matching(await search({ type: 'adlocale' }, locale, 1000));
  if (!query) {
    const example = kind === 'interest' ? 'hiking' : 'Berlin';
    throw new Refusal('query_required', `query: Meta finds ${kind}s by name. Give one, such as "${example}".`);
  }
  return kind === 'interest'
    ? search({ type: 'adinterest', q: query }, interest)
    : search({ type: 'adgeolocation', q: query, location_types: LOCATION_TYPES }, location);
}

const bounds = z.object({ users_lower_bound: size, users_upper_bound: size, estimate_ready: z.boolean().optional() });
const estimate = z.object({ data: z.union([z.array(bounds), bounds.transform((one) => [one])]) });

function targetingSpec({ countries, locations, interestIds, ...audience }: Audience) {
  const idsOf = (type: string) => unique(locations.filter((place) => place.type === type).map((place) => place.id));
  const keysOf = (type: string) => unlessEmpty(idsOf(type).map((key) => ({ key })));
  return {
    geo_locations: unlessEmpty([...countries, ...locations]) && {
      countries: unlessEmpty(unique([...countries, ...idsOf('country')])),
      regions: keysOf('region'),
      cities: keysOf('city'),
      zips: keysOf('zip'),
    },
    age_min: audience.ageMin,
    age_max: audience.ageMax,
    genders: unlessEmpty(audience.genders),
    locales: unlessEmpty(audience.languageIds.map(Number)),
    flexible_spec: unlessEmpty(interestIds) && [{ interests: interestIds.map((id) => ({ id })) }],
    custom_audiences: unlessEmpty(audience.customAudienceIds.map((id) => ({ id }))),
    // Otherwise Meta takes the ages and interests as hints, and estimates a wider audience than was asked about.
    targeting_automation: { advantage_audience: 0 },
  };
}

export async function estimateAudience({ graph, id: act }: MetaAccount, audience: Audience) {
  const { data } = await graph.get(`${act}/reachestimate`, { targeting_spec: targetingSpec(audience) }, estimate);
  const { users_lower_bound: least, users_upper_bound: most, estimate_ready: isReady } = data[0] ?? {};
  return isReady === false || least === undefined || most === undefined ? null : { least, most };
}
