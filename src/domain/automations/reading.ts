import type { EntityLevel } from '../campaigns/entity.js';
import { amountIn, isKnownCurrency } from '../changes/policy/amounts.js';
import { toMajor } from '../money.js';
import { plural } from '../text.js';
import { type Judged, judgeRow } from './conditions.js';
import type { Source, Step } from './definition.js';
import { labelOf } from './fields.js';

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
  isKnownCurrency(currency) ? toMajor(amountIn(currency, 'USD 1000')) / 1000 : 1;

/** A row may work its weight out, so each is asked once. */
const heaviestFirst = (rows: Row[]): Row[] =>
  rows
    .map((row) => ({ row, weight: row.weight }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ row }) => row);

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
    rows: heaviestFirst(matched),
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
