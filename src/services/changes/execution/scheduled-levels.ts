import type { PlanRow } from '../../../domain/changes/plan.js';
import { levelsOf } from '../../../domain/changes/spend.js';
import { unique } from '../../../domain/collections.js';
import { listEntityFields } from '../../../store/campaigns/entities.js';
import { saveLevels } from '../../../store/changes/steps.js';
import type { Db } from '../../../store/database.js';

/**
 * A scheduled row was planned long before it runs. If its budget has been switched off since, lowering it saves nothing,
 * and must not earn the room that the pause has already earned.
 */
export async function recountScheduled(transaction: Db, proposalId: string, rows: PlanRow[]): Promise<void> {
  const scheduled = rows.filter((row) => row.notBefore && row.budgets.length > 0);
  if (scheduled.length === 0) return;
  const entities = await listEntityFields(transaction, {
    accountIds: unique(scheduled.map(({ account }) => account.id)),
    ids: unique(scheduled.flatMap(({ budgets }) => budgets.flatMap(({ switches }) => Object.keys(switches)))),
  });
  const off = new Set(
    entities.filter(({ fields }) => fields.status !== 'active').map(({ accountId, id }) => `${accountId}:${id}`),
  );
  for (const row of scheduled) {
    const hasStopped = ([id, wasOn]: [string, boolean]) => wasOn && off.has(`${row.account.id}:${id}`);
    if (!row.steps[0] || !row.budgets.some(({ switches }) => Object.entries(switches).some(hasStopped))) continue;
    const budgets = row.budgets.map((budget) => ({
      ...budget,
      switches: Object.fromEntries(Object.entries(budget.switches).map((one) => [one[0], one[1] && !hasStopped(one)])),
    }));
    await saveLevels(transaction, proposalId, row.steps[0].id, levelsOf({ ...row, budgets }));
  }
}
