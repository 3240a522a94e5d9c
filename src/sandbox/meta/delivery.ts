import { addDays } from '../../domain/days.js';
import { DAY } from '../../domain/time.js';
import type { Story } from './creative-shapes.js';
import { hasBudget } from './money.js';
import { noise } from './noise.js';
import type { Node, World } from './world.js';

/** Money is in the account's budget units. Every figure can be added up. */
export interface Delivery {
  spend: number;
  impressions: number;
  clicks: number;
  linkClicks: number;
  purchases: number;
  revenue: number;
  leads: number;
  /** Plays of three seconds or more. */
  videoViews: number;
  /** Impressions, weighted by how readily they go to people who have seen the ad before. */
  repeats: number;
}

/** A repeatable number in [0, 1) for dividing a delivery, so that what is too small to divide goes round fairly. */
export const lotOf = ({ spend, impressions }: Delivery, draw: number): number => noise(impressions, spend, draw);

/** The same whenever it is asked, so that two reads of today agree. */
const SHARE_OF_TODAY = 0.4;
const FATIGUE = { days: 28, clicksLost: 0.62, repeatsGained: 1.4 };
/** Of the people whom a further ad reaches, those whom no other has. */
const NEW_PEOPLE = 0.8;

const stateOn = (node: Node | undefined, day: string) => node?.timeline?.findLast(({ from }) => from <= day);

/** A day that has begun never changes, so its count is kept. */
const runningAds = new WeakMap<Node, Map<string, number>>();

function isRunning(world: World, ad: Node, day: string): boolean {
  const parents = [world.get(ad.data.adset_id), world.get(ad.data.campaign_id)] as Node[];
  const dayOf = (time: unknown) => String(time ?? day).slice(0, 10);
  const isScheduled = ({ data }: Node) =>
    dayOf(data.start_time) <= day && day <= dayOf(data.end_time ?? data.stop_time);
  return (
    Boolean(ad.performance) &&
    parents.every(isScheduled) &&
    [ad, ...parents].every((node) => stateOn(node, day)?.active)
  );
}

function evenShare(world: World, ad: Node, day: string): number {
  if (!isRunning(world, ad, day)) return 0;
  const adSet = world.get(ad.data.adset_id) as Node;
  const owner = hasBudget(adSet) ? adSet : (world.get(ad.data.campaign_id) as Node);
  const counts = runningAds.get(owner) ?? new Map<string, number>();
  const count = counts.get(day) ?? world.childrenOf(owner.id, 'ad').filter((one) => isRunning(world, one, day)).length;
  runningAds.set(owner, counts.set(day, count));
  return 1 / count;
}

/** What an ad delivered on each of the consecutive `days`. It follows the statuses and budgets that were set at the time. */
export function deliveriesOf(world: World, ad: Node, days: string[], today: string): (Delivery | undefined)[] {
  const chain = [ad, world.get(ad.data.adset_id), world.get(ad.data.campaign_id)];
  const isForLeads = chain[2]?.data.objective === 'OUTCOME_LEADS';
  const isVideo = Boolean((world.get(ad.data.creative)?.data.object_story_spec as Story | undefined)?.video_data);
  const { performance } = ad;
  const seed = Number(BigInt(ad.id) % 2_147_483_647n);
  const daysSince = (day: string) => (Date.parse(days[0] ?? today) - Date.parse(day)) / DAY;
  const age = daysSince(ad.timeline?.[0]?.from ?? today);
  const tiredFor = performance?.tiresFrom ? daysSince(performance.tiresFrom) : -Infinity;
  const repeatRate = 0.14 + 0.08 * noise(seed, 0, 6);

  return days.map((day, index) => {
    if (!performance || day > today || day < (performance.deliversFrom ?? day)) return undefined;
    const states = chain.map((node) => stateOn(node, day));
    if (!states.every((state) => state?.active)) return undefined;
    const draw = (number: number) => noise(seed, age + index, number);
    const budget = Math.max(...states.map((state) => state?.dailyBudget ?? 0));
    const pace = performance.isHeldByBudget ? 1 : 0.85 + 0.2 * draw(0);
    const share = performance.share ?? evenShare(world, ad, day);
    const spend = Math.round(budget * share * pace * (day === today ? SHARE_OF_TODAY : 1));
    if (spend <= 0) return undefined;
    const fatigue = Math.min(1, Math.max(0, (tiredFor + index) / FATIGUE.days));
    const impressions = Math.round((spend / performance.cpm) * 1000 * (0.9 + 0.2 * draw(1)));
    const clickRate = performance.clickRate * (1 - FATIGUE.clicksLost * fatigue);
    const linkClicks = Math.round(impressions * clickRate * (0.8 + 0.4 * draw(2)));
    const isTracked = !performance.untrackedFrom || day < performance.untrackedFrom;
    const conversions = isTracked ? Math.floor(linkClicks * performance.conversionRate * (0.5 + draw(3)) + draw(4)) : 0;
    const purchases = isForLeads ? 0 : conversions;
    return {
      spend,
      impressions,
      clicks: Math.round(linkClicks * 1.3),
      linkClicks,
      purchases,
      revenue: Math.round(purchases * performance.orderValue * (0.8 + 0.4 * draw(5))),
      leads: conversions - purchases,
      videoViews: isVideo ? Math.round(impressions * (0.24 + 0.08 * draw(7))) : 0,
      repeats: impressions * (repeatRate + FATIGUE.repeatsGained * fatigue),
    };
  });
}

/** The same people come back day after day and see several ads, so reach cannot be added up. */
export function reachOf(daysByAd: Delivery[][]): number {
  let [widest, total] = [0, 0];
  for (const days of daysByAd) {
    const { impressions, repeats } = addUp(days);
    const reach = impressions && impressions / (1 + (repeats / impressions) * Math.sqrt(days.length));
    widest = Math.max(widest, reach);
    total += reach;
  }
  return Math.ceil(widest + NEW_PEOPLE * (total - widest));
}

export function addUp(deliveries: Delivery[]): Delivery {
  const total = {
    spend: 0,
    impressions: 0,
    clicks: 0,
    linkClicks: 0,
    purchases: 0,
    revenue: 0,
    leads: 0,
    videoViews: 0,
    repeats: 0,
  };
  // Spelled out, because a loop over the keys is several times slower.
  for (const one of deliveries) {
    total.spend += one.spend;
    total.impressions += one.impressions;
    total.clicks += one.clicks;
    total.linkClicks += one.linkClicks;
    total.purchases += one.purchases;
    total.revenue += one.revenue;
    total.leads += one.leads;
    total.videoViews += one.videoViews;
    total.repeats += one.repeats;
  }
  return total;
}

export function daysFrom(since: string, until: string): string[] {
  const days: string[] = [];
  for (let day = since; day <= until; day = addDays(day, 1)) days.push(day);
  return days;
}

/** No write changes a day that has begun, so a total holds until the next. */
const totals = new WeakMap<Node, { today: string; spent: number }>();

/** All that an account, a campaign or an ad set has spent. */
export function spentBy(world: World, node: Node): number {
  const today = world.today(world.accountOf(node));
  const known = totals.get(node);
  if (known?.today === today) return known.spent;
  const ads = world.childrenOf(node.id, 'ad');
  const days = daysFrom(ads[0]?.timeline?.[0]?.from ?? today, today);
  let spent = 0;
  for (const ad of ads) for (const delivery of deliveriesOf(world, ad, days, today)) spent += delivery?.spend ?? 0;
  totals.set(node, { today, spent });
  return spent;
}
