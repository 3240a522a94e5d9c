import { sumOf } from '../../domain/collections.js';
import { dayIn, type Period } from '../../domain/days.js';
import { formatMoney, fromMajor, sum, toMajor } from '../../domain/money.js';
import { type Figures, ratio } from '../../domain/reporting/figures.js';
import type { SyncedSource } from '../../domain/sources/source.js';
import type { Deps } from '../deps.js';
import { isOverdue } from '../reporting/account-report.js';
import { storeRevenue } from './revenue.js';

interface AdMonth {
  currency: string;
  period: Period;
  figures: Figures | undefined;
  /** Whether the figures are of all the client's accounts, over all of the period. */
  isWhole: boolean;
}

/** After a fresh sync, later days have hardly begun in the store's zone, which may be behind the ad account's. */
async function readStore(deps: Deps, store: SyncedSource, period: Period) {
  const { gaps, totals, syncedAt } = await storeRevenue(deps, store, period);
  const isStale = syncedAt !== null && isOverdue(syncedAt, deps.clock.now());
  const isMissed = ({ from }: Period) => !syncedAt || isStale || from <= dayIn(store.timeZone, syncedAt);
  return { name: store.name, totals, gaps: gaps.filter(isMissed), staleSince: isStale ? syncedAt : null };
}

/**
 * What a client's stores took, beside what its ads cost and claim. A sum with days missing is not given, and the ratios
 * only where both sides are whole.
 */
export async function revenueBesideAds(
  deps: Deps,
  stores: SyncedSource[],
  { currency, period, figures, isWhole }: AdMonth,
) {
  const reports = await Promise.all(stores.map((store) => readStore(deps, store, period)));
  const notes = reports.flatMap(({ name, gaps, totals, staleSince }) => [
    ...gaps.map(({ from, to }) => `"${name}" has not been read for ${from} to ${to}.`),
    ...(staleSince ? [`"${name}" was last read at ${staleSince.toISOString().slice(0, 16)}Z.`] : []),
    ...totals
      .filter((total) => total.currency !== currency)
      .map(
        ({ net, currency }) =>
          `"${name}" took ${formatMoney(fromMajor(net), currency)} net, which is not converted or counted.`,
      ),
  ]);
  const own = reports.flatMap(({ totals }) => totals.filter((total) => total.currency === currency));
  const totalOf = (figure: 'gross' | 'net') => toMajor(sum(own.map((total) => fromMajor(total[figure]))));
  const claimedRevenue = figures && toMajor(figures.revenue);
  return {
    claimedRevenue,
    ...(own.length > 0 &&
      reports.every(({ gaps }) => gaps.length === 0) && {
        storeOrders: sumOf(own, ({ orders }) => orders),
        storeGross: totalOf('gross'),
        storeNet: totalOf('net'),
      }),
    ...(figures &&
      isWhole &&
      own.length > 0 &&
      notes.length === 0 && {
        blendedRoas: ratio(totalOf('net'), toMajor(figures.spend)),
        claimedPercentOfGross: ratio(toMajor(figures.revenue) * 100, totalOf('gross')),
      }),
    storeNote: notes.join(' ') || undefined,
  };
}
