import { type AdAccount, coverageOf } from '../../domain/access/account.js';
import { dayIn, daysBefore, gapsIn, type Period } from '../../domain/days.js';
import { toMajor } from '../../domain/money.js';
import { presentFigures, ratio } from '../../domain/reporting/figures.js';
import { HOUR, later } from '../../domain/time.js';
import type { ActionTotals, Totals } from '../../store/reporting/metrics.js';
import { platformOf } from '../access/account-client.js';
import type { Deps } from '../deps.js';

const DEFAULT_DAYS = 30;
export const STALE_AFTER_MS = 3 * HOUR;

/** The 30 whole days before the last sync, in the account's time zone. */
export const latestWindow = (account: AdAccount, now: Date): Period =>
  daysBefore(account.coveredTo ?? dayIn(account.timeZone, now), DEFAULT_DAYS);

export const isOverdue = (syncedAt: Date, now: Date): boolean => later(syncedAt, STALE_AFTER_MS) < now;

/** `waiting` is why a sync that is under way does not advance. Another would only wait behind it. */
export function freshnessNotes(
  { syncedAt, syncError }: Pick<AdAccount, 'syncedAt' | 'syncError'>,
  now: Date,
  waiting?: string | null,
): string[] {
  const isStale = syncedAt && isOverdue(syncedAt, now);
  return [
    !syncedAt && 'This account has not finished its first sync.',
    isStale && `The last sync is over 3 hours old.${waiting ? '' : ' integrations_sync queues another.'}`,
    (!syncedAt || isStale) && waiting && `A sync is waiting. ${waiting}`,
    syncError && `The last sync failed. ${syncError}`,
  ].filter((note) => typeof note === 'string');
}

export function figuresOf(totals: Totals, actionType: string | undefined) {
  const figures = presentFigures(totals);
  if (!actionType) return figures;
  return { ...figures, actionCount: totals.actionCount, costPerAction: ratio(figures.spend, totals.actionCount) };
}

interface AccountData {
  period: Period;
  totals: Totals | undefined;
  actions: ActionTotals[];
  actionType: string | undefined;
}

/** One account's totals, as the platform reports them, with what they do and do not cover. */
export function accountReport(deps: Deps, account: AdAccount, { period, totals, actions, actionType }: AccountData) {
  const { events, attribution } = platformOf(deps, account.platform).reporting;
  const covered = coverageOf(account);
  const gaps = gapsIn(period, covered);
  const find = (type: string) => actions.find((action) => action.actionType === type);

  const named = Object.entries(events).flatMap(([event, types]) => {
    const counted = types.map(find).find(Boolean);
    return counted ? { event, ...counted } : [];
  });
  const asked = actionType ? find(actionType) : undefined;
  if (asked && !named.some((one) => one.actionType === actionType)) named.push({ event: asked.actionType, ...asked });

  const notes = freshnessNotes(account, deps.clock.now());
  if (gaps.length > 0)
    notes.push('The days in gaps have not been synced. They are missing from the figures, not zero.');
  if (covered && period.from <= covered.to && covered.to <= period.to)
    notes.push(`${covered.to} was still in progress when it was read.`);
  if (covered && !totals && gaps.length === 0) notes.push('The platform reported no delivery in this period.');
  if (actionType && !asked && totals) {
    const known = actions
      .map((action) => action.actionType)
      .sort()
      .slice(0, 30);
    notes.push(`No action of the type "${actionType}" was reported. Reported types: ${known.join(', ') || 'none'}.`);
  }

  const { id, name, platform, currency, timeZone, syncedAt } = account;
  return {
    id,
    name,
    platform,
    currency,
    timeZone,
    ...period,
    syncedAt: syncedAt?.toISOString() ?? null,
    ...(totals && figuresOf(totals, actionType)),
    events: named.map(({ event, actionType, count, value }) => ({
      event,
      actionType,
      count,
      value: toMajor(value),
      costPer: ratio(toMajor(totals?.spend ?? 0n), count),
    })),
    attribution,
    gaps,
    notes,
  };
}
