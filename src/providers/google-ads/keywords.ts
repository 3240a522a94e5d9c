import { z } from 'zod';
import { type MatchType, writtenKeyword } from '../../domain/campaigns/google-ads/parts.js';
import { unique } from '../../domain/collections.js';
import type { Api } from './api.js';
import { camelCase, textIn } from './gaql.js';
import { part, text } from './rows.js';

export const keyword = part({ text, matchType: text });

/** Undefined for a criterion that is no keyword. */
export const written = ({ keyword: { text, matchType } }: { keyword: z.infer<typeof keyword> }) =>
  text ? writtenKeyword({ keyword: text, matchType: matchType?.toLowerCase() as MatchType }) : undefined;

const criterion = z.object({ resourceName: text, negative: z.boolean().optional(), keyword });

/** `negative keyword [boot repair]`, if the resource is a keyword and holds its text. */
export function keywordIn(resource: unknown): string | undefined {
  const found = criterion.safeParse(resource).data;
  return found?.keyword.text && `${found.negative ? 'negative ' : ''}keyword ${written(found)}`;
}

const COLLECTIONS = { ad_group_criterion: '/adGroupCriteria/', campaign_criterion: '/campaignCriteria/' };

/** As `keywordIn`, for those of the resource names that are of keywords. */
export async function keywordsNamed(api: Api, resourceNames: string[]) {
  const reads = Object.entries(COLLECTIONS).map(async ([from, collection]) => {
    const names = unique(resourceNames.filter((name) => name.includes(collection)));
    if (names.length === 0) return [];
    const row = z.object({ [camelCase(from)]: criterion });
    const rows = await api.all({ from, row, where: [textIn(`${from}.resource_name`, names)] });
    return rows.flatMap((one) => Object.values(one));
  });
  return new Map((await Promise.all(reads)).flat().map((found) => [found.resourceName, keywordIn(found)]));
}
