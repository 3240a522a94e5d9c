import { z } from 'zod';
import type { Fields } from '../../domain/campaigns/fields.js';
import type { ListHolder } from '../../domain/campaigns/google-ads/parts.js';
import { groupBy, unique } from '../../domain/collections.js';
import type { Api } from './api.js';
import { copyFields, listOrNull } from './entities.js';
import { idIn, idOf } from './gaql.js';
import { keyword, written } from './keywords.js';
import { countriesOf } from './places.js';
import { identified, part, text } from './rows.js';

/** The lists that belong to entities, by entity id. Google keeps each item as a resource of its own. */
type Lists = Map<string, Fields>;

/** A shared list holds up to 5,000, which the mirror would repeat for every campaign that uses it. */
const MOST_FROM_A_SHARED_LIST = 500;

const criterion = z.object({ negative: z.boolean().optional(), keyword, location: part({ geoTargetConstant: text }) });
type Criterion = z.infer<typeof criterion> & { ownerId: string };

const keywordsIn = (criteria: Criterion[]) => listOrNull(unique(criteria.flatMap((one) => written(one) ?? [])));

const inForce = (resource: string) => [`${resource}.type IN ('KEYWORD', 'LOCATION')`, `${resource}.status = 'ENABLED'`];

async function listsOf(api: Api, criteria: Criterion[]): Promise<Lists> {
  const placesIn = (some: Criterion[]) =>
    some.flatMap(({ negative, location }) => (!negative && idOf(location.geoTargetConstant)) || []);
  const countries = await countriesOf(api, placesIn(criteria));
  const fieldsOf = (own: Criterion[]): Fields => ({
    keywords: keywordsIn(own.filter(({ negative }) => !negative)),
    negativeKeywords: keywordsIn(own.filter(({ negative }) => negative)),
    countries: listOrNull(unique(placesIn(own).flatMap((id) => countries.get(id) ?? []))),
  });
  return new Map([...groupBy(criteria, ({ ownerId }) => ownerId)].map(([id, own]) => [id, fieldsOf(own)]));
}

async function sharedNegatives(api: Api, campaigns: string[]): Promise<Criterion[]> {
  const links = await api.all({
    from: 'campaign_shared_set',
    row: z.object({ campaign: identified, sharedSet: identified }),
    where: [...campaigns, "campaign_shared_set.status = 'ENABLED'", "shared_set.type = 'NEGATIVE_KEYWORDS'"],
  });
  if (links.length === 0) return [];
  const rows = await api.all({
    from: 'shared_criterion',
    row: z.object({ sharedSet: identified, sharedCriterion: part({ keyword }) }),
    where: [idIn('shared_set.id', unique(links.map(({ sharedSet }) => sharedSet.id)))],
  });
  const sets = groupBy(rows, ({ sharedSet }) => sharedSet.id);
  return links.flatMap(({ campaign, sharedSet }) =>
    (sets.get(sharedSet.id) ?? [])
      .slice(0, MOST_FROM_A_SHARED_LIST)
      .map(({ sharedCriterion }) => ({ ...sharedCriterion, ownerId: campaign.id, negative: true, location: {} })),
  );
}

async function campaignLists(api: Api, campaigns: string[]): Promise<Lists> {
  const [rows, shared] = await Promise.all([
    api.all({
      from: 'campaign_criterion',
      row: z.object({ campaign: identified, campaignCriterion: criterion }),
      where: [...campaigns, ...inForce('campaign_criterion')],
    }),
    sharedNegatives(api, campaigns),
  ]);
  return listsOf(api, [...rows.map((row) => ({ ...row.campaignCriterion, ownerId: row.campaign.id })), ...shared]);
}

/** Demand Gen keeps its places on ad groups. */
async function adGroupLists(api: Api, adGroups: string[]): Promise<Lists> {
  const rows = await api.all({
    from: 'ad_group_criterion',
    row: z.object({ adGroup: identified, adGroupCriterion: criterion }),
    where: [...adGroups, ...inForce('ad_group_criterion')],
  });
  return listsOf(
    api,
    rows.map((row) => ({ ...row.adGroupCriterion, ownerId: row.adGroup.id })),
  );
}

async function assetGroupLists(api: Api, assetGroups: string[]): Promise<Lists> {
  const rows = await api.all({
    from: 'asset_group_asset',
    row: z.object({
      assetGroup: identified,
      assetGroupAsset: part({ fieldType: text }),
      asset: part({ textAsset: part({ text }) }),
    }),
    where: [
      ...assetGroups,
      "asset_group_asset.field_type IN ('HEADLINE', 'DESCRIPTION')",
      "asset_group_asset.status = 'ENABLED'",
    ],
  });
  const textsOf = (own: typeof rows, fieldType: string) =>
    own.flatMap(
      ({ assetGroupAsset, asset }) => (assetGroupAsset.fieldType === fieldType && asset.textAsset.text) || [],
    );
  return new Map(
    [...groupBy(rows, ({ assetGroup }) => assetGroup.id)].map(([id, own]) => [
      id,
      copyFields(textsOf(own, 'HEADLINE'), textsOf(own, 'DESCRIPTION')),
    ]),
  );
}

/** Each reads the lists of those of its kind for which all of `where` holds. One without any has no entry. */
export const LIST_READERS: Record<ListHolder, (api: Api, where: string[]) => Promise<Lists>> = {
  campaign: campaignLists,
  ad_group: adGroupLists,
  asset_group: assetGroupLists,
};

export async function listsOfEach(api: Api, kind: ListHolder, ids: string[]): Promise<Lists> {
  if (ids.length === 0) return new Map();
  const found = await LIST_READERS[kind](api, [idIn(`${kind}.id`, ids)]);
  const none = kind === 'asset_group' ? copyFields() : { keywords: null, negativeKeywords: null, countries: null };
  return new Map(ids.map((id) => [id, found.get(id) ?? none]));
}
