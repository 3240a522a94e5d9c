import type { Fault } from '../../domain/changes/atomic.js';
import { present } from '../../domain/collections.js';
import type { AccountClient } from '../../providers/platform.js';

const REMEDIES = {
  places:
    'is no country code or place id that Google Ads knows. Give a code such as GB, or an id from targeting_options',
  languages: 'is no language that Google Ads targets. Give a code such as en, or an id from targeting_options',
};

/** Looks up places, by country code or id, and languages, by code or id, in at most three queries sent together. */
export async function findConstants(client: AccountClient, wanted: { places?: string[]; languages?: string[] }) {
  const found = await present(client.findConstants, 'constants')(wanted);
  const faults: Fault[] = [];
  /** Undefined for what Google does not know, which is then among the faults. */
  const idIn = (kind: keyof typeof REMEDIES) => (given: string, path: string) => {
    const id = found[kind].get(given)?.id;
    if (!id) faults.push({ path, message: `${JSON.stringify(given)} ${REMEDIES[kind]}.` });
    return id;
  };
  const names = [
    ...[...found.places.values()].map(({ id, name }) => [`placeId:${id}`, name]),
    ...[...found.languages.values()].map(({ id, name }) => [`languageId:${id}`, name]),
  ];
  return {
    placeId: idIn('places'),
    languageId: idIn('languages'),
    names: Object.fromEntries(names) as Record<string, string>,
    faults,
  };
}
