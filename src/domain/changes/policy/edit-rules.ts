import { abs, formatMoney, fromMajor, percentOf } from '../../money.js';
import { MOST_MISSING_DAYS } from '../../search-terms/impact.js';
import { atomicStepOf } from '../plan.js';
import { block, pass, type RowRule } from './row-rules.js';

/** A target is what a bid is under Smart Bidding. Taking one away counts as moving it by all of it. */
const sizeOfTargetChange: RowRule = (row, { maxChangePercent }) => {
  const moves = (atomicStepOf(row)?.changes ?? []).flatMap((change) => {
    if (change.action !== 'update' || row.reverses) return [];
    const { owner, expect, set } = change;
    const money = (amount: bigint) => formatMoney(amount, row.account.currency);
    if (expect.targetCpa)
      return { owner, label: 'CPA', show: money, before: BigInt(expect.targetCpa), after: BigInt(set.targetCpa ?? 0) };
    const ratio = (amount: bigint) => String(Number(amount) / 1e6);
    return expect.targetRoas
      ? {
          owner,
          label: 'ROAS',
          show: ratio,
          before: fromMajor(expect.targetRoas),
          after: fromMajor(set.targetRoas ?? 0),
        }
      : [];
  });
  if (moves.length === 0) return undefined;
  for (const { owner, label, show, before, after } of moves) {
    const most = percentOf(before, maxChangePercent);
    if (abs(after - before) <= most) continue;
    const change = `${owner}: its target ${label} would go from ${show(before)} to ${after ? show(after) : 'none'}.`;
    return block(
      'change_too_large',
      `${change} One change may move it by at most ${maxChangePercent}% (${show(most)}).`,
    );
  }
  return pass('within_change_limit', `No target moves by more than ${maxChangePercent}%.`);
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
  if (worst.percent <= most)
    return pass('conversions_kept', `The negatives would have blocked at most ${most}% of conversions ${days}.`);
  const share = `${worst.conversions} of the ${worst.reportedConversions} conversions (${worst.percent}%) of the reported searches of ${worst.name}`;
  const [culprit] = impact.negatives;
  const blame = culprit ? ` ${culprit.negative} blocks the most, such as "${culprit.examples[0]}".` : '';
  return block(
    'negative_blocks_conversions',
    `The negatives would have blocked ${share} ${days}, and the limit is ${most}%.${blame} Use narrower ones, such as [exact] searches.`,
  );
};

/** The rules for what an atomic request changes on Google Ads. */
export const EDIT_RULES: RowRule[] = [sizeOfTargetChange, blockedConversions];
