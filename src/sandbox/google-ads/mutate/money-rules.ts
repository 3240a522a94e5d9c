import { billableUnit, DEMAND_GEN_FLOOR_UNITS } from '../constants.js';
import { failure, type Problem } from '../errors.js';
import { campaignsUsing } from '../resources.js';
import type { View } from '../view.js';
import { camel, type Data, valueAt } from '../vocabulary/schema.js';
import { type Rule, required } from './rules.js';

const MOST_UNITS = 100_000_000_000n;

type MoneyCodes = Record<'negative' | 'zero' | 'fraction' | 'huge', Problem['code']>;

const money =
  (path: string, codes: MoneyCodes): Rule =>
  ({ view, after, mask }) => {
    const value = valueAt(after, camel(path).split('.'));
    if (!mask.includes(path) || value === undefined) return;
    const amount = BigInt(String(value));
    const unit = BigInt(billableUnit(view.account.customer.currency));
    const refuse = (code: Problem['code'], message: string) => failure(code, message, ...path.split('.'));
    if (amount <= 0n)
      throw refuse(amount < 0n ? codes.negative : codes.zero, 'A money amount was less than the minimum.');
    if (amount % unit !== 0n) throw refuse(codes.fraction, 'A money amount was not a multiple of a minimum unit.');
    if (amount / unit > MOST_UNITS) throw refuse(codes.huge, 'A money amount was greater than the maximum allowed.');
  };

export const bid = (path: string) =>
  money(path, {
    negative: 'rangeError.TOO_LOW',
    zero: 'rangeError.TOO_LOW',
    fraction: 'biddingError.BID_TOO_MANY_FRACTIONAL_DIGITS',
    huge: 'biddingError.BID_TOO_BIG',
  });

export const budgetAmount = (path: string) =>
  money(path, {
    negative: 'campaignBudgetError.NEGATIVE_MONEY_AMOUNT',
    zero: 'campaignBudgetError.MONEY_AMOUNT_LESS_THAN_CURRENCY_MINIMUM_CPC',
    fraction: 'campaignBudgetError.NON_MULTIPLE_OF_MINIMUM_CURRENCY_UNIT',
    huge: 'campaignBudgetError.MONEY_AMOUNT_TOO_LARGE',
  });

export function checkDemandGenFloor({ account }: View, budget: Data, field: string): void {
  if (Number(budget.amountMicros) < DEMAND_GEN_FLOOR_UNITS * billableUnit(account.customer.currency))
    throw failure(
      'campaignBudgetError.BUDGET_BELOW_PER_DAY_MINIMUM',
      "The budget is below this campaign's minimum for a day.",
      field,
    );
}

/** 3.5 is 350%. */
export const roas =
  (path: string): Rule =>
  ({ after, mask }) => {
    const value = valueAt(after, camel(path).split('.'));
    if (!mask.includes(path) || !value) return;
    if (Number(value) < 0.01) throw failure('rangeError.TOO_LOW', 'Too low.', ...path.split('.'));
    if (Number(value) > 1000) throw failure('rangeError.TOO_HIGH', 'Too high.', ...path.split('.'));
  };

/** Zero is how a target is taken off. */
export const target =
  (path: string): Rule =>
  (edit) => {
    if (valueAt(edit.after, camel(path).split('.')) !== '0') bid(path)(edit);
  };

export const budgetTerms: Rule = ({ view, before, after }) => {
  const refuse = (code: string, message: string, field: string) =>
    failure(`campaignBudgetError.${code}`, message, field);
  const [used, unused, code] =
    after.period === 'CUSTOM_PERIOD'
      ? ['total_amount_micros', 'amount_micros', 'BUDGET_AMOUNT_MUST_BE_UNSET_FOR_CUSTOM_BUDGET_PERIOD']
      : ['amount_micros', 'total_amount_micros', 'TOTAL_BUDGET_AMOUNT_MUST_BE_UNSET_FOR_BUDGET_PERIOD_DAILY'];
  if (after[camel(unused)] !== undefined)
    throw refuse(code, "This amount does not go with the budget's period.", unused);
  if (after[camel(used)] === undefined) throw required(used);
  if (after.explicitlyShared && after.name === undefined) throw required('name');
  if (before.explicitlyShared && !after.explicitlyShared)
    throw refuse(
      'CANNOT_UPDATE_CAMPAIGN_BUDGET_TO_IMPLICITLY_SHARED',
      'A shared budget stays shared.',
      'explicitly_shared',
    );
  const isForDemandGen = campaignsUsing(view, after).some((one) => one.advertisingChannelType === 'DEMAND_GEN');
  if (isForDemandGen) checkDemandGenFloor(view, after, 'amount_micros');
};

export const budgetUnused: Rule = ({ view, before }) => {
  if (campaignsUsing(view, before).length > 0)
    throw failure('campaignBudgetError.CAMPAIGN_BUDGET_IN_USE', 'The budget is used by an enabled or paused campaign.');
};
