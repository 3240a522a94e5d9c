import { sumOf } from '../../collections.js';
import { rounded } from '../figures.js';
import { ratioInterval, Z_999 } from '../intervals.js';
import { defineRule, hitsAmong } from './rule.js';
import { type Campaign, countsConversions, isServing } from './snapshot.js';
import { AD_STRENGTHS } from './standard.js';

/** An ad is costly from this multiple of its neighbours' cost. */
const COSTLY_MULTIPLE = 2;

/** There, one ad or asset group already holds many texts, which the platform rotates. */
const rotatesTexts = ({ fields }: Campaign) =>
  Boolean(fields.channel) && fields.channel !== 'display' && fields.channel !== 'demand_gen';

const tooFewAds = defineRule({
  id: 'too_few_ads',
  severity: 'low',
  classification: 'policy_difference',
  find: (campaign, { standard }) =>
    hitsAmong(
      rotatesTexts(campaign) ? [] : campaign.adGroups,
      ({ ads }) =>
        ads.length > 0 &&
        ads.length < standard.minAdsPerAdSet && { evidence: { ads: ads.length, standard: standard.minAdsPerAdSet } },
    ),
  describe: ({ ads, standard }, { say, name }) =>
    say(
      `${name} runs only ${ads} of the ${standard} ads that the standard asks for.`,
      `${name} ne diffuse que ${ads} des ${standard} publicités que demande le standard.`,
    ),
  advice: {
    en: 'Add an ad with another angle, so that the platform has a choice when one wears out.',
    fr: "Ajoutez une publicité sous un autre angle, pour que la plateforme ait le choix quand l'une s'use.",
  },
});

const tooFewTexts = defineRule({
  id: 'too_few_texts',
  severity: 'low',
  classification: 'policy_difference',
  find: (campaign, { standard: { minHeadlines, minDescriptions } }) =>
    hitsAmong(
      rotatesTexts(campaign) ? [...campaign.adGroups, ...campaign.ads] : [],
      ({ fields: { headlines, descriptions } }) => {
        if (!headlines || !descriptions || (headlines.length >= minHeadlines && descriptions.length >= minDescriptions))
          return null;
        return {
          evidence: { headlines: headlines.length, descriptions: descriptions.length, minHeadlines, minDescriptions },
        };
      },
    ),
  describe: (e, { say, name }) =>
    say(
      `${name} has ${e.headlines} headlines and ${e.descriptions} descriptions; the standard asks for ${e.minHeadlines} and ${e.minDescriptions}.`,
      `${name} a ${e.headlines} titres et ${e.descriptions} descriptions ; le standard en demande ${e.minHeadlines} et ${e.minDescriptions}.`,
    ),
  advice: {
    en: 'Write more distinct texts, so that the ad can match more searches.',
    fr: "Rédigez d'autres textes distincts, pour que l'annonce réponde à plus de recherches.",
  },
});

const weakAdStrength = defineRule({
  id: 'weak_ad_strength',
  severity: 'low',
  classification: 'provider_issue',
  find({ adGroups, ads }, { standard }) {
    const tooWeak: string[] = AD_STRENGTHS.slice(0, AD_STRENGTHS.indexOf(standard.minAdStrength));
    return hitsAmong([...adGroups, ...ads], ({ fields: { adStrength } }) =>
      adStrength && tooWeak.includes(adStrength)
        ? { evidence: { adStrength, standard: standard.minAdStrength } }
        : null,
    );
  },
  describe: ({ adStrength }, { say, name }) =>
    say(
      `Google rates the strength of ${name} as ${adStrength}, below the standard.`,
      `Google juge l'efficacité de ${name} ${{ poor: 'faible', average: 'moyenne' }[adStrength] ?? 'bonne'}, en dessous du standard.`,
    ),
  advice: {
    en: 'Vary the headlines, work the main keywords into them and pin fewer.',
    fr: 'Variez les titres, placez-y les principaux mots clés et épinglez-en moins.',
  },
});

const missingCopy = defineRule({
  id: 'missing_copy',
  severity: 'low',
  classification: 'policy_difference',
  find: ({ ads }, { platform }) =>
    hitsAmong(platform === 'meta' ? ads : [], ({ fields }) => {
      // Carousels and existing posts keep their texts where the mirror does not look.
      if (!fields.finalUrl || (fields.format !== 'image' && fields.format !== 'video')) return null;
      const missing: string[] = (['headline', 'primaryText'] as const).filter((name) => !fields[name]);
      return missing.length > 0 && { evidence: { missing } };
    }),
  describe({ missing }, { say, name }) {
    const parts = missing.map((field) =>
      field === 'headline' ? say('headline', 'titre') : say('primary text', 'texte principal'),
    );
    return say(`${name} has no ${parts.join(' and no ')}.`, `${name} n'a pas de ${parts.join(' ni de ')}.`);
  },
  advice: {
    en: "Write the missing text, or the platform shows none or borrows the landing page's.",
    fr: "Rédigez le texte manquant, sinon la plateforme n'en affiche aucun ou reprend celui de la page de destination.",
  },
});

const unwantedEnhancements = defineRule({
  id: 'unwanted_enhancements',
  severity: 'medium',
  classification: 'policy_difference',
  fix: 'enhancements',
  find: ({ ads }, { standard }) =>
    hitsAmong(ads, ({ fields }) => {
      const all = fields.enhancements ?? [];
      const unwanted = all.filter((name) => standard.unwantedEnhancements.includes(name));
      return (
        unwanted.length > 0 && {
          evidence: { unwanted },
          set: { enhancements: all.filter((name) => !unwanted.includes(name)) },
        }
      );
    }),
  describe: ({ unwanted }, { say, name }) =>
    say(
      `${name} lets Meta alter it in ways that the standard rules out: ${unwanted.join(', ')}.`,
      `${name} autorise des retouches de Meta que le standard exclut : ${unwanted.join(', ')}.`,
    ),
  advice: { en: 'Switch these enhancements off.', fr: 'Désactivez ces améliorations.' },
});

const costlyAd = defineRule({
  id: 'costly_ad',
  severity: 'medium',
  classification: 'hypothesis',
  fix: 'pause',
  needsFigures: true,
  find: (campaign, { standard }) =>
    (countsConversions(campaign) ? campaign.adGroups : []).flatMap(({ ads }) => {
      const kind = campaign.resultKind;
      const serving = ads.filter(isServing);
      const total = (key: typeof kind | 'spend') => sumOf(serving, ({ month }) => month?.[key] ?? 0);
      const [allSpend, allResults] = [total('spend'), total(kind)];
      return hitsAmong(serving, ({ month }) => {
        // An ad that began in the last week has not had time for its conversions.
        if (month?.impressions === month?.weekImpressions) return null;
        const own = { count: month?.[kind] ?? 0, exposure: month?.spend ?? 0 };
        const others = { count: allResults - own.count, exposure: allSpend - own.exposure };
        const relative = others.count >= standard.minResults && ratioInterval(own, others, Z_999);
        if (
          !relative ||
          relative.value > 1 / COSTLY_MULTIPLE ||
          relative.high > 1 / (1 + standard.peerGapPercent / 100)
        )
          return null;
        return {
          evidence: {
            spend: rounded(own.exposure),
            results: rounded(own.count),
            othersCost: rounded(others.exposure / others.count),
          },
        };
      });
    }),
  describe: (e, { say, name, money, result, counted }) =>
    say(
      `${name} spent ${money(e.spend)} for ${counted(e.results)} in 28 days, while the ads beside it paid ${money(e.othersCost)} per ${result}.`,
      `${name} a dépensé ${money(e.spend)} pour ${counted(e.results)} en 28 jours, quand ses voisines payaient ${money(e.othersCost)} par ${result}.`,
    ),
  advice: {
    en: 'Consider pausing it. It may reach other people than its neighbours do, so watch the total afterwards.',
    fr: "Envisagez de la suspendre. Elle touche peut-être d'autres personnes que ses voisines : surveillez ensuite le total.",
  },
});

export const CREATIVE_RULES = [costlyAd, unwantedEnhancements, weakAdStrength, tooFewTexts, missingCopy, tooFewAds];
