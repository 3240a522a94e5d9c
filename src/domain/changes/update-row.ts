import type { AdAccount } from '../access/account.js';
import {
  describeEntity,
  type Entity,
  type LiveEntity,
  nameOf,
  ownsBudget,
  platformOfEntity,
} from '../campaigns/entity.js';
import {
  AMOUNT_FIELDS,
  type AmountField,
  differences,
  FIELD_LABELS,
  type FieldName,
  type Fields,
  namesIn,
  pickFields,
} from '../campaigns/fields.js';
import { formatMoney, type Micros, percentOf } from '../money.js';
import { Refusal } from '../refusal.js';
import { budgetsOf, type HasActiveAds } from './budget-facts.js';
import type { PlanRow, UpdateStep } from './plan.js';

const POLICY_FIELDS: FieldName[] = ['status', ...AMOUNT_FIELDS];

const BIDDERS = { meta: 'an ad set with a bid cap or a cost cap', google_ads: 'an ad group under Manual CPC' };

export const accountOfRow = ({ id, name, platform, currency, monthlyBudgetId }: AdAccount): PlanRow['account'] => ({
  id,
  name,
  platform,
  currency,
  ...(monthlyBudgetId && { monthlyBudgetId }),
});

/** The row that sets `set` on an entity as it is now. Refuses what the platform would refuse after approval. */
export function updateRow(
  id: string,
  account: AdAccount,
  entity: LiveEntity,
  set: Fields,
  { now, hasActiveAds }: { now: Date; hasActiveAds: HasActiveAds },
): PlanRow {
  checkUpdate(account, entity, set);
  const { campaignId, adGroupId, lifetimeBudget, sharedBudgetId } = entity.fields;
  const expected = [...POLICY_FIELDS, ...namesIn(set)];
  if (lifetimeBudget) expected.push('endAt');
  if (sharedBudgetId !== undefined) expected.push('sharedBudgetId');
  const step: UpdateStep = {
    id: `${id}-1`,
    op: 'update',
    target: { type: entity.type, id: entity.id },
    expect: pickFields(entity.fields, expected),
    set,
  };
  const budgets = budgetsOf(entity, set, now, hasActiveAds);
  const mayNotOwnIt = sharedBudgetId || !ownsBudget(entity);
  if (set.status === 'active' && mayNotOwnIt && (entity.type === 'campaign' || budgets.length > 0)) {
    step.atMost = pickFields(entity.fields, ['relatedBudgets']);
  }
  return {
    id,
    account: accountOfRow(account),
    entity: {
      type: entity.type,
      id: entity.id,
      name: nameOf(entity),
      parentIds: [campaignId, adGroupId].filter((parentId) => typeof parentId === 'string'),
    },
    dependsOn: [],
    steps: [step],
    budgets,
    evidence: null,
  };
}

function checkUpdate(account: AdAccount, entity: LiveEntity, set: Fields) {
  const { status } = entity.fields;
  if (status !== 'active' && status !== 'paused') {
    throw new Refusal('entity_closed', `The ${describeEntity(entity)} is ${status}, and cannot be changed.`);
  }
  const { adGroupNames = [] } = entity;
  if (adGroupNames.length > 1) {
    const places = `${adGroupNames.length} ad groups (${adGroupNames.slice(0, 5).join(', ')}), with a status in each`;
    const remedy = 'Propose the change on an ad group, or make it in Google Ads.';
    throw new Refusal('ad_in_several_groups', `The ${describeEntity(entity)} sits in ${places}. ${remedy}`);
  }
  for (const field of AMOUNT_FIELDS) {
    const amount = set[field];
    if (!amount) continue;
    currentAmount(entity, field);
    checkAmount(account, field, BigInt(amount));
  }
  if (account.platform === 'meta') checkLifetimeCut(account, entity, set);
  if (differences(set, entity.fields).length === 0) {
    const already = set.status ?? 'at that amount';
    throw new Refusal('no_change', `The ${describeEntity(entity)} is already ${already}. There is nothing to propose.`);
  }
}

/** Meta refuses to cut a lifetime budget to less than 10% above what it has spent. */
function checkLifetimeCut({ currency, moneyStep }: AdAccount, { fields, remainingBudget }: Entity, set: Fields) {
  if (!set.lifetimeBudget || !fields.lifetimeBudget || remainingBudget === null) return;
  const [from, to, step] = [BigInt(fields.lifetimeBudget), BigInt(set.lifetimeBudget), BigInt(moneyStep)];
  const spent = from - BigInt(remainingBudget);
  const least = ((spent + percentOf(spent, 10) + step - 1n) / step) * step;
  if (to >= from || to >= least) return;
  const remedy = least < from ? `Use at least ${formatMoney(least, currency)}` : 'It can only be paused';
  const rule = `Meta keeps a lifetime budget 10% above what it has spent, ${formatMoney(spent, currency)}.`;
  throw new Refusal('amount_too_low', `${rule} ${remedy}.`);
}

export function checkAmount(account: AdAccount, field: AmountField, amount: Micros): void {
  const money = (value: Micros | string) => formatMoney(value, account.currency);
  const label = FIELD_LABELS[field].toLowerCase();
  if (amount % BigInt(account.moneyStep) !== 0n) {
    const message = `A ${label} of ${money(amount)} is too fine. Use a multiple of ${money(account.moneyStep)}.`;
    throw new Refusal('amount_too_fine', message);
  }
  const least = (field === 'dailyBudget' && account.minDailyBudget) || account.moneyStep;
  if (amount < BigInt(least)) {
    const message = `A ${label} of ${money(amount)} is below this account's minimum. Use at least ${money(least)}.`;
    throw new Refusal('amount_too_low', message);
  }
}

/** Refuses when the entity has no such amount, and names the entity that has. */
export function currentAmount(entity: LiveEntity, field: AmountField): Micros {
  const amount = entity.fields[field];
  const subject = `The ${describeEntity(entity)}`;
  if (field !== 'bid' && entity.fields.sharedBudgetId) {
    const why = `draws on a shared budget (${entity.fields.sharedBudgetId}), so a change could reach other campaigns`;
    throw new Refusal('shared_budget', `${subject} ${why}. Change it in Google Ads, or give the campaign its own.`);
  }
  if (amount) return BigInt(amount);
  if (field === 'bid')
    throw new Refusal('no_bid', `${subject} has no bid. Only ${BIDDERS[platformOfEntity(entity)]} has one.`);
  if (ownsBudget(entity)) {
    const [has, other] = field === 'dailyBudget' ? ['lifetime', 'lifetimeBudget'] : ['daily', 'dailyBudget'];
    const message = `${subject} has a ${has} budget. Change it with the ${other} of changes_propose.`;
    throw new Refusal('other_budget_kind', message);
  }
  const owners = [entity.campaign, entity.adGroup, ...entity.adGroups].filter(
    (relative) => relative && ownsBudget(relative),
  ) as Entity[];
  const named = owners.slice(0, 10).map(describeEntity).join(', ') || 'the campaign or the ad set above it';
  throw new Refusal('budget_owned_elsewhere', `${subject} does not own a budget. Propose the change on ${named}.`);
}

/** Rounds towards the old amount, so that "30%" never comes out as more than 30%. */
export function shiftByPercent(account: AdAccount, amount: Micros, percent: number): Micros {
  const step = BigInt(account.moneyStep);
  return amount + (percentOf(amount, percent) / step) * step;
}
