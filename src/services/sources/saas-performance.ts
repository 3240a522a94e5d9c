import { sumOf, unique } from '../../domain/collections.js';
import { checkPeriod, dayIn, lengthOf, type Period } from '../../domain/days.js';
import { exponentOf, fromMajor, toMajor } from '../../domain/money.js';
import { gapsOf, type Series, valuesOf } from '../../domain/sources/daily.js';
import { WHOLE } from '../../domain/sources/series.js';
import { coverageOf, hasStream, periodFor, type SyncedSource } from '../../domain/sources/source.js';
import { countSubscriptions, countUnpriced, sumPaying } from '../../store/sources/billing.js';
import type { Deps } from '../deps.js';
import { describeSource, type Reading, readCash, readMeasured, TOTALS } from './daily-series.js';

const MOST_DAYS = 1100;
const MOST_DAILY_VALUES = 93;
const TOP_EVENTS = 15;

/** A twelfth of a year's price has no end of decimals. */
const shown = (micros: bigint | string, currency: string) =>
  Number(toMajor(micros).toFixed(Math.max(2, exponentOf(currency))));
const tagOf = ({ name, provider }: SyncedSource) => ({ source: name, provider });
const finder =
  ({ series }: Reading) =>
  (metric: string, holds: (one: Series) => boolean = () => true) =>
    series.find((one) => one.metric === metric && holds(one));

async function readSubscriptions({ db }: Deps, source: SyncedSource, period: Period) {
  const { syncedAt } = coverageOf(source, 'subscriptions', period);
  if (!syncedAt) return {};
  const [paying, counts, unpriced] = await Promise.all([
    sumPaying(db, source.connectionId, syncedAt),
    countSubscriptions(db, source.connectionId, period),
    countUnpriced(db, source.connectionId),
  ]);
  const currencies = unique([...(source.currency ? [source.currency] : []), ...counts.map(({ currency }) => currency)]);
  const subscriptions = currencies.map((currency) => {
    const totals = paying.find((row) => row.currency === currency && row.cadence === null);
    const own = counts.filter((row) => row.currency === currency);
    // One whose first payment never came did not start.
    const begun = own.filter(({ status }) => !status.startsWith('incomplete'));
    const byStatus = Object.fromEntries(own.map(({ status, count }) => [status, count]));
    return {
      ...tagOf(source),
      currency,
      asOf: dayIn(source.timeZone, syncedAt),
      activeSubscriptions: totals?.subscriptions ?? 0,
      customers: totals?.customers ?? 0,
      trials: byStatus.trialing ?? 0,
      mrr: shown(totals?.mrr ?? '0', currency),
      arr: shown(BigInt(totals?.mrr ?? 0) * 12n, currency),
      pastDueMrr: shown(totals?.pastDueMrr ?? '0', currency),
      cancellingMrr: shown(totals?.cancellingMrr ?? '0', currency),
      startedInPeriod: sumOf(begun, ({ started }) => started),
      endedInPeriod: sumOf(begun, ({ ended }) => ended),
      byStatus,
    };
  });
  return {
    subscriptions,
    cadences: paying.flatMap(({ currency, cadence, subscriptions, customers, mrr }) =>
      cadence ? { ...tagOf(source), currency, cadence, subscriptions, customers, mrr: shown(mrr, currency) } : [],
    ),
    unpricedItems: unpriced.map((row) => ({ ...tagOf(source), ...row })),
  };
}

async function readBilling(deps: Deps, source: SyncedSource, period: Period) {
  const [state, cash] = await Promise.all([readSubscriptions(deps, source, period), readCash(deps.db, source, period)]);
  const payments = unique(cash.series.flatMap(({ currency }) => currency ?? [])).map((currency) => {
    const find = (metric: string) => finder(cash)(metric, (one) => one.currency === currency);
    const [collected, refunded] = [find('payments_collected'), find('payments_refunded')];
    const [taken, returned] = [collected?.total ?? null, refunded?.total ?? null];
    const isComparable = taken !== null && returned !== null && collected?.days.size === refunded?.days.size;
    const days = new Map([...(collected?.days ?? [])].filter(([day]) => refunded?.days.has(day)));
    return {
      ...tagOf(source),
      currency,
      collected: taken,
      paymentCount: find('payment_count')?.total ?? null,
      refunded: returned,
      refundCount: find('refund_count')?.total ?? null,
      net: isComparable ? toMajor(fromMajor(taken) - fromMajor(returned)) : null,
      gaps: gapsOf({ days }, period),
    };
  });
  const notes = [
    'Subscriptions are as of the last sync, whatever the period. MRR counts active and past-due ones after recurring discounts, without trials, paused collection or unpriced items.',
    'Payments include one-off charges and tax, and are before fees and disputes. A refund counts on its own day.',
  ];
  return { ...state, payments, source: describeSource(source, period, [cash, { notes, partialDays: [] }]) };
}

/** A source that gives only daily totals. Without `to`, its balances are the latest that it has. */
async function readCharts({ db, clock }: Deps, source: SyncedSource, period: Period, asked: Partial<Period>) {
  const reading = await readMeasured(db, source, period, TOTALS);
  const untilToday = { from: period.from, to: dayIn(source.timeZone, clock.now()) };
  const find = finder(asked.to ? reading : await readMeasured(db, source, untilToday, TOTALS));
  const [mrr, revenue] = [find('mrr'), finder(reading)('revenue')];
  const [asOf, value] = [...(mrr?.days ?? [])].at(-1) ?? [];
  const subscriptions = asOf &&
    value !== undefined && {
      ...tagOf(source),
      currency: mrr?.currency ?? '',
      asOf,
      activeSubscriptions: find('active_subscriptions')?.days.get(asOf) ?? null,
      trials: find('active_trials')?.days.get(asOf) ?? null,
      mrr: value,
      arr: toMajor(fromMajor(value) * 12n),
    };
  const notes = [
    'Its revenue is after refunds and before store fees and tax, converted by the source. It has no customers or cadences here, and can include purchases that Stripe reports too.',
  ];
  const currency = revenue?.currency ?? source.currency ?? '';
  return {
    subscriptions: subscriptions ? [subscriptions] : [],
    payments: [
      {
        ...tagOf(source),
        currency,
        revenue: revenue?.total ?? null,
        gaps: gapsOf(revenue ?? { days: new Map() }, period),
      },
    ],
    source: describeSource(source, period, [reading, { notes, partialDays: [] }]),
  };
}

async function readEvents({ db }: Deps, source: SyncedSource, period: Period) {
  const readings = await Promise.all([
    readMeasured(db, source, period, TOTALS),
    readMeasured(db, source, period, { dimension: 'event', top: TOP_EVENTS, rankBy: [] }),
  ]);
  const productEvents = readings.flatMap((reading) =>
    reading.series
      .filter(({ metric }) => metric === 'events')
      .map((series) => ({
        ...tagOf(source),
        event: series.segment === WHOLE ? '(all events)' : series.segment,
        total: series.total,
        averageDailyUsers:
          finder(reading)('active_users', ({ segment }) => segment === series.segment)?.dailyAverage ?? null,
        from: period.from,
        daily: lengthOf(period) <= MOST_DAILY_VALUES ? valuesOf(series, period) : undefined,
        gaps: gapsOf(series, period),
      })),
  );
  const notes = [
    ...(productEvents.length === 0 ? ['No day of this period was read.'] : []),
    ...((readings[1]?.segments.length ?? 0) > TOP_EVENTS
      ? ['metrics_daily, with breakdown event, lists more events.']
      : []),
  ];
  const partialDays = readings.flatMap((reading) => reading.partialDays);
  return { productEvents, source: describeSource(source, period, [{ notes, partialDays }]) };
}

/** A report for each source that has subscriptions or product events. */
export function saasReports(deps: Deps, sources: SyncedSource[], asked: Partial<Period>) {
  const readers = { subscriptions: readBilling, charts: readCharts, events: readEvents };
  return Promise.all(
    sources.flatMap((source) =>
      Object.entries(readers)
        .filter(([stream]) => hasStream(source, stream))
        .map(async ([, read]) =>
          read(deps, source, checkPeriod(periodFor(source, asked, deps.clock.now()), MOST_DAYS), asked),
        ),
    ),
  );
}
