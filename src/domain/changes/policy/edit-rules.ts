import { abs, formatMoney, percentOf } from '../../money.js';
import { MOST_MISSING_DAYS, totalPercent } from '../../reporting/search-terms/impact.js';
import type { PlanRow, TargetMove } from '../plan.js';
import { block, pass, type RowRule } from './row-rules.js';

const shown = ({ account }: PlanRow, { name }: TargetMove, amount: bigint | string) =>
  BigInt(amount) === 0n ? 'none' : name === 'targetCpa' ? formatMoney(amount, account.currency) : Number(amount) / 1e6;

const described = (row: PlanRow, move: TargetMove) =>
  `${move.owner}: its target ${move.name === 'targetCpa' ? 'CPA' : 'ROAS'} would go from ${shown(row, move, move.before)} to ${shown(row, move, move.after)}`;

/** A target is what a bid is under Smart Bidding. Taking one away counts as moving it by all of it. */
const sizeOfTargetChange: RowRule = (row, { maxChangePercent }) => {
  if (!row.targets || row.reverses) return undefined;
  for (const move of row.targets) {
    const most = percentOf(BigInt(move.before), maxChangePercent);
    if (abs(BigInt(move.after) - BigInt(move.before)) <= most) continue;
    const limit = `One change may move it by at most ${maxChangePercent}% (${shown(row, move, most)}).`;
    return block('change_too_large', `${described(row, move)}. ${limit}`);
  }
  return pass('within_change_limit', `No target moves by more than ${maxChangePercent}%.`);
};

/** Bids follow a target CPA, and the inverse of a target ROAS. */
function raisesBids({ name, before, after }: TargetMove, byPercent = 0): boolean {
  const [from, to] = name === 'targetCpa' ? [BigInt(before), BigInt(after)] : [BigInt(after), BigInt(before)];
  return BigInt(after) === 0n || to - from > percentOf(from, byPercent);
}

/** A move with none before it answers to maxChangePercent alone. */
const targetsInWindow: RowRule = (row, { entityIncreasePercent: most, windowHours }, { targetMoves = [] }) => {
  for (const move of row.reverses ? [] : (row.targets ?? [])) {
    const first = targetMoves.find(({ id, name }) => id === move.id && name === move.name);
    if (
      !first ||
      first.before === move.before ||
      !raisesBids(move) ||
      !raisesBids({ ...move, before: first.before }, most)
    )
      continue;
    const rise = `It was ${shown(row, move, first.before)} within the last ${windowHours} hours, so its bids would rise by more than ${most}%.`;
    return block('entity_increase_limit', `${described(row, move)}. ${rise} Wait, or ask for less.`);
  }
  return undefined;
};

/** An undo puts back negatives that were there before, and is exempt. */
const blockedConversions: RowRule = ({ negatives: impact, reverses }, { maxBlockedConversionsPercent: most }) => {
  const worst = impact?.scopes[0];
  if (!worst || reverses || most === 100) return undefined;
  const days = `from ${impact.period.from} to ${impact.period.to}`;
  if (worst.percent === null) {
    const why =
      impact.missingDays > MOST_MISSING_DAYS
        ? `${impact.missingDays} days of search terms are not synced. Run integrations_sync, and propose it again`
        : 'it converts, but Google reports none of its search terms. Add them in Google Ads';
    return block('negative_impact_unknown', `What these negatives would cut off in ${worst.name} is unknown: ${why}.`);
  }
  const total = totalPercent(worst);
  if (total <= most)
    return pass('conversions_kept', `The negatives would have blocked at most ${most}% of conversions ${days}.`);
  const share = `${worst.conversions} of the ${worst.reportedConversions} conversions (${worst.percent}%) of the reported searches of ${worst.name}`;
  const earlier = worst.earlierPercent ? ` With the negatives that it was given lately, that is ${total}%.` : '';
  const [culprit] = impact.negatives;
  const blame = culprit ? ` ${culprit.negative} blocks the most, such as "${culprit.examples[0]}".` : '';
  return block(
    'negative_blocks_conversions',
    `The negatives would have blocked ${share} ${days}.${earlier} The limit is ${most}%.${blame} Use narrower ones, such as [exact] searches.`,
  );
};

/** The rules for what an atomic request changes on Google Ads. */
export const EDIT_RULES: RowRule[] = [sizeOfTargetChange, targetsInWindow, blockedConversions];
