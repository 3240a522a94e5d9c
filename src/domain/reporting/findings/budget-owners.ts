import { ownsBudget } from '../../campaigns/entity.js';
import { groupBy } from '../../collections.js';
import { toMajor } from '../../money.js';
import { type Campaign, type MirroredEntity, perSnapshot, type Slice } from './snapshot.js';

/** What a budget is set on, with everything that draws on it. */
export interface BudgetOwner {
  type: 'campaign' | 'adset' | 'shared_budget';
  id: string;
  /** The campaign or ad set that carries the budget's settings: for a shared budget, each of its campaigns. */
  entities: [MirroredEntity, ...MirroredEntity[]];
  campaigns: [Campaign, ...Campaign[]];
  isRunning: boolean;
  slices: Slice[];
}

export const ownerName = ({ entities }: BudgetOwner): string =>
  entities.map(({ id, fields }) => fields.name ?? id).join(' + ');

export function budgetOf({ entities: [{ fields }] }: BudgetOwner): { dailyBudget?: number; lifetimeBudget?: number } {
  return fields.dailyBudget
    ? { dailyBudget: toMajor(fields.dailyBudget) }
    : { lifetimeBudget: toMajor(fields.lifetimeBudget ?? '0') };
}

/** The owners of each campaign's budgets, running or not. Campaigns that share a budget share one owner. */
export const ownersByCampaign = perSnapshot(({ campaigns }) => {
  const owners = new Map<string, BudgetOwner[]>();
  const runningFirst = campaigns.toSorted((a, b) => Number(b.isRunning) - Number(a.isRunning));
  for (const sharers of groupBy(runningFirst, ({ id, fields }) =>
    fields.sharedBudgetId ? `shared ${fields.sharedBudgetId}` : id,
  ).values()) {
    const all = sharers as BudgetOwner['campaigns'];
    const [campaign] = all;
    const { sharedBudgetId } = campaign.fields;
    const own: BudgetOwner[] = ownsBudget(campaign)
      ? [
          {
            type: sharedBudgetId ? 'shared_budget' : 'campaign',
            id: sharedBudgetId ?? campaign.id,
            entities: all,
            campaigns: all,
            isRunning: campaign.isRunning,
            slices: all.flatMap(({ slices }) => slices),
          },
        ]
      : [...campaign.adGroups, ...campaign.idleAdGroups].filter(ownsBudget).map((group) => ({
          type: 'adset',
          id: group.id,
          entities: [group],
          campaigns: all,
          isRunning: group.isRunning,
          slices: group.slices,
        }));
    for (const { id } of all) owners.set(id, own);
  }
  return owners;
});
