import { budgetOwnerAbove, type Entity, type LiveEntity, ownsBudget } from '../campaigns/entity.js';
import type { Fields } from '../campaigns/fields.js';
import { type Micros, toWholeCents } from '../money.js';
import { DAY } from '../time.js';
import type { BudgetFact } from './plan.js';
import { sharedOwnerId } from './spend.js';

/** Whether an ad that is switched on lies under the owner, leaving aside one ad set or ad. */
export type HasActiveAds = (ownerId: string, exceptId?: string) => boolean;

const switchesOf = (...entities: (Entity | null)[]) =>
  Object.fromEntries(entities.flatMap((item) => (item ? [[item.id, item.fields.status === 'active']] : [])));

/** The budgets that setting `set` on an entity changes, starts or stops. */
export function budgetsOf(entity: LiveEntity, set: Fields, now: Date, hasActiveAds: HasActiveAds): BudgetFact[] {
  const factOf = (owner: Entity, earnsRoom = hasActiveAds(owner.id)): BudgetFact => ({
    ownerId: owner.fields.sharedBudgetId ? sharedOwnerId(owner.fields.sharedBudgetId) : owner.id,
    daily: String(dailyRate(owner, {}, now)),
    switches: switchesOf(owner, entity, entity.adGroup, entity.campaign),
    ...(entity.otherSpenders?.length && { otherSpenders: entity.otherSpenders }),
    earnsRoom,
  });
  if (ownsBudget(entity)) {
    const changes = set.dailyBudget || set.lifetimeBudget;
    return [{ ...factOf(entity), ...(changes && { dailyAfter: String(dailyRate(entity, set, now)) }) }];
  }
  const above = budgetOwnerAbove(entity);
  // The only running ad set or ad under a budget is that budget's switch.
  if (above) return set.status && !hasActiveAds(above.id, entity.id) ? [factOf(above, false)] : [];
  return entity.adGroups
    .filter((adGroup) => ownsBudget(adGroup) && adGroup.fields.status === 'active')
    .map((adGroup) => factOf(adGroup));
}

function dailyRate({ fields, remainingBudget }: Entity, set: Fields, now: Date): Micros {
  if (fields.dailyBudget) return BigInt(set.dailyBudget ?? fields.dailyBudget);
  const lifetime = BigInt(fields.lifetimeBudget ?? 0);
  const left = BigInt(remainingBudget ?? lifetime) + BigInt(set.lifetimeBudget ?? lifetime) - lifetime;
  const start = Math.max(now.getTime(), fields.startAt ? Date.parse(fields.startAt) : 0);
  const days = fields.endAt ? Math.ceil((Date.parse(fields.endAt) - start) / DAY) : 1;
  return left > 0n ? toWholeCents(left / BigInt(Math.max(1, days))) : 0n;
}
