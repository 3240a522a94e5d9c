import { publicValue } from '../../campaigns/fields.js';
import { groupBy } from '../../collections.js';
import { addDays } from '../../days.js';
import { clipped } from '../../text.js';
import { DAY } from '../../time.js';
import { rounded } from '../figures.js';
import { Z_999 } from '../intervals.js';
import { benchmarkFor, benchmarkWords, standingOf, targetFor } from './benchmark.js';
import { adviseOn, isBlocked } from './budget-advice.js';
import { ownersByCampaign } from './budget-owners.js';
import { hasSoundResults } from './results.js';
import { defineRule, type Hit, hitsAmong } from './rule.js';
import {
  type Campaign,
  countsConversions,
  type MirroredEntity,
  perSnapshot,
  tallyOf,
  WATCHED_FIELDS,
} from './snapshot.js';

/** With nothing to compare a cost with, this many clicks without a result are too many. */
const FRUITLESS_CLICKS = 500;
const ISSUE_LENGTH = 200;

const partsOf = (campaign: Campaign): MirroredEntity[] => [campaign, ...campaign.adGroups, ...campaign.ads];
const issuesOf = ({ issues }: MirroredEntity) => issues.slice(0, 3).map((issue) => clipped(issue, ISSUE_LENGTH));

const accountBlocked = defineRule({
  id: 'account_blocked',
  severity: 'critical',
  classification: 'provider_issue',
  // Once for the account, on its first campaign that should be running.
  find: (campaign, { accountStatus, campaigns }) =>
    isBlocked(accountStatus) && campaign === campaigns.find(({ isRunning }) => isRunning)
      ? [{ entity: campaign, evidence: { accountStatus } }]
      : [],
  describe: ({ accountStatus }, { say, name }) =>
    say(
      `The ad account's status is ${accountStatus}, so neither ${name} nor any other campaign can deliver.`,
      `Le compte publicitaire a le statut ${accountStatus} : ni ${name} ni aucune autre campagne ne peut diffuser.`,
    ),
  advice: {
    en: "Settle the bill or answer the review in the platform's own interface.",
    fr: "Réglez la facture ou répondez à l'examen dans l'interface de la plateforme.",
  },
});

const rejectedAd = defineRule({
  id: 'rejected_ad',
  severity: 'high',
  classification: 'provider_issue',
  find: (campaign) =>
    hitsAmong(
      partsOf(campaign),
      (entity) => entity.review === 'disapproved' && { evidence: { reasons: issuesOf(entity) } },
    ),
  describe: (_, { say, name }) => say(`The platform has rejected ${name}.`, `La plateforme a refusé ${name}.`),
  advice: {
    en: 'Correct it or appeal. Rejections that pile up put the account at risk.',
    fr: 'Corrigez-la ou faites appel. Des refus répétés mettent le compte en danger.',
  },
});

const platformIssue = defineRule({
  id: 'platform_issue',
  severity: 'medium',
  classification: 'provider_issue',
  find: (campaign) =>
    hitsAmong(partsOf(campaign), (entity) => {
      const reasons = entity.effectiveStatus === 'PENDING_BILLING_INFO' ? [entity.effectiveStatus] : issuesOf(entity);
      return !entity.review && reasons.length > 0 && { evidence: { reasons } };
    }),
  describe: (_, { say, name }) =>
    say(`The platform reports a problem with ${name}.`, `La plateforme signale un problème sur ${name}.`),
  advice: {
    en: "Resolve it in the platform's own interface: it may deliver less, or not at all, until then.",
    fr: "Résolvez-le dans l'interface de la plateforme : la diffusion peut rester réduite ou bloquée d'ici là.",
  },
});

const noDelivery = defineRule({
  id: 'no_delivery',
  severity: 'high',
  classification: 'unknown',
  needsFigures: true,
  find(campaign, { windows, standard, at, accountStatus }) {
    const lastDeliveryOn = campaign.slices.reduce(
      (last, { lastDay, impressions }) => (impressions > 0 && lastDay > last ? lastDay : last),
      '',
    );
    if (
      lastDeliveryOn > addDays(windows.week.to, -standard.silentDays) ||
      isBlocked(accountStatus) ||
      campaign.remainingBudget === '0'
    )
      return [];
    // Nothing is expected of a campaign whose ad groups or ads were all paused, or of one that was just set going.
    const hasCreative =
      campaign.ads.length > 0 ||
      (['performance_max', 'shopping'].includes(campaign.fields.channel ?? '') && campaign.adGroups.length > 0);
    const isRecent = (instant: string | null | undefined) =>
      Date.parse(instant ?? '') > at.getTime() - (standard.silentDays + 1) * DAY;
    const isNew = partsOf(campaign).some(({ updatedAt, fields }) => isRecent(updatedAt) || isRecent(fields.startAt));
    return hasCreative && !isNew ? [{ entity: campaign, evidence: { lastDeliveryOn: lastDeliveryOn || null } }] : [];
  },
  describe: ({ lastDeliveryOn: day }, { say, name }) =>
    say(
      `${name} is switched on, but the platform reports no delivery ${day ? `after ${day}` : 'in 28 days'}.`,
      `${name} est active, mais la plateforme n'indique aucune diffusion ${day ? `après le ${day}` : 'en 28 jours'}.`,
    ),
  advice: {
    en: "Check its schedule, bids, audience size and the account's spending limit, or pause it.",
    fr: "Vérifiez son calendrier, ses enchères, la taille de l'audience et la limite de dépenses du compte, ou suspendez-la.",
  },
});

const spendWithoutResults = defineRule({
  id: 'spend_without_results',
  severity: 'high',
  classification: 'hypothesis',
  fix: 'pause',
  needsFigures: true,
  find(campaign, snapshot) {
    if (
      !countsConversions(campaign) ||
      campaign.adResults > 0 ||
      campaign.slices.some((slice) => slice[campaign.resultKind] > 0)
    )
      return [];
    const settled = tallyOf(campaign, snapshot.windows.settledMonth);
    const benchmark = benchmarkFor(campaign, settled, snapshot);
    const isTooMuch = benchmark
      ? standingOf(settled, benchmark, snapshot).verdict === 'worse'
      : settled.clicks >= FRUITLESS_CLICKS;
    const { spend, clicks } = tallyOf(campaign, snapshot.windows.month);
    const evidence = {
      spend: rounded(spend),
      clicks,
      benchmark: benchmark?.source ?? null,
      benchmarkCost: benchmark && rounded(benchmark.cost),
    };
    return isTooMuch && tallyOf(campaign, snapshot.windows.week).spend > 0
      ? [{ entity: campaign, evidence, isManual: !benchmark }]
      : [];
  },
  describe: ({ spend, clicks }, { say, name, money, voice, result }) =>
    say(
      `${name} spent ${money(spend)} on ${voice.number(clicks)} clicks in 28 days, without one ${result}.`,
      `${name} a dépensé ${money(spend)} pour ${voice.number(clicks)} clics en 28 jours, avec 0 ${result}.`,
    ),
  advice: {
    en: 'Make a test conversion. If it is recorded, pause or rework the campaign.',
    fr: 'Faites une conversion de test. Si elle est enregistrée, suspendez ou repensez la campagne.',
  },
});

const missesTarget = defineRule({
  id: 'misses_target',
  severity: 'high',
  classification: 'policy_difference',
  needsFigures: true,
  find(campaign, snapshot) {
    const settled = tallyOf(campaign, snapshot.windows.settledFortnight);
    const target = targetFor(campaign, settled, snapshot);
    const hasResults = campaign.slices.some((slice) => slice[campaign.resultKind] > 0);
    if (
      !target ||
      !hasResults ||
      !hasSoundResults(campaign, snapshot) ||
      standingOf(settled, target, snapshot, Z_999).verdict !== 'worse'
    )
      return [];
    const evidence = {
      spend: rounded(settled.spend),
      results: rounded(settled.results),
      benchmark: target.source,
      benchmarkCost: rounded(target.cost),
    };
    return [{ entity: campaign, evidence: { ...evidence, ...snapshot.windows.settledFortnight } }];
  },
  describe(e, wording) {
    const { say, name, money, counted } = wording;
    const target = benchmarkWords({ source: e.benchmark, cost: e.benchmarkCost }, wording);
    return say(
      `${name} spent ${money(e.spend)} for ${counted(e.results)} from ${e.from} to ${e.to}, clearly dearer than ${target}.`,
      `${name} a dépensé ${money(e.spend)} pour ${counted(e.results)} du ${e.from} au ${e.to}, nettement plus cher que ${target}.`,
    );
  },
  advice: {
    en: 'See budget_recommend before cutting, and performance_diagnose for the cause.',
    fr: 'Consultez budget_recommend avant de réduire, et performance_diagnose pour la cause.',
  },
});

const heldBackByBudget = defineRule({
  id: 'held_back_by_budget',
  severity: 'medium',
  classification: 'hypothesis',
  fix: 'raise_budget',
  needsFigures: true,
  find: (campaign, snapshot) =>
    (ownersByCampaign(snapshot).get(campaign.id) ?? []).flatMap((owner) => {
      const { reason, cost, benchmark, budgetUsed, settled } = adviseOn(owner, snapshot);
      if (owner.campaigns[0] !== campaign || reason !== 'held_back' || !cost || !benchmark) return [];
      const [entity] = owner.entities;
      const evidence = {
        costPerResult: rounded(cost.value),
        results: rounded(settled.results),
        benchmark: benchmark.source,
        benchmarkCost: rounded(benchmark.cost),
        budgetUsedPercent: budgetUsed && Math.round(budgetUsed * 100),
      };
      return { entity, evidence, isManual: owner.type === 'shared_budget' || !entity.fields.dailyBudget };
    }),
  describe(e, wording) {
    const { say, name, money, result } = wording;
    const benchmark = benchmarkWords({ source: e.benchmark, cost: e.benchmarkCost }, wording);
    return say(
      `${name} pays ${money(e.costPerResult)} per ${result}, clearly less than ${benchmark}, and its budget holds it back.`,
      `${name} paie ${money(e.costPerResult)} par ${result}, nettement moins que ${benchmark}, et son budget la freine.`,
    );
  },
  advice: {
    en: 'Raise the budget by a step and look again in a week: extra results usually cost more.',
    fr: "Relevez le budget d'un palier et refaites le point dans une semaine : les résultats supplémentaires coûtent souvent plus.",
  },
});

const learningLimited = defineRule({
  id: 'learning_limited',
  severity: 'low',
  classification: 'provider_issue',
  find: (campaign) =>
    hitsAmong<MirroredEntity, { deliveryLimits: string[] }>(
      [campaign, ...campaign.adGroups],
      ({ fields: { deliveryLimits } }) =>
        deliveryLimits?.includes('learning_limited') && { evidence: { deliveryLimits } },
    ),
  describe: (_, { say, name }) =>
    say(
      `${name} gets too few results for the platform to finish learning.`,
      `${name} obtient trop peu de résultats pour que la plateforme termine son apprentissage.`,
    ),
  advice: {
    en: 'Check its tracking, then merge it with another, widen it or choose a more frequent event.',
    fr: 'Vérifiez son suivi, puis fusionnez-le avec un autre, élargissez-le ou choisissez un événement plus fréquent.',
  },
});

const editsByEntity = perSnapshot(({ outsideEdits }) =>
  groupBy(
    outsideEdits.filter(({ after }) => WATCHED_FIELDS.some((name) => after[name])),
    ({ entityType, entityId }) => `${entityType} ${entityId}`,
  ),
);

const outsideEdit = defineRule({
  id: 'outside_edit',
  severity: 'low',
  classification: 'policy_difference',
  find: (campaign, snapshot) =>
    [campaign, ...campaign.adGroups].flatMap(
      (entity): Hit<Record<'at' | 'field', string> & Record<'by' | 'before' | 'after', string | number | null>>[] => {
        const [edit] = editsByEntity(snapshot).get(`${entity.type} ${entity.id}`) ?? [];
        const field = WATCHED_FIELDS.find((name) => edit?.after[name]);
        if (!edit || !field) return [];
        const shown = (side: 'before' | 'after') => publicValue(field, edit[side][field]) as string | number | null;
        return [
          { entity, evidence: { at: edit.at, by: edit.actor, field, before: shown('before'), after: shown('after') } },
        ];
      },
    ),
  describe({ field, by, before, after }, { say, name, money }) {
    const what =
      { bid: say('bid', "l'enchère"), status: say('status', 'le statut') }[field] ?? say('budget', 'le budget');
    const [from, to] = [before, after].map((value) => (typeof value === 'number' ? money(value) : value));
    return say(
      `${by ?? 'Someone'} changed the ${what} of ${name} ${from ? `from ${from} ` : ''}to ${to} on the platform, outside approval.`,
      `${by ?? "Quelqu'un"} a fait passer ${what} de ${name} ${from ? `de ${from} ` : ''}à ${to} sur la plateforme, hors approbation.`,
    );
  },
  advice: {
    en: 'Confirm that it was meant. changes_history gives the detail.',
    fr: "Confirmez que c'était voulu. changes_history en donne le détail.",
  },
});

export const HEALTH_RULES = [
  accountBlocked,
  rejectedAd,
  platformIssue,
  noDelivery,
  spendWithoutResults,
  missesTarget,
  heldBackByBudget,
  learningLimited,
  outsideEdit,
];
