import { defined, unique } from '../../collections.js';
import type { AdSetSpec } from '../description.js';
import type { Fields } from '../fields.js';
import type { Spot } from './site.js';

/** With the regions of member states that have codes of their own. */
const EU =
  'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK AX GF GP MF MQ RE YT'.split(' ');

export const isInEu = (country: string): boolean => EU.includes(country);

/** Unless it is switched off, Meta treats the approved ages and audiences as hints. */
export const DEFAULT_AUDIENCE: Fields = { ageMin: 18, ageMax: 65, audienceExpansion: 'off', placements: 'automatic' };

const languageNames = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });

/** "en" and "English" mean Meta's "English (All)", or failing that each of its kinds. */
function localesOf(spot: Spot, language: string, index: number): string[] {
  if (/^\d+$/.test(language)) return [language];
  const name = ((/^[a-z]{2}$/i.test(language) && languageNames.of(language)) || language).toLowerCase();
  const matching = (fits: (known: string) => boolean) =>
    spot.site.facts.languages.filter((known) => fits(known.name.toLowerCase())).map(({ id }) => id);
  const found = [
    matching((known) => known === `${name} (all)`),
    matching((known) => known === name),
    matching((known) => known.startsWith(`${name} (`)),
  ].find((ids) => ids.length > 0);
  if (!found)
    spot.fault(
      `targeting.languages[${index}]`,
      `Meta has no language "${language}". Look it up with targeting_options.`,
    );
  return found ?? [];
}

/** An empty list clears a source's. */
const listed = (list: string[] | undefined) => list && (list.length > 0 ? unique(list) : null);

export function withAudience(spot: Spot, { targeting = {}, placements }: AdSetSpec, source: Fields): Fields {
  const { genders, advantageAudience } = targeting;
  for (const field of ['audiences', 'excludedAudiences'] as const)
    for (const id of targeting[field] ?? []) spot.requireAmong(`targeting.${field}`, id, spot.site.facts.audiences);
  const { placements: _, positions: __, networks: ___, ...unplaced } = source;
  return {
    ...(placements ? unplaced : source),
    ...defined<Fields>({
      countries: listed(targeting.countries),
      regions: listed(targeting.regions),
      cities: listed(targeting.cities),
      ageMin: targeting.ageMin,
      ageMax: targeting.ageMax,
      genders: genders && (unique(genders).length === 1 ? unique(genders) : null),
      languages: listed(targeting.languages?.flatMap((language, index) => localesOf(spot, language, index))),
      interests: listed(targeting.interests),
      audiences: listed(targeting.audiences),
      excludedAudiences: listed(targeting.excludedAudiences),
      audienceExpansion: advantageAudience === undefined ? undefined : advantageAudience ? 'on' : 'off',
      ...(Array.isArray(placements) ? { positions: unique(placements) } : { placements }),
    }),
  };
}

export function checkAudience(spot: Spot, fields: Fields, campaign: Fields, isCopy: boolean): void {
  const { countries, regions, cities, audiences, excludedAudiences } = fields;
  const [ageMin, ageMax] = [fields.ageMin ?? 18, fields.ageMax ?? 65];
  if (!isCopy && !countries && !regions && !cities)
    spot.fault('targeting.countries', 'say where the ads show: give countries, regions or cities.');
  if (ageMin > ageMax) spot.fault('targeting.ageMin', 'must not be above ageMax.');
  if (fields.audienceExpansion === 'on' && (ageMin > 25 || ageMax < 65))
    spot.fault(
      'targeting.advantageAudience',
      'it needs an ageMin of at most 25 and an ageMax of 65. Widen the ages, or switch it off.',
    );
  if (campaign.specialAdCategories?.length && (ageMin > 18 || ageMax < 65 || fields.genders))
    spot.fault('targeting', 'a campaign in a special ad category cannot be narrowed by age or gender.');
  const both = audiences?.filter((id) => excludedAudiences?.includes(id)) ?? [];
  if (both.length > 0) spot.fault('targeting.excludedAudiences', `${both.join(', ')} is also among the audiences.`);

  // The key of a region or a city does not tell its country.
  const inEu = countries?.filter(isInEu).join(', ') || (!isCopy && (regions || cities) && 'perhaps a region or city');
  if (inEu && !(fields.beneficiary && fields.payer))
    spot.fault(
      'beneficiary',
      `ads shown in the EU (${inEu}) must name who benefits from them and who pays. Give beneficiary, and payer if that is another.`,
      'beneficiary_required',
    );
}
