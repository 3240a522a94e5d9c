import { z } from 'zod';
import { unique } from '../../domain/collections.js';
import type { Constants, Named } from '../research.js';
import type { Api } from './api.js';
import { idIn, quote } from './gaql.js';
import { digits, text } from './rows.js';

const placeRow = z.object({
  geoTargetConstant: z.object({ id: digits, canonicalName: z.string(), countryCode: text }),
});

/** Google keeps the codes that ISO replaced, and has Chinese only by script. */
const GOOGLES_CODES: Record<string, string> = { he: 'iw', nb: 'no', fil: 'tl', zh: 'zh_cn' };

export async function listLanguages(api: Api): Promise<(Named & { code?: string })[]> {
  const rows = await api.all({
    from: 'language_constant',
    row: z.object({ languageConstant: z.object({ id: digits, name: z.string().default(''), code: text }) }),
    where: ['language_constant.targetable = TRUE'],
  });
  return rows.map(({ languageConstant }) => languageConstant);
}

async function placesWhere(api: Api, isWanted: boolean, condition: string) {
  const rows = isWanted ? await api.all({ from: 'geo_target_constant', row: placeRow, where: [condition] }) : [];
  return rows.map(({ geoTargetConstant: { id, canonicalName, countryCode } }) => ({
    id,
    name: canonicalName.replaceAll(',', ', '),
    countryCode,
  }));
}

function byKey<T extends Named>(keys: string[], all: T[], matches: (one: T, key: string) => boolean) {
  const found = keys.flatMap((key) => {
    const one = all.find((candidate) => matches(candidate, key));
    return one ? [[key, { id: one.id, name: one.name }] as const] : [];
  });
  return new Map(found);
}

export const constantsIn =
  (api: Api): Constants =>
  async ({ places = [], languages = [] }) => {
    const codes = unique(places.filter((place) => /^[a-z]{2}$/i.test(place)).map((code) => code.toUpperCase()));
    const ids = unique(places.filter((place) => /^\d+$/.test(place)));
    // A territory, such as Hong Kong, is a "Region" to Google. Like a country, it is numbered 2000 above its ISO number.
    const ofCountries = `geo_target_constant.country_code IN (${codes.map(quote)}) AND geo_target_constant.id BETWEEN 2001 AND 2999`;
    const [countries, others, spoken] = await Promise.all([
      placesWhere(api, codes.length > 0, ofCountries),
      placesWhere(api, ids.length > 0, idIn('geo_target_constant.id', ids)),
      languages.length > 0 ? listLanguages(api) : [],
    ]);
    return {
      places: new Map([
        ...byKey(places, countries, ({ countryCode }, key) => countryCode === key.toUpperCase()),
        ...byKey(places, others, ({ id }, key) => id === key),
      ]),
      languages: byKey(languages, spoken, ({ id, code }, key) => {
        const written = key.toLowerCase().replace('-', '_');
        return id === key || code?.toLowerCase() === (GOOGLES_CODES[written] ?? written);
      }),
    };
  };
