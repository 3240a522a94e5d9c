import { z } from 'zod';
import { unique } from '../../../domain/collections.js';
import { VOICES } from '../../../domain/language.js';
import { Refusal } from '../../../domain/refusal.js';
import { adviseOn, RECOMMENDATIONS } from '../../../domain/reporting/findings/budget-advice.js';
import { type BudgetOwner, ownersByCampaign } from '../../../domain/reporting/findings/budget-owners.js';
import { accountUnknowns, presentAdvice } from '../../../domain/reporting/findings/budget-wording.js';
import { dataCaveats, isStale } from '../../../domain/reporting/findings/data-state.js';
import type { Snapshot } from '../../../domain/reporting/findings/snapshot.js';
import { contextsOf, loadSnapshot } from '../../../services/reporting/snapshot.js';
import { accountId, entityId, language, offset, responseMode } from '../../inputs.js';
import { period } from '../../outputs.js';
import { defineTool, READ } from '../../tool.js';
import { benchmark, countsOf, limit, nextOffset, pageFrom, sentences } from './analysis-shapes.js';

/** In the order in which they are listed. */
const ACTIONS = ['investigate', 'reduce', 'increase', 'maintain'] as const;
const IN_ANSWER = 5;

const week = z
  .object({ spend: z.number(), results: z.number(), costPerResult: z.number().nullable(), roas: z.number().nullable() })
  .nullable();
const verdict = z.object({
  entityType: z.string(),
  entityId: z.string(),
  name: z.string(),
  recommendation: z.enum(ACTIONS),
  reason: z.string(),
  enoughData: z.boolean(),
  summary: z.string(),
});
const detail = z.object({
  campaignIds: sentences,
  objective: z.string().nullable(),
  dailyBudget: z.number().optional(),
  lifetimeBudget: z.number().optional(),
  resultKind: z.string(),
  lastWeek: week,
  previousWeek: week,
  costInterval: z.object({ low: z.number(), high: z.number().nullable() }).nullable(),
  benchmark,
  facts: sentences,
  hypotheses: sentences,
  unknowns: sentences,
});

/** The owners that run, or those of the budget that one entity draws on. */
function ownersFor(snapshot: Snapshot, id: string | undefined, type: 'campaign' | 'adset' | undefined): BudgetOwner[] {
  const owners = ownersByCampaign(snapshot);
  if (!id) {
    const running = unique([...owners.values()].flat()).filter(({ isRunning }) => isRunning);
    return running.filter((owner) => !type || (owner.type === 'adset') === (type === 'adset'));
  }
  const own = type !== 'adset' && owners.get(id);
  if (own) return own;
  const above =
    type !== 'campaign' &&
    snapshot.campaigns.find(({ adGroups, idleAdGroups }) =>
      [...adGroups, ...idleAdGroups].some((group) => group.id === id),
    );
  if (above) return (owners.get(above.id) ?? []).filter((owner) => owner.type !== 'adset' || owner.id === id);
  const noun = { campaign: 'campaign', adset: 'ad set', either: 'campaign or ad set' }[type ?? 'either'];
  throw new Refusal(
    'entity_not_found',
    `entityId: the last sync of this account holds no active or paused ${noun} ${id}. Use an id from campaigns_structure.`,
  );
}

export const budgetRecommend = defineTool({
  name: 'budget_recommend',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    'Recommend maintain, increase, reduce or investigate for each budget of one account, from its last two whole weeks, ' +
    "the client's target and conversion lag. Says when there is not enough data, and suggests no amount. " +
    'With entityId: the budget that this campaign or ad set draws on.',
  input: z.strictObject({
    language,
    responseMode,
    accountId,
    entityId: entityId.optional(),
    entityType: z.enum(['campaign', 'adset']).optional(),
    limit,
    offset,
  }),
  output: z.object({
    answer: z.string(),
    accountId: z.string(),
    currency: z.string(),
    timeZone: z.string(),
    windows: z.object({ lastWeek: period, previousWeek: period, judged: period }).optional(),
    counts: z.record(z.string(), z.number()),
    unknowns: sentences,
    recommendations: z.array(verdict.extend(detail.partial().shape)),
    nextOffset,
  }),
  async run(input, { deps, reach }) {
    const voice = VOICES[input.language];
    const account = (await reach()).require(input.accountId);
    const about = { accountId: account.id, currency: account.currency, timeZone: account.timeZone };
    const caveats = dataCaveats([account], deps.clock.now(), voice);
    const [synced] = await contextsOf(deps, [account]);
    if (!synced) {
      const answer = [voice.say('Not enough data.', 'Données insuffisantes.'), ...caveats].join(' ');
      return {
        ...about,
        answer,
        counts: countsOf(ACTIONS, []),
        unknowns: caveats,
        recommendations: [],
        nextOffset: null,
      };
    }
    const snapshot = await loadSnapshot(deps, {
      ...synced.context,
      isCovered: synced.context.isCovered && !isStale(account, deps.clock.now()),
    });
    const all = ownersFor(snapshot, input.entityId, input.entityType)
      .map((owner) => ({ owner, advice: adviseOn(owner, snapshot) }))
      .map((one) => ({ ...one, action: RECOMMENDATIONS[one.advice.reason] }))
      .sort(
        (a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) || b.advice.week.spend - a.advice.week.spend,
      );
    const show = ({ owner, advice }: (typeof all)[number]) =>
      presentAdvice(owner, advice, snapshot, voice, account.currency);
    const counts = countsOf(
      ACTIONS,
      all.map(({ action }) => action),
    );
    const overview = voice.say(
      `Budgets: ${counts.increase} to increase, ${counts.reduce} to reduce, ${counts.investigate} to investigate and ${counts.maintain} to maintain.`,
      `Budgets : ${counts.increase} à augmenter, ${counts.reduce} à réduire, ${counts.investigate} à examiner et ${counts.maintain} à maintenir.`,
    );
    const told = all.filter(({ action }) => input.entityId || action !== 'maintain').slice(0, IN_ANSWER);
    const { items, nextOffset } = pageFrom(all, input, (one) =>
      input.responseMode === 'answer' ? verdict.parse(show(one)) : show(one),
    );
    const { week: lastWeek, previousWeek, settledFortnight: judged } = snapshot.windows;
    return {
      ...about,
      answer: [overview, ...told.map((one) => show(one).summary), ...caveats].join(' '),
      windows: { lastWeek, previousWeek, judged },
      counts,
      unknowns: [...caveats, ...accountUnknowns(snapshot, voice)],
      recommendations: items,
      nextOffset,
    };
  },
});
