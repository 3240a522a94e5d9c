import type { EntityLevel } from '../campaigns/entity.js';
import { amountIn, isAmount } from '../changes/policy/amounts.js';
import { unique } from '../collections.js';
import { VOICES } from '../language.js';
import { toMajor } from '../money.js';
import { RESULT_NOUNS, type ResultKind } from '../reporting/figures.js';
import { rounded } from '../reporting/findings/rule.js';
import { plural } from '../text.js';
import { type Judged, judgeRow } from './conditions.js';
import type { Source, Step } from './definition.js';
import { isNumeric, kindOf, labelOf } from './fields.js';

/** One thing that a source has figures for: an ad, a finding, a client, a store. */
export interface Row extends Judged {
  /** The same from run to run. */
  key: string;
  name: string;
  account?: { id: string; name: string };
  /** What a change would be aimed at. */
  target?: { type: EntityLevel; id: string };
  /** Why it takes a person to change it. */
  held?: string;
  /** Said in place of its figures. */
  summary?: string;
  /** The heaviest come first, and so are the ones that a cap keeps. */
  weight: number;
  /** In a replay: what it went on to spend and bring, from that day on. */
  afterwards?(): { spend: number; results: number | null };
}

export interface Reading {
  rows: Row[];
  /** Data that is stale or missing, and so was not acted on. */
  gaps: string[];
  notes: string[];
}

/** What a source's conditions made of its rows. */
export interface Found extends Reading {
  source: Source;
  checked: number;
  /** How many could not be judged. */
  unknown: number;
}

/** Ranks amounts across currencies by their rough size. It is never shown, or compared with a condition. */
export const unitOf = (currency: string): number =>
  isAmount(`${currency} 1`) ? toMajor(amountIn(currency, 'USD 1000')) / 1000 : 1;

export function select(source: Source, { rows, gaps, notes }: Reading): Found {
  const matched: Row[] = [];
  const lacking = new Map<string, number>();
  const currencies = new Set<string>();
  let unknown = 0;
  for (const row of rows) {
    const outcome = judgeRow(row, source.conditions, source.match);
    if (outcome === true) matched.push(row);
    if (typeof outcome === 'boolean') continue;
    unknown++;
    if ('currency' in outcome) currencies.add(outcome.currency);
    else lacking.set(outcome.field, (lacking.get(outcome.field) ?? 0) + 1);
  }
  return {
    source,
    checked: rows.length,
    unknown,
    rows: matched.sort((a, b) => b.weight - a.weight),
    gaps: [
      ...gaps,
      ...[...currencies].map(
        (currency) =>
          `The conditions of "${source.id}" give no amount in ${currency}, so nothing in ${currency} was judged.`,
      ),
    ],
    notes: [
      ...notes,
      ...[...lacking].map(
        ([field, count]) => `${plural(count, 'row')} could not be judged, for lack of ${labelOf(field)}.`,
      ),
    ],
  };
}

export const foundFor = (step: Step, all: Found[]): Found[] => {
  const ids = step.type === 'propose' ? [step.source] : step.sources;
  return all.filter(({ source }) => ids?.includes(source.id) ?? true);
};

/** Why a step's gates keep it from running. A source that could not be read whole never gives the all-clear. */
export function closedGate({ onlyIf = [], unless = [] }: Step, all: Found[]): string | undefined {
  for (const { source, rows, gaps, checked, unknown } of all) {
    if (onlyIf.includes(source.id) && rows.length === 0) return `Skipped, because "${source.id}" found nothing.`;
    if (!unless.includes(source.id)) continue;
    if (rows.length > 0) return `Skipped, because "${source.id}" found ${plural(rows.length, 'row')}.`;
    const listsProblems = source.type === 'findings' || source.type === 'search_terms';
    if (gaps.length > 0 || unknown > 0 || (checked === 0 && !listsProblems))
      return `Skipped, because "${source.id}" could not be checked in full.`;
  }
  return undefined;
}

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
