import type { Value } from '../../../domain/automations/conditions.js';
import type { SourceOf } from '../../../domain/automations/definition.js';
import type { SourceType } from '../../../domain/automations/fields.js';
import type { Reading } from '../../../domain/automations/reading.js';
import type { Deps } from '../../deps.js';
import type { Territory } from '../scope.js';

/** A source as it stood so many days ago. Only one that keeps history is asked for more than 0. */
export type History = (daysAgo: number) => Reading | Promise<Reading>;

/** `depth` is the most days ago that will be asked for. */
export type Reader<Type extends SourceType> = (
  deps: Deps,
  territory: Territory,
  source: SourceOf<Type>,
  depth: number,
) => Promise<History>;

export const valuesIn =
  (values: Record<string, Value | undefined>) =>
  (field: string): Value =>
    values[field] ?? null;

export const merged = (gaps: string[], readings: Reading[]): Reading => ({
  rows: ([] as Reading['rows']).concat(...readings.map(({ rows }) => rows)),
  gaps: [...gaps, ...readings.flatMap((one) => one.gaps)],
  notes: readings.flatMap(({ notes }) => notes),
});
