import { groupBy } from '../../domain/collections.js';
import { dayIn, daysBefore, isWithin } from '../../domain/days.js';
import { isAlert, measurabilityOf, sumComparisons } from '../../domain/signals/reconciliation.js';
import { listReports } from '../../store/signals/measurements.js';
import type { Deps } from '../deps.js';
import { type SignalView, scopeOf } from './view.js';

const MOST_EVENT_NAMES = 40;
const NO_COUNTS = { gateway_verified: null, meta_reported: null, observed_gap: null, alignment_percent: null };

/** The stored comparison over the last `days` whole days of the account. */
export async function compareStored({ db }: Deps, { account, matching, now }: SignalView, days: number) {
  const period = daysBefore(dayIn(account.timeZone, now), days);
  const newest = matching ? await listReports(db, matching.destinationId, days) : [];
  const reports = newest.filter(({ day }) => isWithin(period, day)).toReversed();
  const rows = reports.flatMap(({ events }) => events);
  const byEvent = [...groupBy(rows, ({ eventName }) => eventName)]
    .map(([eventName, same]) => ({
      event_name: eventName,
      ...sumComparisons(same),
      alert_days: same.filter(isAlert).length,
    }))
    .toSorted((a, b) => b.gateway_verified - a.gateway_verified || a.event_name.localeCompare(b.event_name));
  const daily = reports.map(({ day, events }) => ({
    date: day,
    ...sumComparisons(events),
    alert: events.some(isAlert),
  }));
  return {
    period: { days, since: period.from, until: period.to, time_zone: account.timeZone },
    measurability: measurabilityOf(reports.length, newest[0], now),
    ...(reports.length > 0 ? sumComparisons(rows) : NO_COUNTS),
    alert_days: reports.length > 0 ? daily.filter(({ alert }) => alert).length : null,
    latest_report_date: newest[0]?.day ?? null,
    days_without_report: days - reports.length,
    by_event: byEvent.slice(0, MOST_EVENT_NAMES),
    event_names_left_out: Math.max(0, byEvent.length - MOST_EVENT_NAMES),
    daily,
  };
}

export type StoredComparison = Awaited<ReturnType<typeof compareStored>>;

export const signalPerformance = async (deps: Deps, view: SignalView, days = 7) => ({
  scope: scopeOf(view),
  ...(await compareStored(deps, view, days)),
  data_source: 'stored_reconciliation_reports' as const,
  marketing_api_called: false as const,
  generated_at: view.now.toISOString(),
});
