import { expiryWarning } from '../../domain/access/connection.js';
import { groupBy } from '../../domain/collections.js';
import { dayIn, daysBetween, monthOf } from '../../domain/days.js';
import { larger, type Micros, sum, toMajor } from '../../domain/money.js';
import { type Figures, ratio, roundCount } from '../../domain/reporting/figures.js';
import { attainmentOf, paceOf } from '../../domain/reporting/pacing.js';
import type { Client } from '../../domain/reporting/targets.js';
import type { SyncedSource } from '../../domain/sources/source.js';
import { plural } from '../../domain/text.js';
import { MINUTE } from '../../domain/time.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { listWaitingSyncJobs } from '../../store/reporting/sync-jobs.js';
import { listTroubles, type Trouble } from '../../store/reporting/troubles.js';
import { listSources } from '../../store/sources/list.js';
import type { Deps } from '../deps.js';
import { revenueBesideAds } from '../sources/client-revenue.js';
import { isStore } from '../sources/revenue.js';
import { freshnessNotes, isOverdue } from './account-report.js';
import { type AccountOutlook, figuresIn, likelyResultKind, outlooksOf } from './outlook.js';
import { clientsAmong } from './targets.js';

/** An estimate is given in the unit that budgets are set in. */
function rounded(amount: Micros, [first]: AccountOutlook[]): number {
  const step = BigInt(first?.account.moneyStep ?? 1);
  return toMajor(((amount + step / 2n) / step) * step);
}

const TROUBLES: Record<Trouble['kind'], (count: number) => string> = {
  rejected_ads: (count) => `${plural(count, 'ad')} rejected`,
  billing: (count) => `${plural(count, 'ad')} waiting for billing details`,
  no_delivery: (count) => `${plural(count, 'active campaign')} without spend on the last whole day`,
};

/** Every client's month. An account that belongs to none, or whose client is not wholly in `accounts`, stands alone. */
export async function reviewPacing(deps: Deps, workspaceId: string, accounts: ConnectedAccount[]) {
  const now = deps.clock.now();
  const enabled = accounts.filter((account) => account.enabled);
  const enabledIds = enabled.map(({ id }) => id);
  const [clients, outlooks, troubles, waiting, sources] = await Promise.all([
    clientsAmong(deps.db, workspaceId, accounts),
    outlooksOf(deps, deps.db, enabled),
    listTroubles(deps.db, enabledIds, now),
    listWaitingSyncJobs(deps.db, enabledIds),
    listSources(deps.db, workspaceId),
  ]);
  const inClients = new Set(clients.flatMap(({ accountIds }) => accountIds));
  const troublesOf = groupBy(troubles, ({ accountId }) => accountId);
  const problems = enabled.flatMap((account) => problemsOf(account, troublesOf.get(account.id) ?? [], now));
  const unread = accounts.flatMap(({ id, name, enabled, ...state }) => {
    const delay = waiting.find(({ accountId }) => accountId === id)?.detail;
    const notes = enabled ? freshnessNotes(state, now, delay) : inClients.has(id) ? ['It is disabled here.'] : [];
    return notes.length > 0
      ? { accountId: id, account: name, inFigures: outlooks.has(id), reason: notes.join(' ') }
      : [];
  });

  const problemCounts = groupBy(problems, ({ accountId }) => accountId);
  const storesOf = groupBy(sources.filter(isStore), ({ clientId }) => clientId);
  const revenues = new Map(
    await Promise.all(
      clients.map(
        async (client) => [client.id, await revenueOf(deps, client, storesOf.get(client.id), outlooks)] as const,
      ),
    ),
  );
  const rows = [...clients, ...enabled.filter(({ id }) => !inClients.has(id)).map(standingAlone)].map((client) => ({
    ...clientRow(
      client,
      client.accountIds.flatMap((id) => outlooks.get(id) ?? []),
      now,
    ),
    ...revenues.get(client.id),
    problemCount: client.accountIds.flatMap((id) => problemCounts.get(id) ?? []).length,
  }));
  const urgency = (row: (typeof rows)[number]) =>
    Number(row.pace === 'over') * 4 + Number(row.problemCount > 0) * 2 + Number(row.againstTarget === 'missing');
  const budgeted = groupBy(clients, ({ currency }) => currency);
  return {
    totals: [...groupBy(outlooks.values(), ({ account }) => account.currency)].map(([currency, group]) => ({
      currency,
      accountCount: group.length,
      ...amountsOf(figuresIn(group, 'toDate')),
      projectedSpend: rounded(sum(group.map(({ projected }) => projected)), group),
      monthlyBudgets:
        toMajor(sum((budgeted.get(currency) ?? []).map(({ monthlyBudget }) => BigInt(monthlyBudget ?? 0)))) ||
        undefined,
    })),
    clients: rows.sort((a, b) => urgency(b) - urgency(a)),
    problems,
    unread,
  };
}

/** Over the days that the ad figures cover. */
function revenueOf(
  deps: Deps,
  { accountIds, currency }: Client,
  stores: SyncedSource[] | undefined,
  all: Map<string, AccountOutlook>,
) {
  if (!stores?.[0]) return undefined;
  const outlooks = accountIds.flatMap((id) => all.get(id) ?? []);
  const today = dayIn(stores[0].timeZone, deps.clock.now());
  const [period = { from: monthOf(today).from, to: today }] = outlooks.map(({ periods }) => periods.toDate);
  const isWhole =
    outlooks.length === accountIds.length &&
    outlooks.every(({ account: { syncedAt } }) => syncedAt && !isOverdue(syncedAt, deps.clock.now())) &&
    outlooks.every(
      ({ periods }) => Math.abs(daysBetween(periods.toDate.to, period.to)) <= 1 && periods.toDate.from === period.from,
    );
  return revenueBesideAds(deps, stores, { currency, period, figures: figuresIn(outlooks, 'toDate'), isWhole });
}

const amountsOf = (month: Figures | undefined) =>
  month && { spend: toMajor(month.spend), revenue: toMajor(month.revenue) };

const standingAlone = ({ id, name, currency }: ConnectedAccount): Client => ({
  ...{ id, name, currency, accountIds: [id], resultKind: 'conversions' },
  ...{ targetCpa: null, targetRoas: null, monthlyBudget: null },
});

function clientRow(client: Client, outlooks: AccountOutlook[], now: Date) {
  const { name, accountIds, currency, targetCpa, targetRoas, monthlyBudget } = client;
  const [month, week, weekBefore, settled] = (['toDate', 'lastWeek', 'weekBefore', 'settled'] as const).map((period) =>
    figuresIn(outlooks, period),
  );
  const resultKind = accountIds[0] === client.id ? likelyResultKind(outlooks) : client.resultKind;
  const change = (of: (figures: Figures) => number) =>
    weekBefore ? ratio(((week ? of(week) : 0) - of(weekBefore)) * 100, of(weekBefore)) : null;
  const projected = sum(outlooks.map((outlook) => outlook.projected));
  const isWhole = outlooks.length === accountIds.length;
  const budget = monthlyBudget ? BigInt(monthlyBudget) : undefined;
  const pace = budget ? paceOf(projected, budget) : undefined;
  const daysLeft = Math.max(1, ...outlooks.map((outlook) => outlook.daysLeft));
  return {
    client: name,
    accountIds,
    currency,
    ...(month && {
      spend: toMajor(month.spend),
      results: roundCount(month[resultKind]),
      cpa: ratio(toMajor(month.spend), month[resultKind]),
      roas: ratio(toMajor(month.revenue), toMajor(month.spend)),
    }),
    resultKind,
    ...(outlooks.length > 0 && {
      spendChangePercent: change(({ spend }) => toMajor(spend)),
      resultsChangePercent: change((figures) => figures[resultKind]),
      projectedSpend: rounded(projected, outlooks),
      through: outlooks.map(({ periods }) => periods.toDate.to).sort()[0],
      dataAgeMinutes: Math.floor(
        Math.max(...outlooks.map(({ account }) => Number(now) - Number(account.syncedAt))) / MINUTE,
      ),
    }),
    targetCpa: targetCpa ? toMajor(targetCpa) : undefined,
    targetRoas: targetRoas ?? undefined,
    againstTarget: attainmentOf(client, isWhole ? settled : undefined),
    monthlyBudget: budget ? toMajor(budget) : undefined,
    // With an account missing, only an overrun is certain.
    pace: pace && !isWhole && pace !== 'over' ? ('unknown' as const) : pace,
    dailyToBudget:
      budget && isWhole
        ? rounded(
            larger(0n, budget - BigInt(figuresIn(outlooks, 'wholeDays')?.spend ?? 0)) / BigInt(daysLeft),
            outlooks,
          )
        : undefined,
    partial: isWhole ? undefined : (true as const),
  };
}

function problemsOf(account: ConnectedAccount, troubles: Trouble[], now: Date) {
  const expiry = expiryWarning(account, now);
  const isStopped = account.status !== 'active';
  return [
    ...(isStopped
      ? [
          {
            kind: /settl|grace|spend_cap/.test(account.status) ? 'billing' : 'account_stopped',
            detail: `The account is ${account.status.replaceAll('_', ' ')}.`,
          },
        ]
      : []),
    ...troubles.map(({ kind, count, examples }) => ({
      kind,
      detail: `${TROUBLES[kind](count)}: ${examples.join(', ')}`,
    })),
    ...(expiry ? [{ kind: 'token', detail: expiry }] : []),
  ].map((problem) => ({ accountId: account.id, account: account.name, ...problem }));
}
