import { type Reading, type Row, unitOf } from '../../../domain/automations/reading.js';
import { addDays, dayIn, daysBefore } from '../../../domain/days.js';
import type { SyncedSource } from '../../../domain/sources/source.js';
import type { Deps } from '../../deps.js';
import { isOverdue } from '../../reporting/account-report.js';
import { readableSources } from '../../sources/readable.js';
import { isStore, storeRevenue } from '../../sources/revenue.js';
import { endsADayEarly } from '../freshness.js';
import { merged, type Reader, valuesIn } from './reader.js';

async function readStore(deps: Deps, store: SyncedSource, days: number, daysAgo: number): Promise<Reading> {
  const leftOut = (why: string) => ({ rows: [], gaps: [`"${store.name}" was left out. ${why}`], notes: [] });
  const syncedAt = store.streams.find(({ stream }) => stream === 'orders')?.syncedAt;
  if (!syncedAt) return leftOut('Its orders have not been read yet.');
  if (isOverdue(syncedAt, deps.clock.now())) return leftOut('Its last sync is over 3 hours old.');
  const syncedOn = dayIn(store.timeZone, syncedAt);
  const period = daysBefore(addDays(syncedOn, -daysAgo), days);
  const [now, before] = await Promise.all([
    storeRevenue(deps, store, period),
    storeRevenue(deps, store, daysBefore(period.from, days)),
  ]);
  const [gap] = now.gaps;
  if (gap) return leftOut(`Its orders from ${gap.from} to ${gap.to} are not synced.`);
  const rows = now.totals.map(({ currency, orders, gross, refunded, net, averageOrderValue }): Row => {
    const earlier =
      before.gaps.length === 0 ? before.totals.find((total) => total.currency === currency)?.net : undefined;
    return {
      key: `${store.connectionId}:${currency}`,
      name: store.name,
      currency,
      weight: net / unitOf(currency),
      get: valuesIn({
        name: store.name,
        orders,
        grossRevenue: gross,
        refunded,
        netRevenue: net,
        averageOrder: averageOrderValue,
        netRevenueChangePercent: earlier && earlier > 0 ? (100 * (net - earlier)) / earlier : null,
      }),
    };
  });
  const isBehind = syncedOn < dayIn(store.timeZone, deps.clock.now());
  return { rows, gaps: [], notes: isBehind ? [endsADayEarly(store.name)] : [] };
}

export const readStores: Reader<'store'> = async (deps, { workspaceId, membership }, { days }) => {
  const stores = (await readableSources(deps, workspaceId, membership)).filter(isStore);
  const gaps =
    stores.length === 0
      ? ['There is no store to read. With accountIds, a store must be tied to the client of those accounts.']
      : [];
  return async (daysAgo) =>
    merged(gaps, await Promise.all(stores.map((store) => readStore(deps, store, days, daysAgo))));
};
