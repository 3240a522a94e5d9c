import type { Fields } from '../../campaigns/fields.js';
import { groupBy } from '../../collections.js';
import { quoted } from '../result-words.js';
import { blockerOf, wordsOf } from '../search-terms/matching.js';
import { defineRule, hitsAmong } from './rule.js';
import { type AdGroup, perSnapshot } from './snapshot.js';

const KEYWORDS_SHOWN = 5;
const CLICK_GOALS = ['link_clicks', 'landing_page_views', 'impressions', 'reach'];
const CLICK_BIDDING = ['manual_cpc', 'maximize_clicks', 'target_impression_share'];

const isBroad = (keyword: string) => !/^["[]/.test(keyword);
const sample = (keywords: string[]) => ({ keywordCount: keywords.length, keywords: keywords.slice(0, KEYWORDS_SHOWN) });

const blockedKeywords = defineRule({
  id: 'blocked_keywords',
  severity: 'high',
  classification: 'policy_difference',
  find(campaign) {
    const above = blockerOf(campaign.fields.negativeKeywords ?? []);
    return hitsAmong(campaign.adGroups, ({ fields }) => {
      const own = blockerOf(fields.negativeKeywords ?? []);
      const conflicts = (fields.keywords ?? []).flatMap((keyword) => {
        const words = wordsOf(keyword);
        const [negative] = [...above(words), ...own(words)];
        return negative ? { keyword, negative } : [];
      });
      const [first] = conflicts;
      return first && { evidence: { ...sample(conflicts.map(({ keyword }) => keyword)), negative: first.negative } };
    });
  },
  describe: ({ keywords, keywordCount, negative }, { say, name }) =>
    say(
      `Negative keywords block ${keywordCount} of the keywords of ${name}: ${negative} blocks ${keywords[0]}.`,
      `Des mots clés à exclure bloquent ${keywordCount} des mots clés de ${name} : ${negative} bloque ${keywords[0]}.`,
    ),
  advice: {
    en: 'Remove or narrow the negative keyword, or drop the keyword.',
    fr: 'Retirez ou restreignez le mot clé à exclure, ou retirez le mot clé.',
  },
});

const duplicateKeywords = defineRule({
  id: 'duplicate_keywords',
  severity: 'low',
  classification: 'policy_difference',
  find({ adGroups }) {
    const seen = new Set<string>();
    return hitsAmong(adGroups, ({ fields }) => {
      const keywords = (fields.keywords ?? []).map((keyword) => keyword.toLowerCase());
      const repeated = keywords.filter((keyword) => seen.has(keyword));
      for (const keyword of keywords) seen.add(keyword);
      return repeated.length > 0 && { evidence: sample(repeated) };
    });
  },
  describe: ({ keywords }, { say, name }) =>
    say(
      `${name} repeats keywords of another ad group of the campaign: ${keywords.join(', ')}.`,
      `${name} reprend des mots clés d'un autre groupe d'annonces de la campagne : ${keywords.join(', ')}.`,
    ),
  advice: {
    en: 'Keep each keyword in the one ad group whose ads suit it best.',
    fr: 'Gardez chaque mot clé dans le seul groupe dont les annonces lui conviennent le mieux.',
  },
});

const unguidedBroadMatch = defineRule({
  id: 'unguided_broad_match',
  severity: 'medium',
  classification: 'hypothesis',
  find: ({ adGroups, fields: { bidStrategy, negativeKeywords } }) =>
    hitsAmong(CLICK_BIDDING.includes(bidStrategy ?? '') && !negativeKeywords?.length ? adGroups : [], ({ fields }) => {
      const broad = fields.negativeKeywords?.length ? [] : (fields.keywords ?? []).filter(isBroad);
      return broad.length > 0 && { evidence: { ...sample(broad), bidStrategy: bidStrategy ?? null } };
    }),
  describe: ({ keywords }, { say, name }) =>
    say(
      `${name} uses broad match (${keywords.join(', ')}) with neither bidding on conversions nor negative keywords of its own.`,
      `${name} utilise la requête large (${keywords.join(', ')}) sans enchères sur les conversions ni mots clés à exclure qui lui soient propres.`,
    ),
  advice: {
    en: 'Unless a shared list guards it, read its search terms, then add negatives or use phrase match.',
    fr: "Sauf si une liste partagée le protège, lisez ses termes de recherche, puis ajoutez des exclusions ou passez à l'expression exacte.",
  },
});

/** Only chosen audiences are compared: broad ad sets may differ in ways that the mirror does not hold. */
function audienceOf({ fields }: AdGroup): string | null {
  const {
    audiences,
    interests,
    excludedAudiences,
    countries,
    ageMin,
    ageMax,
    placements,
    networks,
    optimizationGoal,
    conversionEvent,
  } = fields;
  if (!audiences && !interests) return null;
  const lists = [audiences, interests, excludedAudiences, countries, networks].map((list) => list?.toSorted());
  return JSON.stringify([lists, ageMin, ageMax, placements, optimizationGoal, conversionEvent]);
}

/** For each ad set, the first in the account that is aimed at the same people for the same event. */
const firstWithAudience = perSnapshot(({ campaigns }) => {
  const alike = groupBy(
    campaigns.flatMap(({ adGroups }) => adGroups),
    audienceOf,
  );
  alike.delete(null);
  return new Map([...alike.values()].flatMap((groups) => groups.map((group) => [group, groups[0]] as const)));
});

const sameAudience = defineRule({
  id: 'same_audience',
  severity: 'low',
  classification: 'hypothesis',
  find: ({ adGroups }, snapshot) =>
    hitsAmong(snapshot.platform === 'meta' ? adGroups : [], (group) => {
      const first = firstWithAudience(snapshot).get(group);
      return first && first !== group && { evidence: { otherId: first.id, otherName: first.fields.name ?? first.id } };
    }),
  describe: ({ otherName }, { say, name, voice }) =>
    say(
      `${name} is aimed at the same audiences, interests, countries and ages as ${quoted(voice, otherName)}.`,
      `${name} vise les mêmes audiences, intérêts, pays et âges que ${quoted(voice, otherName)}.`,
    ),
  advice: {
    en: 'Unless they are a test, merge them, so that their results teach one ad set.',
    fr: "Sauf s'il s'agit d'un test, fusionnez-les pour que leurs résultats alimentent un seul ensemble.",
  },
});

const goalMismatch = defineRule({
  id: 'goal_mismatch',
  severity: 'medium',
  classification: 'policy_difference',
  find: ({ adGroups, fields: { objective } }) =>
    hitsAmong(objective === 'sales' || objective === 'leads' ? adGroups : [], ({ fields: { optimizationGoal } }) =>
      optimizationGoal && CLICK_GOALS.includes(optimizationGoal) ? { evidence: { optimizationGoal } } : null,
    ),
  describe: ({ optimizationGoal }, { say, name, results }) =>
    say(
      `${name} optimises for ${optimizationGoal}, although its campaign is after ${results}.`,
      `${name} optimise pour ${optimizationGoal}, alors que sa campagne vise des ${results}.`,
    ),
  advice: {
    en: 'Optimise for the conversion: the platform finds the people who do what it is asked for.',
    fr: "Optimisez pour la conversion : la plateforme trouve les personnes qui font ce qu'on lui demande.",
  },
});

const unwantedPlacements = defineRule({
  id: 'unwanted_placements',
  severity: 'medium',
  classification: 'policy_difference',
  fix: 'placements',
  find: (campaign, { platform, standard }) =>
    hitsAmong(
      platform === 'meta' ? campaign.adGroups : campaign.fields.channel === 'search' ? [campaign] : [],
      ({ fields }: Pick<AdGroup, 'type' | 'id' | 'fields'>) => {
        const { networks, placements } = fields;
        if (placements && standard.placements !== 'any')
          return (
            placements !== standard.placements && {
              evidence: { unwanted: [placements] },
              set: { placements: standard.placements } as Fields,
            }
          );
        const kept =
          networks?.filter((network) => !standard.unwantedNetworks.some((unwanted) => unwanted === network)) ?? [];
        const unwanted = networks?.filter((network) => !kept.includes(network)) ?? [];
        return unwanted.length > 0 && { evidence: { unwanted }, set: { networks: kept }, isManual: kept.length === 0 };
      },
    ),
  describe: ({ unwanted }, { say, name }) =>
    say(
      `${name} uses placements that the standard rules out: ${unwanted.join(', ')}.`,
      `${name} utilise des placements que le standard exclut : ${unwanted.join(', ')}.`,
    ),
  advice: {
    en: 'Change its placements, or the standard if they are meant.',
    fr: "Modifiez ses placements, ou le standard s'ils sont voulus.",
  },
});

const outsideCountries = defineRule({
  id: 'outside_countries',
  severity: 'high',
  classification: 'policy_difference',
  find: (campaign, { standard: { allowedCountries } }) =>
    hitsAmong(allowedCountries.length > 0 ? [campaign, ...campaign.adGroups] : [], ({ fields }) => {
      const countries = fields.countries?.filter((country) => !allowedCountries.includes(country)) ?? [];
      return countries.length > 0 && { evidence: { countries } };
    }),
  describe: ({ countries }, { say, name }) =>
    say(
      `${name} targets countries outside the standard's: ${countries.join(', ')}.`,
      `${name} cible des pays absents du standard : ${countries.join(', ')}.`,
    ),
  advice: {
    en: 'Remove these countries, or add them to the standard.',
    fr: 'Retirez ces pays, ou ajoutez-les au standard.',
  },
});

export const TARGETING_RULES = [
  blockedKeywords,
  outsideCountries,
  goalMismatch,
  unwantedPlacements,
  unguidedBroadMatch,
  duplicateKeywords,
  sameAudience,
];
