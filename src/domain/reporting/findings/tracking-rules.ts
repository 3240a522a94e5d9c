import type { Platform } from '../../access/account.js';
import { rounded } from '../figures.js';
import { disagreementOf, stopOf } from './results.js';
import { defineRule, hitsAmong } from './rule.js';
import { type Campaign, countsConversions, perSnapshot, type Snapshot, tallyOf } from './snapshot.js';
import { leadsToSite, retagged, tagsOf } from './url-tags.js';

/** The other platform's macros and sources, which a copied link brings along. */
const FOREIGN_TAG: Record<Platform, RegExp> = {
  meta: /(?<!\{)\{(campaignid|adgroupid|creative|keyword|matchtype|network|device)\}|^utm_source=(google|adwords)$/i,
  google_ads: /\{\{[\w.]+\}\}|^utm_source=(facebook|fb|instagram|ig|meta)$/i,
};

/** Ads, and the asset groups that stand in for them. */
const linking = ({ adGroups, ads }: Campaign) => [...adGroups, ...ads].filter(({ fields }) => leadsToSite(fields));
const templateOf = ({ platform, standard }: Snapshot) =>
  platform === 'meta' ? standard.metaUrlTags : standard.googleUrlTags;

/** Google's auto-tagging needs no UTM tags, so by default they are asked only of an account that mostly uses them. */
const needsTags = perSnapshot(({ platform, standard, campaigns }) => {
  if (platform === 'meta' || standard.googleNeedsUrlTags !== 'where_used')
    return platform === 'meta' || standard.googleNeedsUrlTags === 'always';
  const all = campaigns.flatMap(linking);
  return (
    all.filter(({ fields }) => standard.requiredUrlTags.some((name) => tagsOf(fields).has(name))).length * 2 >=
    all.length
  );
});

const conversionsStopped = defineRule({
  id: 'conversions_stopped',
  severity: 'critical',
  classification: 'hypothesis',
  needsFigures: true,
  find: (campaign, snapshot) =>
    hitsAmong([campaign], () => {
      const evidence = stopOf(campaign, snapshot);
      return evidence && { evidence };
    }),
  describe: (e, { say, name, voice, money, result, results }) =>
    say(
      `${name} has had no ${results} since ${e.lastResultOn}, though ${voice.number(e.clicksSince)} clicks (${money(e.spendSince)}) would usually have brought about ${e.expectedResults}.`,
      `${name} compte 0 ${result} depuis le ${e.lastResultOn}, alors que ${voice.number(e.clicksSince)} clics (${money(e.spendSince)}) en apportent d'ordinaire environ ${e.expectedResults}.`,
    ),
  advice: {
    en: 'The pixel, the tag or the checkout may be broken. Make a test conversion, and compare with your own orders, before changing the budget.',
    fr: 'Le pixel, la balise ou le paiement est peut-être en panne. Faites une conversion de test et comparez avec vos propres commandes avant de toucher au budget.',
  },
});

const figuresDisagree = defineRule({
  id: 'figures_disagree',
  severity: 'medium',
  classification: 'unknown',
  needsFigures: true,
  find: (campaign, snapshot) =>
    hitsAmong([campaign], () => {
      const counts = disagreementOf(campaign, snapshot);
      return counts && { evidence: { ...counts, attribution: snapshot.attribution } };
    }),
  describe: (e, { say, name, voice, counted }) =>
    say(
      `Over 28 days the platform reports ${counted(e.campaignResults)} for ${name}, but ${voice.number(e.adResults)} for its ads.`,
      `Sur 28 jours, la plateforme indique ${counted(e.campaignResults)} pour ${name}, mais ${voice.number(e.adResults)} pour ses publicités.`,
    ),
  advice: {
    en: "Do not judge it by the campaign's figure. Check whether its ad sets use different attribution settings.",
    fr: "Ne la jugez pas sur le chiffre de la campagne. Vérifiez si ses ensembles utilisent des paramètres d'attribution différents.",
  },
});

const missingUrlTags = defineRule({
  id: 'missing_utm_tags',
  severity: 'medium',
  classification: 'policy_difference',
  fix: 'utm_tags',
  find: (campaign, snapshot) =>
    hitsAmong(needsTags(snapshot) ? linking(campaign) : [], ({ fields }) => {
      const tags = tagsOf(fields);
      const missing = snapshot.standard.requiredUrlTags.filter((name) => !tags.has(name));
      if (missing.length === 0) return null;
      const urlTags = retagged(fields.urlTags, missing, templateOf(snapshot));
      return { evidence: { missing }, set: { urlTags }, isManual: !urlTags };
    }),
  describe: ({ missing }, { say, name }) =>
    say(`The link of ${name} lacks ${missing.join(', ')}.`, `Le lien de ${name} ne porte pas ${missing.join(', ')}.`),
  advice: {
    en: 'Add the tags, so that analytics and the store credit these visits to the campaign.',
    fr: "Ajoutez ces paramètres, pour que l'outil d'analyse et la boutique attribuent ces visites à la campagne.",
  },
});

const foreignUrlTags = defineRule({
  id: 'foreign_utm_tags',
  severity: 'medium',
  classification: 'policy_difference',
  fix: 'utm_tags',
  find: (campaign, snapshot) =>
    hitsAmong(linking(campaign), ({ fields }) => {
      const foreign = [...tagsOf(fields)].filter(([, tag]) => FOREIGN_TAG[snapshot.platform].test(tag));
      if (foreign.length === 0) return null;
      const isInLink = foreign.some(([, tag]) => fields.finalUrl?.includes(tag));
      const urlTags = retagged(
        fields.urlTags,
        foreign.map(([name]) => name),
        templateOf(snapshot),
      );
      return { evidence: { tags: foreign.map(([, tag]) => tag) }, set: { urlTags }, isManual: isInLink || !urlTags };
    }),
  describe: ({ tags }, { say, name }) =>
    say(
      `The link of ${name} carries another platform's tags: ${tags.join(', ')}.`,
      `Le lien de ${name} porte les paramètres d'une autre plateforme : ${tags.join(', ')}.`,
    ),
  advice: {
    en: 'Replace them: its visits are being filed under the wrong name.',
    fr: 'Remplacez-les : ses visites sont classées sous un mauvais nom.',
  },
});

const missingValue = defineRule({
  id: 'missing_conversion_value',
  severity: 'medium',
  classification: 'hypothesis',
  needsFigures: true,
  find: (campaign, { windows, standard }) =>
    hitsAmong([campaign], ({ resultKind, fields }) => {
      const needsValue =
        resultKind === 'purchases' || fields.targetRoas || fields.bidStrategy === 'maximize_conversion_value';
      const { results, revenue } = tallyOf(campaign, windows.fortnight);
      return needsValue && countsConversions(campaign) && results >= standard.minResults && revenue === 0
        ? { evidence: { results: rounded(results) } }
        : null;
    }),
  describe: (e, { say, name, counted }) =>
    say(
      `${name} reported ${counted(e.results)} in 14 days, none with a value.`,
      `${name} a enregistré ${counted(e.results)} en 14 jours, sans aucune valeur.`,
    ),
  advice: {
    en: 'Send a value and a currency with the event. Without them there is no ROAS to read or to bid on.',
    fr: "Envoyez une valeur et une devise avec l'événement. Sans elles, il n'y a pas de ROAS à lire ni à optimiser.",
  },
});

const unexpectedPixel = defineRule({
  id: 'unexpected_pixel',
  severity: 'high',
  classification: 'policy_difference',
  fix: 'tracking',
  find: ({ adGroups }, { standard: { pixelIds } }) =>
    hitsAmong(pixelIds.length > 0 ? adGroups : [], ({ fields: { pixelId } }) =>
      pixelId && !pixelIds.includes(pixelId)
        ? { evidence: { pixelId }, set: { pixelId: pixelIds[0] }, isManual: pixelIds.length > 1 }
        : null,
    ),
  describe: ({ pixelId }, { say, name }) =>
    say(
      `${name} optimises on pixel ${pixelId}, which the standard does not list.`,
      `${name} optimise sur le pixel ${pixelId}, absent du standard.`,
    ),
  advice: { en: 'Use the pixel that is on the site.', fr: 'Utilisez le pixel installé sur le site.' },
});

const insecureLink = defineRule({
  id: 'insecure_link',
  severity: 'low',
  classification: 'hypothesis',
  fix: 'tracking',
  find: (campaign) =>
    hitsAmong(linking(campaign), ({ fields: { finalUrl } }) =>
      finalUrl && /^http:/i.test(finalUrl)
        ? { evidence: { finalUrl }, set: { finalUrl: `https${finalUrl.slice(4)}` } }
        : null,
    ),
  describe: (_, { say, name }) => say(`${name} links to an http address.`, `${name} renvoie vers une adresse en http.`),
  advice: {
    en: 'Link to the https address: a redirect can drop the click id and the tags.',
    fr: "Utilisez l'adresse en https : une redirection peut perdre l'identifiant de clic et les paramètres.",
  },
});

export const TRACKING_RULES = [
  conversionsStopped,
  unexpectedPixel,
  figuresDisagree,
  missingUrlTags,
  foreignUrlTags,
  missingValue,
  insecureLink,
];
