import type { Period } from '../../domain/days.js';
import type { SyncedSource } from '../../domain/sources/source.js';
import type { Deps } from '../deps.js';
import type { TrendPoint } from '../integrations/sources.js';
import { readCash, readMeasured, readSales, TOTALS } from './daily-series.js';

/** A source's trend is the first of these that it measures. */
const MAIN_FIGURES = ['net_sales', 'payments_collected', 'revenue', 'sessions', 'events', 'emails_received'];

export async function trendOf({ db }: Deps, source: SyncedSource, period: Period): Promise<TrendPoint[]> {
  const readings = await Promise.all(
    [readSales, readCash, readMeasured].map((read) => read(db, source, period, TOTALS)),
  );
  const all = readings.flatMap(({ series }) => series);
  const main = MAIN_FIGURES.find((name) => all.some(({ metric }) => metric === name));
  return all
    .filter(({ metric }) => metric === main)
    .flatMap(({ metric, currency, days }) => [...days].map(([day, value]) => ({ day, metric, currency, value })));
}
