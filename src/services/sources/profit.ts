import { groupBy, indexBy, sumOf, unique } from '../../domain/collections.js';
import { type Day, dayIn, daysOf, isWithin, type Period } from '../../domain/days.js';
import { type Micros, sum, toMajor } from '../../domain/money.js';
import type { StoreFigures } from '../../domain/sources/commerce.js';
import { ratioOf, type Series, seriesOf } from '../../domain/sources/daily.js';
import { priced, WHOLE } from '../../domain/sources/series.js';
import { coverageOf, type SyncedSource } from '../../domain/sources/source.js';
import { abridged, plural } from '../../domain/text.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import type { Db } from '../../store/database.js';
import { listClients } from '../../store/reporting/clients.js';
import { sumSpendByDay } from '../../store/reporting/metrics.js';
import { sumStoreDays } from '../../store/sources/store-days.js';
import type { Reach } from '../access/accounts.js';
import { isOverdue } from '../reporting/account-report.js';

/** Stores of one currency, and the ad accounts that sell for them. */
export interface Business {
  stores: [SyncedSource, ...SyncedSource[]];
  currency: string;
  accounts: ConnectedAccount[];
}

const NEVER_KNOWN = ['shipping costs', 'payment fees', 'chargebacks', 'other marketing', 'overheads'];

/** A client's stores go with its accounts. Stores without a client go with the accounts that have none either. */
export async function businessesOf(
  db: Db,
  workspaceId: string,
  stores: SyncedSource[],
  reach: Reach,
): Promise<Business[]> {
  const clients = stores.length > 0 ? await listClients(db, workspaceId) : [];
  const clientOf = ({ id }: ConnectedAccount) => clients.find(({ accountIds }) => accountIds.includes(id))?.id ?? null;
  return [...groupBy(stores, ({ clientId, currency }) => `${clientId} ${currency}`).values()].flatMap(
    ([first, ...others]) =>
      first?.currency
        ? {
            stores: [first, ...others],
            currency: first.currency,
            accounts: reach.includingDisabled.filter((one) => clientOf(one) === first.clientId),
          }
        : [],
  );
}

const namesOf = (some: { name: string }[]) =>
  abridged(
    some.map(({ name }) => name),
    5,
  );
const holds = (period: Period | null, day: Day) => period !== null && isWithin(period, day);

/** Ad spend against the stores' own sales. A day counts only if every store and every account covers it. */
export async function readProfit(db: Db, { stores, currency, accounts: all }: Business, period: Period) {
  const accounts = all.filter((account) => account.enabled && account.currency === currency);
  const coverage = stores.map((store) => coverageOf(store, 'orders', period));
  const [spent, ...sold] = await Promise.all([
    sumSpendByDay(
      db,
      accounts.map(({ id }) => ({ accountId: id, ...period })),
    ),
    ...stores.map(({ connectionId }) => sumStoreDays(db, connectionId, period, { by: ['day'] })),
  ]);
  const spendOn = indexBy(spent, ({ day }) => day);
  const salesOn = groupBy(
    sold.flat().filter((row) => row.currency === currency),
    ({ day }) => day,
  );
  const sellingDays = daysOf(period).filter((day) => coverage.every(({ covered }) => holds(covered, day)));
  const readings = [
    ...stores.map(({ timeZone }, index) => ({ timeZone, syncedAt: coverage[index]?.syncedAt })),
    ...accounts,
  ].flatMap(({ timeZone, syncedAt }) => (syncedAt ? { syncedAt, day: dayIn(timeZone, syncedAt) } : []));
  // A morning's sales against the whole day's spend would show a loss that never was.
  const cutShort = readings.filter((one) => readings.some((other) => isOverdue(one.syncedAt, other.syncedAt)));
  const days = sellingDays.filter(
    (day) =>
      !cutShort.some((one) => one.day === day) &&
      accounts.every(({ coveredFrom: from, coveredTo: to }) => holds(from && to ? { from, to } : null, day)),
  );

  const spend = (day: Day) => BigInt(spendOn.get(day)?.spend ?? 0);
  const sales = (read: (figures: StoreFigures) => Micros) => (day: Day) => sum((salesOn.get(day) ?? []).map(read));
  const money = (metric: string, read: (day: Day) => Micros, on = days) =>
    seriesOf(priced(metric, 'analytics', currency), WHOLE, new Map(on.map((day) => [day, toMajor(read(day))])));
  const margin = sales(
    ({ gross, orderRefunds, tax, cost }) => BigInt(gross) - BigInt(orderRefunds) - BigInt(tax) - BigInt(cost),
  );
  const countOn = (day: Day, field: 'orders' | 'unitsWithoutCost') =>
    sumOf(salesOn.get(day) ?? [], (row) => row[field]);

  const adSpend = money('ad_spend', spend);
  const orders = { ...adSpend, days: new Map(days.map((day) => [day, countOn(day, 'orders')])) };
  const netSales = money(
    'net_sales',
    sales(({ gross, refunded }) => BigInt(gross) - BigInt(refunded)),
  );
  const ofAds = [
    adSpend,
    ratioOf({ metric: 'cpa', unit: 'money' }, adSpend, orders),
    ratioOf({ metric: 'roas', unit: 'ratio' }, netSales, adSpend),
  ];
  const series: Series[] = [
    money('net_profit', (day) => margin(day) - spend(day)),
    money(
      'cost_of_goods',
      sales(({ cost }) => BigInt(cost)),
      sellingDays,
    ),
    ...(accounts.length > 0 ? ofAds : []),
  ];

  const uncosted = sumOf(days, (day) => countOn(day, 'unitsWithoutCost'));
  const foreign = all.filter((account) => account.enabled && account.currency !== currency);
  const disabled = all.filter((account) => !account.enabled);
  const zones = unique([...stores, ...accounts].map(({ timeZone }) => timeZone));
  const leavesOut = [
    uncosted > 0 && `the cost of ${plural(uncosted, 'unit')} for which the store records none`,
    all.length === 0 && 'ad spend',
    foreign.length > 0 && `the ad spend of ${namesOf(foreign)}, which is in another currency`,
    disabled.length > 0 && `the ad spend of ${namesOf(disabled)}, which is disabled`,
    ...NEVER_KNOWN,
  ];
  const notes = [
    "net_profit is each day's orders, less their refunds, tax and cost of goods, less that day's ad spend.",
    accounts.length > 0
      ? `cpa is the spend of ${namesOf(accounts)} for each order, and roas is net_sales over it. Both count every order, whatever brought it.`
      : `There is no cpa or roas, since no ad account in ${currency} goes with this store. Put the store and its accounts in one client, with accounts_targets.`,
    stores.length > 1 && `These figures are of ${namesOf(stores)} together, since they share their ad accounts.`,
    zones.length > 1 && `Each store and account counts days in its own zone: ${zones.join(', ')}.`,
    days.length < sellingDays.length &&
      'A day is a gap unless every store and ad account has been read as far into it.',
    ...stores.flatMap(
      ({ name }, index) => (index > 0 && coverage[index]?.notes.map((note) => `"${name}": ${note}`)) || [],
    ),
  ];
  const isText = (item: string | false) => item !== false;
  return {
    series: series.filter((one) => one.days.size > 0),
    segments: [WHOLE],
    notes: notes.filter(isText),
    partialDays: readings.map(({ day }) => day).filter((day) => days.includes(day)),
    leavesOut: leavesOut.filter(isText),
  };
}
