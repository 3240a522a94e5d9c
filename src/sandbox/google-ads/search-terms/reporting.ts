import { type Day, daysBetween } from '../../../domain/days.js';
import { noise } from '../../meta/noise.js';
import { type Entity, latest, stateOn } from '../account.js';
import { addTo, type Delivery, noDelivery, performanceOn, type Weight } from '../delivery.js';
import { ofAdGroup, ofCampaign, type Source, type Sources } from '../sources.js';
import type { View } from '../view.js';
import { type Data, listAt, valueAt, words } from '../vocabulary/schema.js';
import type { Term } from './book.js';

/** Google names no term that few people searched for. Most of Performance Max is no search at all. */
const UNNAMED: Record<string, Weight> = { ad_group: [20, 1], campaign: [110, 0.7] };

const keywordIn = (criterion: Data | undefined) =>
  criterion?.keyword as { text: string; matchType: string } | undefined;

/** A negative keyword takes no close variants. */
function blocks(criterion: Data | undefined, term: string): boolean {
  const { text = '', matchType } = keywordIn(criterion) ?? {};
  const negative = text.toLowerCase();
  if (matchType === 'EXACT') return term === negative;
  return (matchType === 'PHRASE' ? [negative] : words(negative)).every((part) => ` ${term} `.includes(` ${part} `));
}

/** Each keyword that bears on an ad group or a campaign, then the link that it needs to be in force. */
const keywordsOver = (view: View, owner: string): [Entity, ...Entity[]][] =>
  view.once(`keywords ${owner}`, () => {
    const { list, get } = view.account;
    const campaign = String(latest(get(owner))?.campaign ?? owner);
    const direct = [...list('ad_group_criterion', owner), ...list('campaign_criterion', campaign)];
    const shared = list('campaign_shared_set', campaign).flatMap((link) =>
      list('shared_criterion', String(latest(link)?.sharedSet)).map((one): [Entity, Entity] => [one, link]),
    );
    return [...direct.map((one): [Entity] => [one]), ...shared].filter(([one]) => latest(one)?.keyword);
  });

const isNegative = (entity: Entity) => entity.type === 'shared_criterion' || latest(entity)?.negative === true;
const isInForce = (state: Data | undefined) => !!state && !state.isGone && state.status !== 'REMOVED';

const servingIn = (view: View, owner: string): Source[] =>
  view.once(`serving ${owner}`, () => {
    const data = view.get(owner) ?? {};
    return data.campaign ? ofAdGroup(view, data) : ofCampaign(view, data);
  });

/** Whole parts of `amount` that add up to it. `shift` moves the rounding, so that it favours no part every day. */
function apportion(amount: number, weights: number[], shift: number): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  let [before, given] = [0, 0];
  return weights.map((weight) => {
    before += weight;
    const part = total === 0 ? 0 : Math.floor((amount * before) / total + shift) - given;
    given += part;
    return part;
  });
}

/** A day of an owner's delivery, by term. Only clicks cost and convert, and what a negative blocks goes to the others. */
function divide(view: View, owner: string, day: Day): Map<Term, Delivery> {
  const { account, today } = view;
  const terms = account.terms.weighted.get(owner) ?? [];
  const whole = noDelivery();
  for (const { entity } of servingIn(view, owner))
    addTo(whole, performanceOn(account, entity, day, today) ?? noDelivery());
  const negatives = keywordsOver(view, owner)
    .filter((chain) => isNegative(chain[0]) && chain.every((one) => isInForce(stateOn(one, day))))
    .map(([one]) => latest(one));
  const weights = [
    ...terms.map(
      ({ text, weight }): Weight => (weight && !negatives.some((one) => blocks(one, text)) ? weight : [0, 0]),
    ),
    UNNAMED[account.get(owner)?.type ?? ''] ?? [0, 0],
  ];
  const shift = 0.01 + 0.98 * noise(Number(owner.slice(-9)), daysBetween(account.firstDay ?? day, day), 5);
  const traffic = weights.map(([share]) => share);
  const clicks = apportion(whole.clicks, traffic, shift);
  const yields = clicks.map((count, index) => count * (weights[index]?.[1] ?? 0));
  const unclicked = apportion(whole.impressions - whole.clicks, traffic, shift);
  const [cost, conversions] = [apportion(whole.cost, clicks, shift), apportion(whole.conversions, yields, shift)];
  const value = apportion(whole.value, conversions, shift);
  return new Map(
    terms.flatMap((term, index) => {
      const of = (parts: number[]) => parts[index] ?? 0;
      const impressions = of(clicks) + of(unclicked);
      const figures = {
        impressions,
        clicks: of(clicks),
        cost: of(cost),
        conversions: of(conversions),
        value: of(value),
      };
      return impressions > 0 ? [[term, { ...noDelivery(), ...figures }] as const] : [];
    }),
  );
}

export const ofTerm: Sources = (view, row) =>
  listAt<Term>(row, 'own', 'terms').flatMap((term) => {
    const { owner, days } = term;
    const on = (day: Day) =>
      days ? days.get(day) : view.once(`${owner} ${day}`, () => divide(view, owner, day)).get(term);
    return servingIn(view, owner)
      .slice(0, 1)
      .map(({ entity }) => ({ entity, on }));
  });

/** Whether the very term is a keyword now, or a negative one. */
export function termStatus(view: View, { adGroup, searchTerm }: Data): Data {
  const known = view.once(`statuses ${adGroup}`, () => {
    const current = keywordsOver(view, String(adGroup)).filter((chain) =>
      chain.every(({ name }) => isInForce(view.get(name))),
    );
    return new Set(
      current.map(([one]) => `${isNegative(one)} ${valueAt(latest(one), ['keyword', 'text'])}`.toLowerCase()),
    );
  });
  const marks = [known.has(`false ${searchTerm}`) && 'ADDED', known.has(`true ${searchTerm}`) && 'EXCLUDED'];
  return { status: marks.filter(Boolean).join('_') || 'NONE' };
}
