import { groupBy, indexBy, sumOf, unique } from '../../../domain/collections.js';
import { toMajor } from '../../../domain/money.js';
import {
  addUp,
  type Figures,
  presentFigures,
  type ResultKind,
  ratio,
  resultKindOf,
  roundCount,
} from '../../../domain/reporting/figures.js';
import type { ReportRow } from '../../../providers/research.js';
import type { Reading } from './read.js';

const CHANGES = [
  'spend',
  'results',
  'costPerResult',
  'revenue',
  'roas',
  'cpa',
  'impressions',
  'clicks',
  'ctr',
  'cpc',
  'cpm',
  'reach',
  'frequency',
] as const;

/** The cost of impressions is quoted by the thousand. */
const resultUnits = (figures: Figures, kind: ResultKind) => figures[kind] / (kind === 'impressions' ? 1000 : 1);

/** Each rate as its two terms, so that a change is worked out before any rounding. */
function termsOf(
  row: ReportRow,
  kind: ResultKind | undefined,
): Record<(typeof CHANGES)[number], [number | null, number]> {
  const [spend, revenue] = [toMajor(row.spend), toMajor(row.revenue)];
  const { impressions, clicks } = row;
  return {
    spend: [spend, 1],
    results: [kind ? row[kind] : null, 1],
    costPerResult: [spend, kind ? resultUnits(row, kind) : 0],
    revenue: [revenue, 1],
    roas: [revenue, spend],
    cpa: [spend, row.conversions],
    impressions: [impressions, 1],
    clicks: [clicks, 1],
    ctr: [clicks * 100, impressions],
    cpc: [spend, clicks],
    cpm: [spend * 1000, impressions],
    reach: [row.reach, 1],
    frequency: [row.frequency, 1],
  };
}

function measures(row: ReportRow, kind: ResultKind | undefined) {
  const terms = termsOf(row, kind);
  const rounded = (key: keyof typeof terms) => {
    const [numerator, denominator] = terms[key];
    return numerator === null ? null : ratio(numerator, denominator);
  };
  return {
    ...presentFigures(row),
    results: rounded('results'),
    costPerResult: rounded('costPerResult'),
    ctr: rounded('ctr'),
    cpc: rounded('cpc'),
    cpm: rounded('cpm'),
    reach: row.reach ?? undefined,
    frequency: rounded('frequency') ?? undefined,
  };
}

/** A change from zero, or of a rate that one range lacks, has no percentage and is left out. */
function changesOf(now: ReportRow, before: ReportRow, kind: ResultKind | undefined): Record<string, number> {
  const [after, earlier] = [termsOf(now, kind), termsOf(before, kind)];
  const exact = ([numerator, denominator]: [number | null, number]) => (numerator ?? Number.NaN) / denominator;
  return Object.fromEntries(
    CHANGES.flatMap((key) => {
      const [to, from] = [exact(after[key]), exact(earlier[key])];
      const percent = (to / from - 1) * 100;
      return Number.isFinite(percent) && Number.isFinite(from) ? [[key, Number(percent.toFixed(1)) || 0]] : [];
    }),
  );
}

/** One thing in both ranges. Where it has no row it has no figures, and so no change. */
export function compare(
  now: ReportRow | undefined,
  before: ReportRow | undefined,
  kind: ResultKind | undefined,
  isComparison: boolean,
) {
  return {
    resultType: kind,
    ...(now && measures(now, kind)),
    ...(isComparison && now && !before && { onlyIn: 'period' as const }),
    ...(before && !now && { onlyIn: 'comparison' as const }),
    previous: before && measures(before, kind),
    changePercent: now && before && changesOf(now, before, kind),
  };
}

/** Purchases and clicks do not add up, so a total has results only when all its campaigns count the same thing. */
export function sharedKind(current: Reading, previous: Reading | undefined): ResultKind | undefined {
  const kinds = unique([...current.parts, ...(previous?.parts ?? [])].map((row) => resultKindOf(row.objective)));
  return kinds.length === 1 ? kinds[0] : undefined;
}

export function resultsByType(current: Reading, previous: Reading | undefined) {
  const byKind = (reading: Reading | undefined) => groupBy(reading?.parts ?? [], (row) => resultKindOf(row.objective));
  const [now, before] = [byKind(current), byKind(previous)];
  return unique([...now.keys(), ...before.keys()]).map((resultType) => {
    const summed = (rows: ReportRow[] | undefined) => {
      if (!rows) return undefined;
      const figures = addUp(rows);
      const spend = toMajor(figures.spend);
      return {
        spend,
        results: roundCount(figures[resultType]),
        costPerResult: ratio(spend, resultUnits(figures, resultType)),
      };
    };
    return { resultType, ...summed(now.get(resultType)), previous: summed(before.get(resultType)) };
  });
}

const keyOf = (row: ReportRow) => `${row.entityId}:${row.segment}`;

export interface Pair {
  subject: ReportRow;
  now: ReportRow | undefined;
  before: ReportRow | undefined;
}

/** The largest spenders first, each with its segments together: days in order, others by spend. */
export function pairRows(current: Reading, previous: Reading | undefined, isByDay: boolean): Pair[] {
  const [now, before] = [indexBy(current.rows, keyOf), indexBy(previous?.rows ?? [], keyOf)];
  const pairs = [...new Map([...before, ...now])].map(([key, subject]) => ({
    subject,
    now: now.get(key),
    before: before.get(key),
  }));
  const weigh = (group: Pair[]) =>
    sumOf(group, (pair) => Math.max(Number(pair.now?.spend ?? 0), Number(pair.before?.spend ?? 0)));
  const byKey = (a: Pair, b: Pair) => keyOf(a.subject).localeCompare(keyOf(b.subject));
  const inOrder = (a: Pair, b: Pair) => (isByDay ? 0 : weigh([b]) - weigh([a]));
  return [...groupBy(pairs.sort(byKey), ({ subject }) => subject.entityId).values()]
    .map((group) => ({ group, weight: weigh(group) }))
    .sort((a, b) => b.weight - a.weight)
    .flatMap(({ group }) => group.sort(inOrder));
}
