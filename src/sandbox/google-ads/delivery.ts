import { type Day, daysBetween, lengthOf } from '../../domain/days.js';
import { noise } from '../meta/noise.js';
import { type Account, type Entity, stateOn } from './account.js';
import { performanceOf, trafficOn } from './borrowing.js';
import { billableUnit } from './constants.js';

/** All whole numbers, so that every split adds up exactly: money in billable units, and conversions in hundredths. */
export interface Delivery {
  cost: number;
  impressions: number;
  clicks: number;
  conversions: number;
  value: number;
  /** Different people reached that day. */
  people: number;
  lostToBudget: number;
  lostToRank: number;
}

export const noDelivery = (): Delivery => ({
  cost: 0,
  impressions: 0,
  clicks: 0,
  conversions: 0,
  value: 0,
  people: 0,
  lostToBudget: 0,
  lostToRank: 0,
});

const MEASURES = Object.keys(noDelivery()) as (keyof Delivery)[];

export function addTo(total: Delivery, delivery: Delivery): void {
  for (const measure of MEASURES) total[measure] += delivery[measure];
}

/** A part's weight in the traffic, and how well that traffic converts. */
export type Weight = readonly [traffic: number, quality: number];

/** Gives the part at `index` of any delivery. The parts of one delivery add up to it. */
export function partOf(weights: readonly Weight[], index: number): (whole: Delivery) => Delivery {
  const cut = (weigh: (weight: Weight) => number) => {
    const upTo = (end: number) => weights.slice(0, end).reduce((sum, weight) => sum + weigh(weight), 0);
    const [start, end] = [upTo(index) / upTo(weights.length), upTo(index + 1) / upTo(weights.length)];
    return (amount: number) => Math.round(amount * end) - Math.round(amount * start);
  };
  const ofTraffic = cut(([traffic]) => traffic);
  const ofResults = cut(([traffic, quality]) => traffic * quality);
  return (whole) => {
    const part = noDelivery();
    for (const measure of MEASURES)
      part[measure] = (measure === 'conversions' || measure === 'value' ? ofResults : ofTraffic)(whole[measure]);
    return part;
  };
}

/** The same whenever it is asked, so that two reads of today agree. */
const SHARE_OF_TODAY = 0.4;
const DAYS_TO_TIRE = 28;

/** The day's budget, in micros, of the campaign above. Zero unless everything on the way up was enabled. */
function budgetOn(account: Account, entity: Entity | undefined, day: Day): number {
  const state = stateOn(entity, day);
  if (state?.status !== 'ENABLED') return 0;
  if (state.endDateTime && String(state.endDateTime) < day) return 0;
  if (entity?.type !== 'campaign') return budgetOn(account, account.get(state.adGroup ?? state.campaign), day);
  const { amountMicros = 0, totalAmountMicros } = stateOn(account.get(state.campaignBudget), day) ?? {};
  if (!totalAmountMicros) return Number(amountMicros) * trafficOn(account, state, day);
  const run = { from: String(state.startDateTime).slice(0, 10), to: String(state.endDateTime).slice(0, 10) };
  return Number(totalAmountMicros) / lengthOf(run);
}

/** What an ad or an asset group delivered on a day. */
export function deliveryOn(account: Account, entity: Entity, day: Day, today: Day): Delivery | undefined {
  const [usual, extra] = [performanceOn(account, entity, day, today), entity.extra?.get(day)];
  if (usual && extra) addTo(usual, extra);
  return usual ?? extra;
}

/** It follows the statuses and budgets that were set at the time. */
export function performanceOn(account: Account, entity: Entity, day: Day, today: Day): Delivery | undefined {
  const { versions } = entity;
  const performance = performanceOf(account, entity, day);
  if (!performance || day > today || day < (performance.deliveringSince ?? day)) return undefined;
  const budget = budgetOn(account, entity, day);
  if (budget === 0) return undefined;
  const { share, cpm, clickRate, conversionRate, orderValue, isHeldByBudget, tiringSince, untrackedSince } =
    performance;
  const seed = Number(entity.name.slice(-9));
  const age = daysBetween(versions[0]?.from ?? day, day);
  const around = (spread: number, draw: number) => 1 + spread * (2 * noise(seed, age, draw) - 1);
  const tiredness = tiringSince ? Math.min(1, Math.max(0, daysBetween(tiringSince, day) / DAYS_TO_TIRE)) : 0;

  const use = (isHeldByBudget ? 1 : 0.78 * around(0.12, 0)) * (day === today ? SHARE_OF_TODAY : 1);
  const cost = Math.round((budget / billableUnit(account.customer.currency)) * share * use);
  const impressions = Math.round((cost / cpm) * 1000 * around(0.1, 1));
  const clicks = Math.round(impressions * clickRate * around(0.12, 2) * (1 - 0.65 * tiredness));
  const conversions =
    untrackedSince && day >= untrackedSince ? 0 : Math.round(clicks * conversionRate * around(0.4, 3) * 100);
  if (cost === 0) return undefined;
  return {
    cost,
    impressions,
    clicks,
    conversions,
    value: Math.round((conversions / 100) * orderValue * around(0.2, 4)),
    people: Math.round(impressions / (1.2 + 1.8 * tiredness)),
    lostToBudget: isHeldByBudget ? Math.round(impressions * 0.8) : 0,
    lostToRank: Math.round(impressions * 0.35),
  };
}
