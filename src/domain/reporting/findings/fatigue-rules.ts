import { clickedOf, type Fatigue, judgeFatigue } from '../fatigue.js';
import { rounded } from '../figures.js';
import { type Rate, ratioInterval, Z_999 } from '../intervals.js';
import { hasSoundResults } from './results.js';
import { defineRule, hitsAmong, type Wording } from './rule.js';
import { type Ad, type Campaign, countsConversions, isServing, type Snapshot, tallyOf } from './snapshot.js';

function clicksOf({ month, frequency }: Ad) {
  return {
    earlier: clickedOf(month?.earlierImpressions, month?.earlierClicks),
    recent: clickedOf(month?.weekImpressions, month?.weekClicks),
    frequency,
  };
}

const adsJudged =
  (verdict: Fatigue['verdict']) =>
  (campaign: Campaign, { standard }: Snapshot) =>
    campaign.adGroups.flatMap(({ ads }) => {
      const serving = ads.filter(isServing);
      const judged = serving.filter((ad) => judgeFatigue(clicksOf(ad), standard).verdict === verdict);
      return hitsAmong(judged, (ad) => {
        const { earlier, recent, frequency } = clicksOf(ad);
        if (!earlier || !recent) return null;
        const evidence = {
          earlierCtrPercent: rounded((100 * earlier.clicks) / earlier.impressions),
          ctrPercent: rounded((100 * recent.clicks) / recent.impressions),
          impressions: recent.impressions,
          frequency: frequency && rounded(frequency),
        };
        // Pausing every ad would stop the ad set.
        return { evidence, isManual: judged.length === serving.length };
      });
    });

function describeFall(
  e: { earlierCtrPercent: number; ctrPercent: number; frequency: number | null },
  { say, name, voice }: Wording,
) {
  const [from, to] = [e.earlierCtrPercent, e.ctrPercent].map((percent) => voice.percent(percent / 100));
  const seen = e.frequency
    ? say(
        `, and each person saw it ${voice.number(e.frequency, 1)} times last week`,
        `, et chaque personne l'a vue ${voice.number(e.frequency, 1)} fois la semaine dernière`,
      )
    : '';
  return say(
    `The click rate of ${name} fell from ${from} to ${to} in three weeks${seen}.`,
    `Le taux de clic de ${name} est passé de ${from} à ${to} en trois semaines${seen}.`,
  );
}

/** The rate fell to `limit` of what it was or lower, and half of that fall is beyond chance. */
function hasFallen(rate: Rate, base: Rate, limit: number): boolean {
  const change = ratioInterval(rate, base, Z_999);
  return change !== null && change.value <= limit && change.high <= (1 + limit) / 2;
}

const wornOutAd = defineRule({
  id: 'worn_out_ad',
  severity: 'high',
  classification: 'hypothesis',
  fix: 'pause',
  needsFigures: true,
  find: adsJudged('fatigued'),
  describe: describeFall,
  advice: {
    en: 'Its audience has probably seen it too often. Replace it with a new creative.',
    fr: "Son audience l'a sans doute trop vue. Remplacez-la par une nouvelle création.",
  },
});

const fallingClickRate = defineRule({
  id: 'falling_click_rate',
  severity: 'medium',
  classification: 'hypothesis',
  needsFigures: true,
  find: adsJudged('declining'),
  describe: describeFall,
  advice: {
    en: 'It may be wearing out, or be shown to other people or beside new rivals. Test a fresh variant against it.',
    fr: "Elle s'use peut-être, ou s'affiche devant d'autres personnes ou face à de nouveaux concurrents. Testez une nouvelle variante.",
  },
});

const highFrequency = defineRule({
  id: 'high_frequency',
  severity: 'medium',
  classification: 'policy_difference',
  find: ({ adGroups }, { standard }) =>
    hitsAmong(adGroups, ({ frequency, fields }) => {
      const most = fields.audiences ? standard.maxAudienceFrequency : standard.maxFrequency;
      return frequency && frequency > most ? { evidence: { frequency: rounded(frequency), standard: most } } : null;
    }),
  describe: ({ frequency, standard }, { say, name, voice }) =>
    say(
      `${name} reached each person ${voice.number(frequency, 1)} times last week; the standard allows ${voice.number(standard)}.`,
      `${name} a touché chaque personne ${voice.number(frequency, 1)} fois la semaine dernière ; le standard en admet ${voice.number(standard)}.`,
    ),
  advice: {
    en: 'Widen the audience, add creatives or lower the budget.',
    fr: "Élargissez l'audience, ajoutez des créations ou baissez le budget.",
  },
});

const risingClickCost = defineRule({
  id: 'rising_click_cost',
  severity: 'medium',
  classification: 'hypothesis',
  needsFigures: true,
  find: (campaign, { windows, standard }) =>
    hitsAmong([campaign], () => {
      const [now, before] = [tallyOf(campaign, windows.week), tallyOf(campaign, windows.earlierWeek)];
      if (
        campaign.resultKind === 'impressions' ||
        now.clicks === 0 ||
        Math.min(now.impressions, before.impressions) < standard.minImpressions
      )
        return null;
      const limit = 1 / (1 + standard.clickCostRisePercent / 100);
      if (
        !hasFallen({ count: now.clicks, exposure: now.spend }, { count: before.clicks, exposure: before.spend }, limit)
      )
        return null;
      return {
        evidence: {
          earlierCpc: rounded(before.spend / before.clicks),
          cpc: rounded(now.spend / now.clicks),
          clicks: now.clicks,
        },
      };
    }),
  describe: ({ earlierCpc, cpc }, { say, name, money }) =>
    say(
      `A click on ${name} cost ${money(cpc)} last week, against ${money(earlierCpc)} three weeks before.`,
      `Un clic sur ${name} coûtait ${money(cpc)} la semaine dernière, contre ${money(earlierCpc)} trois semaines plus tôt.`,
    ),
  advice: {
    en: 'performance_diagnose shows whether impressions became dearer or fewer people click.',
    fr: 'performance_diagnose indique si les impressions ont renchéri ou si moins de personnes cliquent.',
  },
});

const fallingConversionRate = defineRule({
  id: 'falling_conversion_rate',
  severity: 'high',
  classification: 'hypothesis',
  needsFigures: true,
  find: (campaign, snapshot) =>
    hitsAmong(countsConversions(campaign) && hasSoundResults(campaign, snapshot) ? [campaign] : [], () => {
      const { windows, standard } = snapshot;
      const [now, before] = [tallyOf(campaign, windows.settledWeek), tallyOf(campaign, windows.baseline)];
      const limit = 1 - standard.conversionRateDropPercent / 100;
      if (
        before.results < standard.minResults ||
        !hasFallen(
          { count: now.results, exposure: now.clicks },
          { count: before.results, exposure: before.clicks },
          limit,
        )
      )
        return null;
      return {
        evidence: {
          earlierRatePercent: rounded((100 * before.results) / before.clicks),
          ratePercent: rounded((100 * now.results) / now.clicks),
          clicks: now.clicks,
        },
      };
    }),
  describe(e, { say, name, voice }) {
    const [from, to] = [e.earlierRatePercent, e.ratePercent].map((percent) => voice.percent(percent / 100));
    return say(
      `${to} of the clicks on ${name} converted last week, against ${from} in the three weeks before.`,
      `${to} des clics sur ${name} ont converti la semaine dernière, contre ${from} les trois semaines précédentes.`,
    );
  },
  advice: {
    en: 'Check the landing page, prices, stock and tracking. If they are unchanged, the audience may be used up.',
    fr: "Vérifiez la page de destination, les prix, le stock et le suivi. Si rien n'a changé, l'audience est peut-être épuisée.",
  },
});

export const FATIGUE_RULES = [wornOutAd, fallingConversionRate, fallingClickRate, highFrequency, risingClickCost];
