import { digestOf } from '../digest.js';
import type { AdFiles } from '../drive/grouping.js';
import type { MicrosText } from '../money.js';
import type { Reason } from '../refusal.js';
import { type Limits, LONGEST_NAME, type Origin, type Rejection } from './batch.js';
import { type Overrides, readOverrides } from './overrides.js';
import type { DraftRequest, RequestedItem } from './request.js';

/** The ads that a link stands for, and why it or some of its folder's files cannot be used. */
export type Resolve = (driveLink: string) => { ads: AdFiles[]; problems: string[] };

export interface Selected extends Omit<RequestedItem, 'overrides'>, Origin {
  ad: AdFiles;
  overrides: Overrides;
  merged: Origin[];
  /** As each of its rows gives one. */
  budgets: { amount: MicrosText; row?: number }[];
}

function extrasProblem(
  { adName = '', adSetName = '', dailyBudget }: RequestedItem,
  { mode }: DraftRequest,
): Reason | undefined {
  if (mode === 'add_to_adset' && (adSetName || dailyBudget))
    return {
      code: 'overrides_invalid',
      message: 'add_to_adset changes no ad set. Clear adset_name and daily_budget, or choose another mode.',
    };
  if (Math.max(adName.length, adSetName.length) > LONGEST_NAME)
    return { code: 'overrides_limit_exceeded', message: `Shorten its names to ${LONGEST_NAME} characters.` };
  return undefined;
}

const filesOf = ({ ad, source }: Selected) => `${source.adSetId} ${source.adId} ${ad.files.map(({ id }) => id)}`;
const wordsOf = ({ overrides, adName, adSetName }: Selected) => ({ ...overrides, adName, adSetName });
const saysNothing = (item: Selected) => Object.values(wordsOf(item)).every((value) => value === undefined);

/** Each distinct ad that was asked for, in order, for as long as the limits allow. */
export function selectAds(request: DraftRequest, resolve: Resolve, limits: Limits) {
  const rejected: Rejection[] = [];
  const selected = new Map<string, Selected>();
  const latest = new Map<string, Selected>();
  const media = new Set<string>();

  function take(item: Selected): Reason | undefined {
    const key = `${filesOf(item)} ${digestOf(wordsOf(item))}`;
    // People write an ad's copy beside its first file, and list its other ratios bare below.
    const sibling = saysNothing(item) ? latest.get(filesOf(item)) : undefined;
    const same = selected.get(key) ?? (sibling?.driveLink === item.driveLink ? undefined : sibling);
    if (same) {
      same.merged.push({ index: item.index, row: item.row });
      same.budgets.push(...item.budgets);
      return undefined;
    }
    if (selected.size >= limits.items)
      return {
        code: 'batch_limit_exceeded',
        message: `The batch is full at ${limits.items} ads. Put the rest in another.`,
      };
    const added = item.ad.files.filter(({ id }) => !media.has(id));
    if (media.size + added.length > limits.media)
      return { code: 'media_limit_exceeded', message: `A batch takes ${limits.media} files. Put the rest in another.` };
    for (const { id } of added) media.add(id);
    selected.set(key, item);
    latest.set(filesOf(item), item);
    return undefined;
  }

  for (const [index, wanted] of request.items.entries()) {
    const reject = (reason: Reason) => rejected.push({ index, row: wanted.row, ...reason });
    const overrides = extrasProblem(wanted, request) ?? readOverrides(wanted.overrides);
    if ('code' in overrides) {
      reject(overrides);
      continue;
    }
    const { ads, problems } = resolve(wanted.driveLink);
    const [problem, ...more] = problems;
    if (problem)
      reject({
        code: 'drive_asset_unresolved',
        message: more.length > 0 ? `${problem} Nor can ${more.length} more of the folder be used.` : problem,
      });
    for (const [taken, ad] of ads.entries()) {
      const budgets = wanted.dailyBudget ? [{ amount: wanted.dailyBudget, row: wanted.row }] : [];
      const full = take({ ...wanted, index, ad, overrides, merged: [], budgets });
      if (!full) continue;
      const left =
        ads.length > 1 ? ` ${ads.length - taken} ads of this folder are left out, from "${ad.name}" on.` : '';
      reject({ ...full, message: full.message + left });
      break;
    }
  }
  return { selected: [...selected.values()], rejected };
}
