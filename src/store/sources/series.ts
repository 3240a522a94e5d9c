import { sql } from 'kysely';
import type { Period } from '../../domain/days.js';
import type { Dimension, MetricDay } from '../../domain/sources/series.js';
import type { Db } from '../database.js';

/** Each row replaces the one of its day whole, so a segment that the source has withdrawn goes with it. */
export async function saveMetricDays(db: Db, connectionId: string, days: MetricDay[]): Promise<void> {
  await sql`
    insert into source_metrics
    select ${connectionId}::uuid, given.* from jsonb_to_recordset(${JSON.stringify(days)}::jsonb) as given (
      dimension text, day date, metric text, side text, unit text, currency text, additive boolean, segments jsonb, caveat text)
    on conflict (connection_id, dimension, day, metric) do update set side = excluded.side, unit = excluded.unit,
      currency = excluded.currency, additive = excluded.additive, segments = excluded.segments, caveat = excluded.caveat`.execute(
    db,
  );
}

export async function listMetricDays(db: Db, connectionId: string, dimension: Dimension, { from, to }: Period) {
  const { rows } = await sql<MetricDay>`
    select dimension, day, metric, side, unit, currency, additive, segments, caveat from source_metrics
    where connection_id = ${connectionId} and dimension = ${dimension} and day between ${from} and ${to}
    order by day`.execute(db);
  return rows;
}

/** Every series that has a day in the period. */
export async function listMeasured(db: Db, connectionId: string, { from, to }: Period) {
  const { rows } = await sql<{ metric: string; dimension: Dimension }>`
    select distinct metric, dimension from source_metrics
    where connection_id = ${connectionId} and day between ${from} and ${to}`.execute(db);
  return rows;
}
