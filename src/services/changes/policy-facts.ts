import { accountIdsOf, type PlanRow, type TargetMove } from '../../domain/changes/plan.js';
import { EMPTY_LEDGER, windowStart } from '../../domain/changes/policy/cumulative-rules.js';
import type { PolicyFacts } from '../../domain/changes/policy/judge.js';
import { settingsFor } from '../../domain/changes/policy/settings.js';
import { windowAround } from '../../domain/changes/policy/window.js';
import { canRaiseSpend } from '../../domain/changes/spend.js';
import { groupBy } from '../../domain/collections.js';
import { lockAccounts } from '../../store/access/accounts.js';
import { activeDailyBudgets } from '../../store/campaigns/entities.js';
import { readLedgers } from '../../store/changes/ledger.js';
import { currentRules } from '../../store/changes/policies.js';
import { listTargetMoves } from '../../store/changes/targets.js';
import type { Db } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { monthlyBudgetsOver } from './monthly-budgets.js';

/** Locks the rows' accounts and reads what policy needs. Until the transaction ends, nobody else can use the same headroom. */
export async function lockPolicyFacts(
  deps: Deps,
  transaction: Db,
  { workspaceId, rows, exceptId }: { workspaceId: string; rows: PlanRow[]; exceptId?: string },
): Promise<PolicyFacts> {
  const rising = accountIdsOf(rows.filter(canRaiseSpend));
  const accounts = await lockAccounts(transaction, accountIdsOf(rows), rising.length > 0 ? 'clients' : 'accounts');
  // Read after the locks are held, to see a freeze that we had to wait for.
  const { policy, frozen, held, askUntil } = await currentRules(transaction, workspaceId);
  const now = deps.clock.now();

  const rowsIn = groupBy(rows, (row) => row.account.id);
  const windows = rising.map((accountId) => ({
    accountId,
    ...windowAround(rowsIn.get(accountId) ?? [], settingsFor(policy, accountId), now),
  }));
  const ledgers = rising.length > 0 ? await readLedgers(transaction, { windows, now, exceptId }) : undefined;
  const budgets = rising.length > 0 ? await activeDailyBudgets(transaction, rising) : undefined;

  const targetMoves = new Map<string, TargetMove[]>();
  for (const id of accountIdsOf(rows.filter((row) => row.targets)))
    targetMoves.set(id, await listTargetMoves(transaction, id, windowStart(settingsFor(policy, id), now)));

  const factsOf = ({ id, enabled, frozenAt }: (typeof accounts)[number]) => ({
    enabled,
    frozen: frozen || frozenAt !== null,
    activeDailyBudget: BigInt(budgets?.get(id) ?? 0),
    ledger: ledgers?.get(id) ?? EMPTY_LEDGER,
    targetMoves: targetMoves.get(id),
  });
  const isBudgeted = accounts.some(({ id, monthlyBudgetId }) => monthlyBudgetId && rising.includes(id));
  const monthlyBudgets = isBudgeted
    ? await monthlyBudgetsOver(deps, transaction, { workspaceId, accountIds: rising, exceptId })
    : [];
  return {
    policy,
    held,
    askUntil,
    now,
    monthlyBudgets,
    accounts: new Map(accounts.map((account) => [account.id, factsOf(account)])),
  };
}
