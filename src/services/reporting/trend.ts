import { type AdAccount, coverageOf } from '../../domain/access/account.js';
import { indexBy } from '../../domain/collections.js';
import { type Day, daysBefore, splitPeriod } from '../../domain/days.js';
import type { Db } from '../../store/database.js';
import { listTrend, type TrendDay } from '../../store/reporting/trends.js';

/** Each day in order, with null where the platform reported nothing. */
export type Trend = { day: Day; figures: TrendDay | null }[];

/** The last whole days in the mirror. Empty if none of them has a row. */
export async function trendOf(
  db: Db,
  account: AdAccount,
  days: number,
  subject: Parameters<typeof listTrend>[2],
): Promise<Trend> {
  const covered = coverageOf(account);
  if (!covered) return [];
  const period = daysBefore(covered.to, days);
  const reported = indexBy(await listTrend(db, { accountId: account.id, ...period }, subject), ({ day }) => day);
  return reported.size > 0
    ? splitPeriod(period, 1).map(({ from: day }) => ({ day, figures: reported.get(day) ?? null }))
    : [];
}
