import { latest } from '../account.js';
import type { Data } from '../vocabulary/schema.js';
import type { CampaignPlan, GroupPlan } from './catalogue.js';
import type { Seeded, Seeder } from './seeder.js';

const MARKETS: Record<string, { countries: string[]; language: string }> = {
  USD: { countries: ['2840', '2124'], language: '1000' },
  EUR: { countries: ['2250', '2056'], language: '1002' },
  JPY: { countries: ['2392'], language: '1005' },
};

export const marketOf = ({ account }: Seeder) =>
  MARKETS[account.customer.currency] ?? { countries: [], language: '1000' };

/** With Google's own criterion ids, from the most traffic to the least. */
const AGES = {
  '25_34': 503002,
  '35_44': 503003,
  '45_54': 503004,
  UNDETERMINED: 503999,
  '18_24': 503001,
  '55_64': 503005,
  '65_UP': 503006,
};
const GENDERS = { FEMALE: 11, MALE: 10, UNDETERMINED: 20 };
const MATCH_TYPES = ['EXACT', 'PHRASE', 'BROAD'];

export const keyword = (text: string, matchType = 'BROAD') => ({
  type: 'KEYWORD',
  displayName: text,
  keyword: { text, matchType },
});

export function seedSharedNegatives(seeder: Seeder): void {
  const set = seeder.add('shared_set', 'sharedSets', {
    name: 'Not buying',
    type: 'NEGATIVE_KEYWORDS',
    status: 'ENABLED',
  });
  for (const text of ['repair', 'how to make']) {
    const criterionId = seeder.account.newId();
    seeder.put('shared_criterion', `sharedCriteria/${set.id}~${criterionId}`, {
      sharedSet: set.resourceName,
      criterionId,
      ...keyword(text, 'PHRASE'),
    });
  }
}

export function targetCampaign(seeder: Seeder, campaign: Seeded, { channel, sharedBudget }: CampaignPlan): void {
  const add = (criterionId: string, fields: Data) =>
    seeder.put('campaign_criterion', `campaignCriteria/${campaign.id}~${criterionId}`, {
      campaign: campaign.resourceName,
      criterionId,
      status: 'ENABLED',
      negative: false,
      ...fields,
    });
  const set = sharedBudget && latest(seeder.account.list('shared_set')[0]);
  if (set)
    seeder.put('campaign_shared_set', `campaignSharedSets/${campaign.id}~${set.id}`, {
      campaign: campaign.resourceName,
      sharedSet: set.resourceName,
      status: 'ENABLED',
    });
  const { countries, language } = marketOf(seeder);
  for (const id of countries)
    add(id, { type: 'LOCATION', location: { geoTargetConstant: `geoTargetConstants/${id}` } });
  add(language, { type: 'LANGUAGE', language: { languageConstant: `languageConstants/${language}` } });
  if (channel === 'SEARCH')
    for (const text of ['free', 'jobs']) add(seeder.account.newId(), { ...keyword(text), negative: true });
}

export function targetAdGroup(
  seeder: Seeder,
  group: Seeded,
  { channel }: CampaignPlan,
  { keywords = [] }: GroupPlan,
): void {
  const add = (criterionId: string | number, fields: Data) => {
    const ids = `${group.id}~${criterionId}`;
    const data = {
      adGroup: group.resourceName,
      criterionId: String(criterionId),
      status: 'ENABLED',
      negative: false,
      ...fields,
    };
    seeder.put('ad_group_criterion', `adGroupCriteria/${ids}`, data);
  };
  for (const [range, id] of Object.entries(AGES))
    add(id, { type: 'AGE_RANGE', ageRange: { type: `AGE_RANGE_${range}` } });
  for (const [type, id] of Object.entries(GENDERS)) add(id, { type: 'GENDER', gender: { type } });
  const { newId, list, name } = seeder.account;
  if (channel === 'DISPLAY') add(newId(), { type: 'USER_LIST', userList: { userList: list('user_list')[0]?.name } });
  if (channel === 'DEMAND_GEN')
    add(newId(), { type: 'USER_INTEREST', userInterest: { userInterestCategory: `${name}/userInterests/92900` } });
  if (channel !== 'SEARCH') return;
  keywords.forEach((text, index) => {
    const review = {
      qualityInfo: { qualityScore: 8 - index },
      approvalStatus: 'APPROVED',
      systemServingStatus: 'ELIGIBLE',
    };
    add(newId(), { ...keyword(text, MATCH_TYPES[index]), ...review });
  });
  add(newId(), { ...keyword('second hand', 'PHRASE'), negative: true });
}
