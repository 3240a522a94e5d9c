import { unique } from '../collections.js';
import { VOICES } from '../language.js';
import { RESULT_NOUNS, type ResultKind, rounded } from '../reporting/figures.js';
import type { Source } from './definition.js';
import { isNumeric, kindOf, labelOf } from './fields.js';
import type { Found, Row } from './reading.js';

const USUAL_FIELDS: Record<Source['type'], string[]> = {
  ad_metrics: ['spend', 'results', 'costPerResult'],
  findings: ['rule', 'severity'],
  pacing: ['pace', 'spend', 'projectedSpend', 'monthlyBudget', 'dailyToBudget'],
  signals: ['status', 'eventsLast24h', 'acceptancePercent'],
  store: ['netRevenue', 'orders', 'netRevenueChangePercent'],
  search_terms: ['spend', 'clicks', 'conversions'],
};
const OF_AN_ACCOUNT = ['revenue', 'roas', 'spendChangePercent'];

const conditionFields = ({ conditions }: Source): string[] =>
  conditions.flatMap(({ field, times }) => (times ? [field, times] : field));

export const shownFields = (source: Source): string[] =>
  unique([
    ...USUAL_FIELDS[source.type],
    ...(source.type === 'ad_metrics' && source.level === 'account' ? OF_AN_ACCOUNT : []),
    ...conditionFields(source).filter((field) => isNumeric(kindOf(source.type, field))),
  ]);

function describeFigure({ type }: Source, row: Row, field: string): string[] {
  const value = row.get(field);
  if (value === null) return [];
  if (typeof value === 'string') return [`${labelOf(field)} ${value.replaceAll('_', ' ')}`];
  const { en } = VOICES;
  const kind = kindOf(type, field);
  const label = field === 'results' ? RESULT_NOUNS[row.get('resultKind') as ResultKind] : labelOf(field);
  const sign = field.endsWith('ChangePercent') && value > 0 ? '+' : '';
  const shown =
    kind === 'money'
      ? en.money(value, row.currency ?? '')
      : kind === 'percent'
        ? en.percent(value / 100)
        : en.number(value);
  return [`${label} ${sign}${shown}`];
}

/** One line, for a message or an approver. */
export function describeRow(source: Source, row: Row): string {
  const { account, name, summary } = row;
  const place = account && account.name !== name ? `${account.name} · ` : '';
  const figures = () => shownFields(source).flatMap((field) => describeFigure(source, row, field));
  const campaign = kindOf(source.type, 'campaignName') && row.get('campaignName');
  const subject = (place ? `"${name}"` : name) + (campaign && campaign !== name ? ` in "${campaign}"` : '');
  return place + (summary ?? `${subject}: ${figures().join(', ')}`);
}

function presentRow(source: Source, row: Row) {
  const figures = shownFields(source).map((field) => {
    const value = row.get(field);
    return [field, typeof value === 'number' ? rounded(value) : value] as const;
  });
  return {
    name: row.name,
    accountId: row.account?.id,
    account: row.account?.name,
    entityType: row.target?.type,
    entityId: row.target?.id,
    currency: row.currency,
    summary: row.summary,
    ...Object.fromEntries(figures),
  };
}

export function presentFound({ source, rows, checked, unknown, gaps, notes }: Found, most: number) {
  const shown = rows.slice(0, most).map((row) => presentRow(source, row));
  return { id: source.id, type: source.type, checked, matched: rows.length, unknown, gaps, notes, rows: shown };
}
export type FoundView = ReturnType<typeof presentFound>;
