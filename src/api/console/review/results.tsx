import type { Evidence, PlanRow } from '../../../domain/changes/plan.js';
import { formatMoney, toMajor } from '../../../domain/money.js';
import { type Figures, RESULT_NOUNS, roundCount } from '../../../domain/reporting/figures.js';
import { plural } from '../../../domain/text.js';
import type { Observation } from '../../../store/changes/observations.js';
import type { TrendDay } from '../../../store/reporting/trends.js';
import { Bars, inWords, shortDay } from '../ui/index.js';
import type { RowTrend } from './read.js';

const resultKindOf = ({ evidence }: PlanRow) => evidence?.resultKind ?? 'purchases';

export const describeResults = (row: PlanRow, { spend, results }: Pick<Evidence, 'spend' | 'results'>): string =>
  `${formatMoney(spend, row.account.currency)} spent, ${roundCount(results)} ${RESULT_NOUNS[resultKindOf(row)]}`;

/** Each observation of a row, as a sentence. */
export function observedOf(row: PlanRow, observations: Observation[]): string[] {
  const say = (figures: Figures | null) =>
    figures ? describeResults(row, { spend: figures.spend, results: figures[resultKindOf(row)] }) : 'nothing reported';
  return observations.flatMap(({ days, rows }) =>
    rows
      .filter(({ rowId }) => rowId === row.id)
      .map(
        ({ before, after }) =>
          `${plural(days, 'day')} from the change: ${say(after.figures)}. Before it: ${say(before.figures)}.`,
      ),
  );
}

/** The evidence that the plan holds, and what was observed afterwards. */
export function Results({ row, observations }: { row: PlanRow; observations: Observation[] }) {
  const { evidence } = row;
  const lines = [
    ...(evidence
      ? [`Evidence, ${shortDay(evidence.from)} to ${shortDay(evidence.to)}: ${describeResults(row, evidence)}.`]
      : []),
    ...observedOf(row, observations),
  ];
  if (lines.length === 0) return null;
  return (
    <div class="soft">
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </div>
  );
}

/** The days of the evidence stand out, or once the row is applied, the days since. */
export function TrendCharts({ row, trend: { days, changedOn } }: { row: PlanRow; trend: RowTrend }) {
  if (days.length === 0) return null;
  const { evidence, account } = row;
  const isSince = days.some(({ day }) => changedOn && day >= changedOn);
  const isStrong = (day: string) =>
    isSince ? day >= (changedOn ?? '') : Boolean(evidence && day >= evidence.from && day <= evidence.to);
  const points = (read: (figures: TrendDay) => { value: number; text?: string }) =>
    days.map(({ day, figures }) => ({
      label: shortDay(day),
      strong: isStrong(day),
      ...(figures ? read(figures) : { value: null }),
    }));
  return (
    <div class="trend">
      <Bars
        title="Spend by day"
        points={points(({ spend }) => ({ value: toMajor(spend), text: formatMoney(spend, account.currency) }))}
      />
      {/* A platform can leave results off a parent's row, so a row of zeros would not be known to be true. */}
      {days.some(({ figures }) => figures?.results) && (
        <Bars
          title={`${inWords(RESULT_NOUNS[resultKindOf(row)])} by day`}
          points={points(({ results }) => ({ value: roundCount(results) }))}
        />
      )}
    </div>
  );
}
