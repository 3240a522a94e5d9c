import { z } from 'zod';
import { chunksOf, unique } from '../../domain/collections.js';
import type { Api } from './api.js';
import { idIn, VALUES_IN_A_QUERY } from './gaql.js';
import { digits, text } from './rows.js';

/** Google numbers a country 2000 above its ISO 3166 number, which `Intl` knows. */
export function countryWithId(placeId: string): string | undefined {
  const region = /^2\d{3}$/.test(placeId) ? new Intl.Locale(`und-${placeId.slice(1)}`).region : undefined;
  return region && /^(?!ZZ)[A-Z]{2}$/.test(region) ? region : undefined;
}

/** The country of each place. Only places within a country cost a request. */
export async function countriesOf(api: Api, placeIds: string[]): Promise<Map<string, string | undefined>> {
  const countries = new Map(unique(placeIds).map((id) => [id, countryWithId(id)]));
  const unknown = [...countries.keys()].filter((id) => !countries.get(id));
  for (const ids of chunksOf(unknown, VALUES_IN_A_QUERY)) {
    const rows = await api.all({
      from: 'geo_target_constant',
      row: z.object({ geoTargetConstant: z.object({ id: digits, countryCode: text }) }),
      where: [idIn('geo_target_constant.id', ids)],
    });
    for (const { geoTargetConstant: place } of rows) countries.set(place.id, place.countryCode);
  }
  return countries;
}
