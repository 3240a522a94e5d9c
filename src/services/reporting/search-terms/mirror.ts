import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AdAccount } from '../../../domain/access/account.js';
import { present } from '../../../domain/collections.js';
import { type Day, dayIn, daysBetween, lengthOf, type Period, splitPeriod } from '../../../domain/days.js';
import { keptDays, periodDue, type TermGroup } from '../../../domain/reporting/search-terms/days.js';
import { TermSums } from '../../../domain/reporting/search-terms/tally.js';
import type { AccountClient } from '../../../providers/platform.js';
import { listDayReads, listTermDays, saveTermDays } from '../../../store/reporting/search-terms.js';
import { platformOf } from '../../access/account-client.js';
import type { Deps } from '../../deps.js';

export async function searchTermsDue(deps: Deps, account: AdAccount): Promise<Period | null> {
  const now = deps.clock.now();
  const today = dayIn(account.timeZone, now);
  const reads = await listDayReads(deps.db, account.id, keptDays(today));
  return periodDue(reads, today, now, platformOf(deps, account.platform).reporting.restatementDays);
}

/** Reads the first of `days` into the mirror, and returns the first day that is left. Each day stands by itself, so none is staged. */
export async function mirrorSearchTerms(
  deps: Deps,
  account: AdAccount,
  client: AccountClient,
  days: Period,
): Promise<Day | null> {
  const readAt = deps.clock.now();
  const { items, next } = await present(client.listSearchTerms, 'search terms')(days);
  await saveTermDays(deps.db, account.id, items, readAt, keptDays(dayIn(account.timeZone, readAt)).from);
  return next;
}

/** Bounds what is in memory beside the sums. */
const DAYS_AT_ONCE = 10;

export interface Coverage {
  /** Days of the period that were never read. They are missing from the figures, not zero. */
  missingDays: number;
  /** Days whose conversions were still arriving when they were read. */
  unsettledDays: number;
  /** When the last day that is there was read. */
  readAt: Date | null;
}

/** Adds up a period's terms under the key that `keyOf` gives their group. It leaves out a group that is given none. */
export async function sumTerms(
  deps: Deps,
  account: AdAccount,
  period: Period,
  keyOf: (group: TermGroup) => string | undefined,
) {
  const { conversionLagDays } = platformOf(deps, account.platform).reporting;
  const sums = new Map<string, TermSums>();
  const coverage: Coverage = { missingDays: lengthOf(period), unsettledDays: 0, readAt: null };
  for (const days of splitPeriod(period, DAYS_AT_ONCE)) {
    for (const { day, readAt, groups } of await listTermDays(deps.db, account.id, days)) {
      const isSettled = daysBetween(day, dayIn(account.timeZone, readAt)) > conversionLagDays;
      coverage.missingDays--;
      if (!isSettled) coverage.unsettledDays++;
      coverage.readAt = readAt;
      for (const group of JSON.parse(groups) as TermGroup[]) {
        const key = keyOf(group);
        if (!key) continue;
        const own = sums.get(key) ?? new TermSums();
        own.add(group, isSettled);
        sums.set(key, own);
      }
      // A large account must not hold up other calls.
      await nextTurn();
    }
  }
  return { sums, coverage };
}
