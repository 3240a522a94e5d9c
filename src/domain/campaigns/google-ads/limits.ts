import type { AccountProfile } from '../../access/account.js';
import { type Change, type CreateChange, type Fault, pathOf } from '../../changes/atomic.js';
import { groupBy } from '../../collections.js';
import { formatMoney } from '../../money.js';
import { MEDIA_ROLES, shapeOf } from './media.js';
import { identityOf, KINDS, type ValueName, type Values } from './parts.js';

/** The least and the most. */
type Count = [number, number];

const AD_COUNTS: Record<string, Partial<Record<ValueName, Count>>> = {
  responsive_search: { headlines: [3, 15], descriptions: [2, 4] },
  responsive_display: {
    headlines: [1, 5],
    longHeadlines: [1, 1],
    descriptions: [1, 5],
    landscapeImages: [1, 14],
    squareImages: [1, 14],
    logos: [0, 5],
    wideLogos: [0, 5],
    videos: [0, 5],
  },
  demand_gen_multi_asset: { headlines: [1, 5], descriptions: [1, 5], logos: [1, 5] },
  demand_gen_video_responsive: {
    headlines: [1, 5],
    longHeadlines: [1, 5],
    descriptions: [1, 5],
    logos: [1, 5],
    videos: [1, 5],
  },
};

export const AD_FORMATS = Object.keys(AD_COUNTS);

/** One input can hold images of several shapes, so a count says which is meant. */
const COUNTED: Partial<Record<ValueName, string>> = {
  landscapeImages: `that are ${shapeOf(MEDIA_ROLES.landscapeImages)}`,
  squareImages: `that are ${shapeOf(MEDIA_ROLES.squareImages)}`,
  logos: 'square logos',
  wideLogos: 'wide logos',
};

const MOST_IMAGES: Record<string, number> = { responsive_display: 15, demand_gen_multi_asset: 20 };

/** How many assets of each role an asset group takes. */
export const ROLE_COUNTS: Record<string, Count> = {
  headline: [3, 15],
  long_headline: [1, 5],
  description: [2, 5],
  marketing_image: [1, 20],
  square_marketing_image: [1, 20],
  portrait_marketing_image: [0, 20],
  youtube_video: [0, 15],
};

/** One of an asset group's descriptions must be as short as this. */
export const SHORT_DESCRIPTION = 60;

export const MOST_SEARCH_THEMES = 50;

/** That are enabled, in one ad group. */
export const MOST_SEARCH_ADS = 3;

const LENGTHS: Partial<Record<ValueName, number>> = {
  headlines: 30,
  longHeadlines: 90,
  descriptions: 90,
  path1: 15,
  path2: 15,
  businessName: 25,
  description1: 35,
  description2: 35,
  snippetValues: 25,
  searchTheme: 80,
  keyword: 80,
};

const ROLE_LENGTHS: Record<string, number> = {
  headline: 30,
  long_headline: 90,
  description: 90,
  business_name: 25,
  sitelink: 25,
  callout: 25,
};

const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\u3000-\u303f\u30fc\uff01-\uff60]/gu;
const HALF_WIDTH = /[\uff61-\uffdc]/gu;
/** Such as `{KeyWord:Boots}`, of which only the default text counts. */
const INSERTION = /\{[^{}:]*(?::([^{}]*))?\}/g;

/** As Google counts: Chinese, Japanese and Korean characters twice. */
function lengthOf(text: string): number {
  const shown = text.replace(INSERTION, '$1');
  return [...shown].length + (shown.replace(HALF_WIDTH, '').match(WIDE)?.length ?? 0);
}

export const lacksShortDescription = (descriptions: string[]): boolean =>
  descriptions.length > 0 && descriptions.every((text) => lengthOf(text) > SHORT_DESCRIPTION);

export function countProblem(count: number, [least, most]: Count, what?: string): string | undefined {
  if (count >= least && count <= most) return undefined;
  const range = least ? `${least} to ${most}` : `at most ${most}`;
  return `give ${least === most ? `exactly ${least}` : range}${what ? ` ${what}` : ''}, not ${count}.`;
}

type Report = (name: ValueName | undefined, message: string | undefined, index?: number) => void;

function checkTexts(set: Values, report: Report): void {
  const limits = { ...LENGTHS, text: ROLE_LENGTHS[set.role ?? ''] };
  for (const [name, most] of Object.entries(limits) as [ValueName, number | undefined][]) {
    const value = set[name];
    if (!value || !most) continue;
    const texts = [value].flat().map((item) => (typeof item === 'object' ? item.text : String(item)));
    texts.forEach((text, position) => {
      const index = Array.isArray(value) ? position : undefined;
      const length = name === 'keyword' ? [...text].length : lengthOf(text);
      if (length > most) report(name, `"${text}" is ${length} characters long. Shorten it to ${most}.`, index);
      if (texts.indexOf(text) < position) report(name, `"${text}" is there twice. Leave one out.`, index);
    });
  }
}

function checkKeyword({ keyword, negative }: Values, report: Report): void {
  if (typeof keyword !== 'string') return;
  const [symbol] =
    (negative === false ? /[,!@%^()={};~`<>?\\|[\]"*]/ : /[,!@%^()={};~`<>?\\|[\]"]/).exec(keyword) ?? [];
  if (!keyword) report('keyword', 'it is empty.');
  if (symbol) report('keyword', `a keyword cannot hold ${symbol}. Write it as [exact], "phrase" or broad.`);
  if (keyword.split(' ').length > 10) report('keyword', `"${keyword}" has more than 10 words.`);
}

function checkAd(set: Values, format: string, isNew: boolean, report: Report): void {
  for (const [name, count] of Object.entries(AD_COUNTS[format] ?? {}) as [ValueName, Count][]) {
    const value = set[name];
    if (isNew || value !== undefined)
      report(name, countProblem(Array.isArray(value) ? value.length : 0, count, COUNTED[name]));
  }
  const mostImages = MOST_IMAGES[format];
  if (!isNew) return;
  if (format !== 'responsive_search' && !set.businessName) report('businessName', 'give the name of the business.');
  if (!mostImages) return;
  const [landscape = 0, square = 0, portrait = 0] = [set.landscapeImages, set.squareImages, set.portraitImages].map(
    (images) => images?.length,
  );
  if (landscape + square + portrait > mostImages) report(undefined, `give at most ${mostImages} images in all.`);
  if (format === 'demand_gen_multi_asset' && landscape + square === 0)
    report('landscapeImages', 'give at least one landscape or square image.');
}

function checkAmounts(set: Values, { moneyStep, currency }: Money, report: Report): void {
  for (const name of ['dailyBudget', 'lifetimeBudget', 'bid', 'targetCpa', 'maxCpc'] as const) {
    const amount = set[name];
    if (amount && (BigInt(amount) <= 0n || BigInt(amount) % BigInt(moneyStep) !== 0n))
      report(name, `give a multiple of ${formatMoney(moneyStep, currency)}, above zero.`);
  }
}

type Money = Pick<AccountProfile, 'moneyStep' | 'currency'>;

function repeats(changes: Change[]): Fault[] {
  const creates = changes.filter((change): change is CreateChange => change.action === 'create');
  const alike = groupBy(creates, ({ kind, set }) => identityOf(kind, set, Boolean(set.assetId)));
  return [...alike.values()].flatMap(([first, ...others]) =>
    others.map(({ path, kind }) => ({
      path,
      message: `it repeats ${first?.path}. ${KINDS[kind].key[0] === 'name' ? 'Give it another name' : 'Leave one out'}.`,
    })),
  );
}

/** What Google would refuse and can be told without asking: lengths, counts, amounts and repeats. */
export function faultsIn(changes: Change[], account: Money): Fault[] {
  const faults: Fault[] = [];
  for (const change of changes) {
    if (!('set' in change)) continue;
    const { set } = change;
    const isNew = change.action === 'create';
    const report: Report = (name, message, index) => {
      if (message) faults.push({ path: pathOf(change, name, index), message });
    };
    checkTexts(set, report);
    checkKeyword({ negative: change.kind === 'list_keyword', ...set }, report);
    checkAmounts(set, account, report);
    if (change.kind === 'ad') checkAd(set, (isNew ? set : change.expect).format ?? '', isNew, report);
    if (!isNew) continue;
    if (set.path2 && !set.path1) report('path2', 'it needs path1.');
    if (Boolean(set.description1) !== Boolean(set.description2))
      report(undefined, 'give both descriptions or neither.');
    if (set.snippetValues) report('snippetValues', countProblem(set.snippetValues.length, [3, 10]));
  }
  return [...faults, ...repeats(changes)];
}
