import { z } from 'zod';
import { formatMoney, fromMajor } from '../../../money.js';
import { biddingName, TARGET_OF, type TargetName } from '../bidding.js';
import type { ValueName, Values } from '../parts.js';
import { onlyOn, type Settings, type SubjectKind } from './request.js';
import type { Edit, Subject } from './subject.js';

/** The values that a setting comes to, or why it cannot be. */
type Setter<Value> = (value: Value, subject: Subject, edit: Edit) => Values | string;
type Name = Exclude<keyof Settings, 'pins'>;

const NOT_A_DAY = 'Write a real date as YYYY-MM-DD';
const isDay = (text: string) => z.iso.date().safeParse(text).success;

function startDate(day: string, { part }: Subject, { today }: Edit): Values | string {
  if (!isDay(day)) return `${NOT_A_DAY}.`;
  const old = part.values.startsAt?.slice(0, 10);
  if (day === old) return {};
  if (old && old <= today)
    return `The campaign started on ${old}, and Google Ads does not move a start that has passed.`;
  return day < today
    ? `${day} has passed in the account's time zone. Give ${today} or later.`
    : { startsAt: `${day} 00:00:00` };
}

function endDate(day: string, { part: { values }, request }: Subject, { today }: Edit): Values | string {
  const old = values.endsAt?.slice(0, 10) ?? 'none';
  if (day !== 'none' && !isDay(day)) return `${NOT_A_DAY}, or "none" to run without an end.`;
  if (day === old) return {};
  if (day === 'none') return values.lifetimeBudget ? 'A campaign with a total budget needs an end.' : { endsAt: null };
  const start = request.set?.startDate ?? values.startsAt?.slice(0, 10) ?? today;
  const earliest = isDay(start) && start > today ? start : today;
  return day < earliest
    ? `The campaign cannot end before ${earliest}. To stop it now, pause it.`
    : { endsAt: `${day} 23:59:59` };
}

function targetProblem({ campaign, kind }: Subject, target: TargetName): string | undefined {
  if (campaign.portfolioId && kind === 'campaign')
    return 'Its target is in a portfolio strategy, which other campaigns can share. Change it in Google Ads.';
  const strategy = campaign.bidStrategy ?? '';
  if (TARGET_OF[strategy] === target) return undefined;
  const takers = Object.keys(TARGET_OF).filter((one) => TARGET_OF[one] === target);
  return `The campaign bids by ${biddingName(strategy)}, which has no such target. Only ${takers.join(' and ')} have one.`;
}

function targetCpa(amount: number, subject: Subject, { account }: Edit): Values | string {
  const micros = fromMajor(amount);
  if (micros % BigInt(account.moneyStep) !== 0n || (amount > 0 && micros === 0n))
    return `Use a multiple of ${formatMoney(account.moneyStep, account.currency)}.`;
  return targetProblem(subject, 'targetCpa') ?? { targetCpa: amount ? String(micros) : null };
}

const path =
  (name: 'path1' | 'path2'): Setter<string> =>
  (value, { kind, part }) =>
    kind === 'ad' && part.values.format !== 'responsive_search'
      ? 'Among ads, only a responsive search ad has paths.'
      : { [name]: value || null };

const network =
  (name: 'searchPartners' | 'displayNetwork'): Setter<boolean> =>
  (isOn, { campaign }) =>
    campaign.channel === 'search' ? { [name]: isOn } : 'Only a Search campaign chooses its networks.';

const TRACKED: SubjectKind[] = ['campaign', 'ad_group', 'asset_group', 'ad'];

const SETTINGS: { [Key in Name]: [on: SubjectKind[], Setter<NonNullable<Settings[Key]>>] } = {
  name: [['campaign', 'ad_group', 'asset_group', 'negative_list'], (name) => ({ name })],
  startDate: [['campaign'], startDate],
  endDate: [['campaign'], endDate],
  targetCpa: [['campaign', 'ad_group'], targetCpa],
  targetRoas: [
    ['campaign', 'ad_group'],
    (ratio, subject) => targetProblem(subject, 'targetRoas') ?? { targetRoas: ratio || null },
  ],
  finalUrl: [
    ['ad', 'asset_group'],
    (url, { part }) => ({
      finalUrls: [url, ...(part.values.finalUrls ?? []).slice(1).filter((other) => other !== url)],
    }),
  ],
  path1: [['ad', 'asset_group'], path('path1')],
  path2: [['ad', 'asset_group'], path('path2')],
  businessName: [
    ['ad'],
    (businessName, { part }) => (part.values.businessName ? { businessName } : 'This kind of ad has no business name.'),
  ],
  finalUrlSuffix: [TRACKED, (suffix) => ({ finalUrlSuffix: suffix.replace(/^[?&]/, '') || null })],
  trackingTemplate: [TRACKED, (template) => ({ trackingTemplate: template || null })],
  searchPartners: [['campaign'], network('searchPartners')],
  displayNetwork: [['campaign'], network('displayNetwork')],
};

/** The values that the item's `set` comes to, and the path of each in the input. */
export function settingsOf(subject: Subject, edit: Edit) {
  const values: Values = {};
  const paths: Partial<Record<ValueName, string>> = {};
  for (const [name, [kinds, setter]] of Object.entries(SETTINGS)) {
    const given = subject.request.set?.[name as Name];
    if (given === undefined) continue;
    const path = `${subject.path}.set.${name}`;
    const result = kinds.includes(subject.kind)
      ? (setter as Setter<typeof given>)(given, subject, edit)
      : onlyOn(kinds);
    if (typeof result === 'string') edit.faults.push({ path, message: result });
    else {
      Object.assign(values, result);
      for (const key of Object.keys(result)) paths[key as ValueName] = path;
    }
  }
  return { values, paths };
}
