import { sql } from 'kysely';
import type { Day } from '../../domain/days.js';
import type { MicrosText } from '../../domain/money.js';
import type { MetricLevel, ResultKind } from '../../domain/reporting/figures.js';
import type { Db } from '../database.js';
import type { Span } from './metrics.js';

export interface TrendDay {
  day: Day;
  spend: MicrosText;
  results: number;
}

/** The days on which one entity, or without `entityId` the whole level, has a row. */
export async function listTrend(
  db: Db,
  { accountId, from, to }: Span,
  { level, entityId, resultKind }: { level: MetricLevel; entityId?: string; resultKind: ResultKind },
): Promise<TrendDay[]> {
  const { rows } = await sql<TrendDay>`
    select day, sum(spend) as spend, sum(${sql.ref(resultKind)})::float8 as results from daily_metrics
    where account_id = ${accountId} and level = ${sql.lit(level)} and day between ${from} and ${to}
      ${entityId ? sql`and entity_id = ${entityId}` : sql``}
    group by day order by day`.execute(db);
  return rows;
}
