import type { MonthlyBudget } from '../../domain/changes/policy/monthly-budget.js';
import { sharedOwnerId } from '../../domain/changes/spend.js';
import { groupBy } from '../../domain/collections.js';
import { lengthOf, startOfDay } from '../../domain/days.js';
import { type Micros, sum } from '../../domain/money.js';
import { DAY, later } from '../../domain/time.js';
import { getAccounts } from '../../store/access/accounts.js';
import { listScheduledRises, listUnseenRises, readLedgers } from '../../store/changes/ledger.js';
import type { Db } from '../../store/database.js';
import { listClients } from '../../store/reporting/clients.js';
import { listBudgetSpend } from '../../store/reporting/metrics.js';
import type { Deps } from '../deps.js';
import { outlooksOf } from '../reporting/outlook.js';

/** The monthly budgets that cover any of these accounts. Each client's accounts must be locked. */
export async function monthlyBudgetsOver(
  deps: Deps,
  transaction: Db,
  { workspaceId, accountIds, exceptId }: { workspaceId: string; accountIds: string[]; exceptId?: string },
): Promise<MonthlyBudget[]> {
  const now = deps.clock.now();
  const clients = (await listClients(transaction, workspaceId)).filter(
    (client) => client.monthlyBudget && client.accountIds.some((id) => accountIds.includes(id)),
  );
  if (clients.length === 0) return [];
  const outlooks = await outlooksOf(
    deps,
    transaction,
    await getAccounts(
      transaction,
      clients.flatMap((client) => client.accountIds),
    ),
  );
  const until = later(now, DAY);
  const windows = [...outlooks.values()].map(({ account, rateFrom }) => ({
    accountId: account.id,
    ...rateFrom,
    since: startOfDay(account.timeZone, rateFrom.from),
    until,
    days: lengthOf(rateFrom),
  }));
  const applied = groupBy(await listUnseenRises(transaction, windows, exceptId), ({ accountId }) => accountId);
  const averages = groupBy(await listBudgetSpend(transaction, windows), ({ accountId }) => accountId);
  const ledgers = await readLedgers(transaction, { windows, now, exceptId });
  const scheduled = groupBy(
    await listScheduledRises(transaction, { accountIds: [...outlooks.keys()], after: until, now, exceptId }),
    ({ accountId }) => accountId,
  );

  function accountOf(id: string): MonthlyBudget['accounts'][number] {
    const rises = applied.get(id) ?? [];
    const promised = ledgers.get(id)?.spend.map((line) => line.promised) ?? [];
    const spending = new Map<string, Micros>();
    const add = (ownerId: string, daily: string) =>
      spending.set(ownerId, (spending.get(ownerId) ?? 0n) + BigInt(daily));
    for (const { entityId, sharedBudgetId, daily } of averages.get(id) ?? [])
      add(sharedBudgetId ? sharedOwnerId(sharedBudgetId) : entityId, daily);
    for (const { ownerId, rise } of rises) add(ownerId, rise);
    return {
      id,
      outlook: outlooks.get(id),
      unseen: sum([...rises.map(({ rise }) => BigInt(rise)), ...promised]),
      scheduled: scheduled.get(id)?.map(({ startsAt, rise }) => ({ startsAt, rise: BigInt(rise) })),
      spending,
    };
  }
  return clients.map(({ id, currency, monthlyBudget, accountIds }) => ({
    id,
    currency,
    amount: BigInt(monthlyBudget ?? 0),
    accounts: accountIds.map(accountOf),
  }));
}
