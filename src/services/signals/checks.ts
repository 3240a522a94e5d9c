import { addDays, dayIn, laterDay } from '../../domain/days.js';
import { describeMatchQuality } from '../../domain/signals/match-quality.js';
import {
  compareDays,
  type HourlyCount,
  isAlert,
  type ReconciliationReport,
} from '../../domain/signals/reconciliation.js';
import { META_REACH_MS, type SignalCheck } from '../../domain/signals/signal.js';
import { HOUR, later, MINUTE } from '../../domain/time.js';
import { attempt, PlatformError } from '../../providers/platform-error.js';
import { findFirstAcceptedHour, listAcceptedCounts } from '../../store/signals/counts.js';
import { listSnapshots, saveReports, saveSnapshots } from '../../store/signals/measurements.js';
import { updateSignal } from '../../store/signals/signals.js';
import type { Deps } from '../deps.js';
import { type Destination, openDestination } from './destination.js';

const CHECKS = {
  reconciliation: { run: reconcile, errorField: 'reconciliationError' },
  'match-quality': { run: snapshotMatchQuality, errorField: 'matchQualityError' },
} as const;

/** Returns how long to wait before another try, or null if none is needed or none could help. */
export async function runSignalCheck(deps: Deps, signalId: string, check: SignalCheck): Promise<number | null> {
  const destination = await openDestination(deps, signalId);
  if (!destination) return null;
  const { run, errorField } = CHECKS[check];
  const outcome = await attempt(run(deps, destination));
  const error = outcome instanceof PlatformError ? outcome : undefined;
  await updateSignal(deps.db, signalId, { [errorField]: error?.message ?? null });
  if (!error) return null;
  deps.log.warn({ signalId, check }, `A check of the Signal failed. ${error.message}`);
  return error.permanent || error.kind === 'unauthorized' ? null : (error.details.retryAfterMs ?? 10 * MINUTE);
}

/** The first whole hour of which Meta still gives counts. */
export const countsReachBackTo = (now: Date): Date =>
  new Date(Math.ceil((now.getTime() - META_REACH_MS) / HOUR) * HOUR);

async function reconcile(deps: Deps, destination: Destination): Promise<void> {
  const now = deps.clock.now();
  const theirs = await destination.dataset.readCounts(countsReachBackTo(now), now);
  const reports = await storeReports(deps, destination, theirs, now);
  const alerts = reports.filter(({ events }) => events.some(isAlert)).map(({ day }) => day);
  if (alerts.length > 0)
    deps.log.warn({ signalId: destination.signal.id, days: alerts }, "Meta's counts differ from the Signal's.");
}

/** Every whole day that Meta's counts cover is compared again, since events can come late. Days before the first delivery are not ours. */
export async function storeReports(
  { db }: Deps,
  { signal, account }: Destination,
  theirs: HourlyCount[],
  now: Date,
): Promise<ReconciliationReport[]> {
  const { timeZone } = account;
  const since = countsReachBackTo(now);
  const firstHour = await findFirstAcceptedHour(db, signal.destinationId);
  if (!firstHour) return [];
  const [firstWhole, firstOurs] = [addDays(dayIn(timeZone, later(since, -1)), 1), dayIn(timeZone, firstHour)];
  const period = {
    from: laterDay(firstWhole, firstOurs),
    to: addDays(dayIn(timeZone, now), -1),
  };
  const ours = await listAcceptedCounts(db, signal.destinationId, since);
  const reports = compareDays(period, timeZone, ours, theirs).map((report) => ({ ...report, reconciledAt: now }));
  await saveReports(db, signal, reports);
  return reports;
}

async function snapshotMatchQuality(
  { db, clock, log }: Deps,
  { signal, account, dataset }: Destination,
): Promise<void> {
  const events = await dataset.readQuality();
  const measuredAt = clock.now();
  await saveSnapshots(db, signal, [{ day: dayIn(account.timeZone, measuredAt), events, measuredAt }]);
  const { alert_state: state, score } = describeMatchQuality(await listSnapshots(db, signal.destinationId));
  if (state === 'low' || state === 'falling')
    log.warn({ signalId: signal.id, score }, `The Signal's match quality is ${state}.`);
}
