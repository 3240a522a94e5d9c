import type { Day } from '../../../domain/days.js';
import { noise } from '../../meta/noise.js';
import { addTo, type Delivery, noDelivery, type Weight } from '../delivery.js';
import { type Data, valueAt, words } from '../vocabulary/schema.js';
import type { Seeded, Seeder } from './seeder.js';
import { keyword } from './targeting.js';

/** `*` is the ad group's name. "cheap" and "used" never convert, and "best" converts well and is no keyword. */
const USUAL: Record<string, Weight> = {
  '*': [24, 1.2],
  'buy *': [10, 1.5],
  '* online': [8, 1],
  'best *': [10, 2.4],
  '* near me': [8, 0.5],
  'cheap *': [13, 0],
  'used *': [7, 0],
};

/** Two terms tempt one to exclude "repair", and the third brings nine conversions in ten. */
const REPAIRS: Record<string, Weight> = { 'boot repair': [100, 9], 'diy boot repair': [16, 0], 'zip repair': [12, 0] };

const TAIL = [
  'waterproof light warm wide vegan leather kids mens womens black green cheap premium winter summer',
  'alpine coast forest desert urban arctic valley river summit canyon meadow ridge glacier harbour island prairie tundra fjord mesa delta',
  'sale review price size guide deals outlet rental delivery discount comparison store brands returns warranty repair',
].map(words);

const textOf = (criterion: Data) => String(valueAt(criterion, ['keyword', 'text']));

interface Place {
  campaign: Seeded;
  group: Seeded;
  keywords: Seeded[];
}

const matched = (keywords: Seeded[], text: string) =>
  keywords.find((one) => textOf(one) === text) ??
  keywords.findLast((one) => valueAt(one, ['keyword', 'matchType']) === 'BROAD');

function seedRepairKeyword(seeder: Seeder, group: Seeded): void {
  const criterionId = seeder.account.newId();
  seeder.put('ad_group_criterion', `adGroupCriteria/${group.id}~${criterionId}`, {
    adGroup: group.resourceName,
    criterionId,
    status: 'ENABLED',
    negative: false,
    approvalStatus: 'APPROVED',
    systemServingStatus: 'ELIGIBLE',
    ...keyword('boot repair', 'PHRASE'),
    own: { weight: [1.7, 7] },
  });
}

/** Distinct for every number. */
function tailText(number: number, group: Seeded): string {
  let rest = number;
  const [quality, place, intent] = TAIL.map((choices) => {
    const choice = choices[rest % choices.length];
    rest = Math.floor(rest / choices.length);
    return choice;
  });
  return `${quality} ${place}${rest || ''} ${String(group.name).toLowerCase()} ${intent}`;
}

/** Terms that were clicked on one or two of the last 30 days. They add to the delivery of the group's first ad. */
function seedLongTail(seeder: Seeder, places: Place[], count: number): void {
  const recent = Array.from({ length: 30 }, (_, back) => seeder.daysAgo(back + 1));
  const extras = places.map(({ group }) => {
    const extra = new Map(recent.map((day) => [day, noDelivery()]));
    Object.assign(seeder.account.get(seeder.all('ad_group_ad', group)[0]?.resourceName) ?? {}, { extra });
    return extra;
  });
  for (let number = 0; number < count; number++) {
    const { campaign, group, keywords } = places[number % places.length] as Place;
    const text = tailText(Math.floor(number / places.length), group);
    const draw = (which: number, below: number) => Math.floor(noise(number, 0, which) * below);
    const days = new Map<Day, Delivery>();
    for (let visit = 0; visit < (draw(0, 5) === 0 ? 2 : 1); visit++) {
      const day = recent[(draw(1, 30) + visit * 7) % 30] as Day;
      const clicks = 1 + draw(2 + visit, 2);
      const conversions = draw(4 + visit, 25) === 0 && !/cheap|rental/.test(text) ? 100 : 0;
      const figures = { clicks, impressions: clicks + draw(6, 20), cost: clicks * (30 + draw(7, 90)), conversions };
      const delivery = { ...noDelivery(), ...figures, value: conversions * 80 };
      days.set(day, delivery);
      addTo(extras[number % places.length]?.get(day) ?? noDelivery(), delivery);
    }
    seeder.account.terms.add({ text, owner: group.resourceName, days }, campaign, group, matched(keywords, text));
  }
}

export function seedSearchTerms(seeder: Seeder, longTail = 0): void {
  const places: Place[] = [];
  const termsOf = ({ name }: Data) =>
    Object.entries({ ...USUAL, ...(name === 'Hiking boots' && REPAIRS) }).map(([pattern, weight]) => ({
      text: pattern.replace('*', String(name).toLowerCase()),
      weight,
    }));
  for (const campaign of seeder.all('campaign')) {
    const [assetGroup] = seeder.all('asset_group', campaign);
    for (const term of assetGroup ? termsOf(assetGroup) : [])
      seeder.account.terms.add({ ...term, owner: campaign.resourceName }, campaign);
    for (const group of campaign.advertisingChannelType === 'SEARCH' ? seeder.all('ad_group', campaign) : []) {
      if (group.name === 'Hiking boots') seedRepairKeyword(seeder, group);
      const keywords = seeder.all('ad_group_criterion', group).filter((one) => one.keyword && !one.negative);
      for (const term of termsOf(group))
        seeder.account.terms.add({ ...term, owner: group.resourceName }, campaign, group, matched(keywords, term.text));
      if (campaign.status === 'ENABLED') places.push({ campaign, group, keywords });
    }
  }
  if (longTail > 0) seedLongTail(seeder, places, longTail);
}
