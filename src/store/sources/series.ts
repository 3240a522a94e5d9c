import { sql } from 'kysely';
import { dayIn, type Period } from '../../domain/days.js';
import { BREAKDOWNS, type Dimension, type MetricDay } from '../../domain/sources/series.js';
import type { Db } from '../database.js';
import type { RecordTable } from './table.js';

/** Each row replaces the one of its day whole, so a segment that the source has withdrawn goes with it. */
export const metricDaysTable: RecordTable<MetricDay> = {
  name: 'source_metrics',
  async write(db, { connectionId, timeZone, startedAt }, days) {
    await sql`
      insert into source_metrics
      select ${connectionId}::uuid, given.*, day >= ${dayIn(timeZone, startedAt)} from json_to_recordset(${JSON.stringify(days)}::json)
        as given (dimension text, day date, metric text, side text, unit text, currency text, additive boolean, segments json, caveat text)
      on conflict (connection_id, dimension, day, metric) do update
      set side = excluded.side, unit = excluded.unit, currency = excluded.currency, additive = excluded.additive,
        segments = excluded.segments, caveat = excluded.caveat, partial = excluded.partial`.execute(db);
  },
};

export async function listMetricDays(db: Db, connectionId: string, dimension: Dimension, { from, to }: Period) {
  const { rows } = await sql<MetricDay & { partial: boolean }>`
    select dimension, day, metric, side, unit, currency, additive, segments, caveat, partial from source_metrics
    where connection_id = ${connectionId} and dimension = ${dimension} and day between ${from} and ${to}
    order by day, metric`.execute(db);
  return rows;
}

/** The breakdowns that have a day in the period. */
export async function listDimensions(db: Db, connectionId: string, { from, to }: Period): Promise<Dimension[]> {
  const { rows } = await sql<{ name: Dimension }>`
    select name from unnest(${BREAKDOWNS}::text[]) as name, lateral (
      select from source_metrics where connection_id = ${connectionId} and dimension = name and day between ${from} and ${to} limit 1) as found`.execute(
    db,
  );
  return rows.map(({ name }) => name);
}
