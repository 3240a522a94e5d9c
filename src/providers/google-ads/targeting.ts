import { z } from 'zod';
import { Refusal } from '../../domain/refusal.js';
import type { Research, TargetingOption } from '../research.js';
import type { Api } from './api.js';
import { listLanguages } from './constants.js';
import { contains } from './gaql.js';
import { libraryIn } from './library.js';
import { digits, list, named, text } from './rows.js';

const MOST_INTERESTS = 100;

const sizeOf = (...sizes: (string | undefined)[]) => Math.max(...sizes.map((size) => Number(size ?? 0))) || undefined;

const suggestions = z.object({
  geoTargetConstantSuggestions: list(
    z.object({
      reach: text,
      geoTargetConstant: z.object({ ...named, targetType: text, canonicalName: text, status: text }),
    }),
  ),
});

async function findPlaces(api: Api, query: string): Promise<TargetingOption[]> {
  const body = { locale: 'en', locationNames: { names: [query] } };
  const { data } = await api.call({ path: 'geoTargetConstants:suggest', body, shape: suggestions });
  return data.geoTargetConstantSuggestions
    .filter(({ geoTargetConstant }) => geoTargetConstant.status !== 'REMOVAL_PLANNED')
    .map(({ reach, geoTargetConstant: { id, name, targetType, canonicalName } }) => ({
      id,
      name,
      type: targetType?.toLowerCase(),
      detail: canonicalName,
      size: sizeOf(reach),
    }));
}

async function findInterests(api: Api, query: string): Promise<TargetingOption[]> {
  const rows = await api.all({
    from: 'user_interest',
    row: z.object({ userInterest: z.object({ userInterestId: digits, name: z.string(), taxonomyType: text }) }),
    where: [contains('user_interest.name', query)],
    limit: MOST_INTERESTS,
  });
  return rows.map(({ userInterest: { userInterestId, name, taxonomyType } }) => ({
    id: userInterestId,
    name,
    type: taxonomyType?.toLowerCase(),
  }));
}

const languageOptions = async (api: Api): Promise<TargetingOption[]> =>
  (await listLanguages(api)).map(({ id, name, code }) => ({ id, name, detail: code }));

/** An audience combines lists and segments, and is what a signal or a Demand Gen ad group takes. */
async function listAudiences(api: Api): Promise<TargetingOption[]> {
  const [lists, audiences, segments] = await Promise.all([
    listUserLists(api),
    libraryIn(api).listAudiences(),
    api.all({
      from: 'custom_audience',
      row: z.object({ customAudience: z.object(named) }),
      where: ["custom_audience.status = 'ENABLED'"],
    }),
  ]);
  return [
    ...lists,
    ...audiences.map(({ id, name }) => ({ id, name, type: 'audience' })),
    ...segments.map(({ customAudience }) => ({ ...customAudience, type: 'custom_segment' })),
  ];
}

async function listUserLists(api: Api): Promise<TargetingOption[]> {
  const rows = await api.all({
    from: 'user_list',
    row: z.object({ userList: z.object({ ...named, type: text, sizeForDisplay: text, sizeForSearch: text }) }),
  });
  return rows.map(({ userList: { id, name, type, sizeForDisplay, sizeForSearch } }) => ({
    id,
    name,
    type: type?.toLowerCase(),
    size: sizeOf(sizeForDisplay, sizeForSearch),
  }));
}

export const targetingIn =
  (api: Api): Research['findTargeting'] =>
  async (kind, query) => {
    if (kind === 'language' || kind === 'custom-audience') {
      const wanted = query?.toLowerCase() ?? '';
      const all = await (kind === 'language' ? languageOptions(api) : listAudiences(api));
      return all.filter(({ name, detail }) => name.toLowerCase().includes(wanted) || detail?.toLowerCase() === wanted);
    }
    if (!query) throw new Refusal('query_required', `query: give a word or two of the ${kind} to look for.`);
    return kind === 'location' ? findPlaces(api, query) : findInterests(api, query);
  };
