import { indexBy, unique } from '../../domain/collections.js';
import { checkPeriod, type Period } from '../../domain/days.js';
import { gapsOf, type Series, valuesOf } from '../../domain/sources/daily.js';
import { type Breakdown, OTHERS } from '../../domain/sources/series.js';
import { periodFor, type SyncedSource } from '../../domain/sources/source.js';
import { listDimensions } from '../../store/sources/series.js';
import type { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';
import { describeSource, readCash, readMeasured, readSales } from './daily-series.js';
import { type Business, businessesOf, readProfit } from './profit.js';
import { isStore } from './revenue.js';

const MOST_DAYS = { whole: 366, brokenDown: 93 };

export interface DailyQuestion extends Partial<Period> {
  breakdown?: Breakdown;
  metrics?: string[];
  top: number;
}

function describeSeries({ name, provider }: SyncedSource, period: Period, series: Series) {
  const { metric, side, segment, unit, currency, total, dailyAverage } = series;
  const gaps = gapsOf(series, period);
  return {
    source: name,
    provider,
    side,
    metric,
    segment: segment || undefined,
    unit,
    currency,
    total,
    dailyAverage,
    from: period.from,
    values: valuesOf(series, period),
    gaps: gaps.length > 0 ? gaps : undefined,
  };
}

async function readSource(
  { db, clock }: Deps,
  source: SyncedSource,
  business: Business | undefined,
  question: DailyQuestion,
) {
  const { breakdown, metrics, top } = question;
  const period = checkPeriod(
    periodFor(source, question, clock.now()),
    breakdown ? MOST_DAYS.brokenDown : MOST_DAYS.whole,
  );
  const query = { dimension: breakdown ?? 'total', top, rankBy: metrics ?? [] } as const;
  const [dimensions, profit, ...others] = await Promise.all([
    listDimensions(db, source.connectionId, period),
    business && !breakdown ? readProfit(db, business, period) : undefined,
    readSales(db, source, period, query),
    readMeasured(db, source, period, query),
    ...(breakdown ? [] : [readCash(db, source, period)]),
  ]);
  const readings = profit ? [...others, profit] : others;
  const isAsked = ({ metric }: Series) => metrics?.includes(metric) ?? true;
  const used = readings.filter(({ series }) => series.some(isAsked));
  return {
    source: {
      ...describeSource(source, period, used),
      metrics: unique(readings.flatMap(({ series }) => series.map(({ metric }) => metric))),
      breakdowns: unique([...(isStore(source) ? ['product', 'country'] : []), ...dimensions]),
      netProfitLeavesOut: profit && used.includes(profit) ? profit.leavesOut : undefined,
    },
    series: used.flatMap(({ series, segments }) =>
      series.filter(isAsked).map((one) => ({
        rank: one.segment === OTHERS ? top : segments.indexOf(one.segment),
        describe: () => describeSeries(source, period, one),
      })),
    ),
  };
}

/** Every source's series, the largest segments of all sources first. Only those on a page need be described. */
export async function dailyMetrics(
  deps: Deps,
  workspaceId: string,
  sources: SyncedSource[],
  reach: Reach,
  question: DailyQuestion,
) {
  const businesses = await businessesOf(deps.db, workspaceId, sources.filter(isStore), reach);
  const ledBy = indexBy(businesses, ({ stores }) => stores[0]);
  const read = await Promise.all(sources.map((source) => readSource(deps, source, ledBy.get(source), question)));
  const measured = read.flatMap(({ source }) => source.metrics);
  return {
    sources: read.map(({ source }) => source),
    series: read.flatMap(({ series }) => series).sort((a, b) => a.rank - b.rank),
    metricsNotFound: question.metrics?.filter((metric) => !measured.includes(metric)) ?? [],
  };
}
