import type { Period } from '../../domain/days.js';
import { toMajor } from '../../domain/money.js';
import { coverageOf, type SyncedSource } from '../../domain/sources/source.js';
import { sumStoreDays } from '../../store/sources/store-days.js';
import type { Deps } from '../deps.js';
import type { TrendPoint } from '../integrations/sources.js';

export async function trendOf({ db }: Deps, source: SyncedSource, period: Period): Promise<TrendPoint[]> {
  const { covered } = coverageOf(source, 'orders', period);
  const days = covered ? await sumStoreDays(db, source.connectionId, covered, { by: ['day'] }) : [];
  return days.map(({ day, currency, gross, refunded }) => ({
    day,
    currency,
    metric: 'net_revenue',
    value: toMajor(BigInt(gross) - BigInt(refunded)),
  }));
}
