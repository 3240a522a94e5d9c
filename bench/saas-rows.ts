import { sql } from 'kysely';
import { present } from '../src/domain/collections.js';
import { addDays, dayIn } from '../src/domain/days.js';
import { openDatabase } from '../src/store/database.js';
import { type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

const [SUBSCRIPTIONS, PAYMENTS, COUNTRIES] = [20_000, 100_000, 200];

/** Written straight into the tables, since only the answers are timed. */
async function enlarge({ databaseUrl }: Product, today: string): Promise<void> {
  const db = openDatabase(present(databaseUrl, 'database'), console.error);
  const idOf = (provider: string) => sql`(select id from connections where provider = ${provider})`;
  await sql`
    insert into source_subscriptions
    select ${idOf('stripe')}, 'sub_bench_' || n, 'cus_bench_' || md5((n / 2)::text), case when n % 10 = 0 then 'canceled' else 'active' end, 'USD',
      case when n % 4 = 0 then 'yearly' else 'monthly' end, 12000000, null, '{}', false, ${today}::date - n % 365, null, ${today}::date
    from generate_series(1, ${SUBSCRIPTIONS}::int) as n`.execute(db);
  await sql`
    insert into source_payments
    select ${idOf('stripe')}, 'ch_bench_' || n, 'payment', 'cus_bench_' || md5((n % 10000)::text), ${today}::date - n % 365, 'USD', 12000000, ${today}::date
    from generate_series(1, ${PAYMENTS}::int) as n`.execute(db);
  await sql`
    insert into source_payment_days
    select connection_id, day, currency, kind, count(*), sum(amount) from source_payments where amount > 0 group by 1, 2, 3, 4
    on conflict (connection_id, day, currency, kind) do update set count = excluded.count, amount = excluded.amount`.execute(
    db,
  );
  await sql`
    update source_metrics set segments = (select json_object_agg('C' || n, 1000 / n) from generate_series(1, ${COUNTRIES}::int) as n)
    where connection_id = ${idOf('ga4')} and dimension = 'country'`.execute(db);
  await db.destroy();
}

/** Needs the Sandbox's sources to have been synced. */
export async function* saasRows(product: Product): AsyncGenerator<Row> {
  const today = dayIn('America/Los_Angeles', new Date());
  await enlarge(product, today);
  const last = (days: number) => ({ from: addDays(today, -days), to: addDays(today, -1) });
  const billing = '20,000 subscriptions and 100,000 payments';
  const calls: [string, string, object][] = [
    ['saas_performance', `30 days, ${billing}`, {}],
    ['saas_performance', `365 days, ${billing}`, last(365)],
    ['metrics_daily', 'every metric, 365 days', last(365)],
    ['metrics_daily', `by ${COUNTRIES} countries, 90 days`, { ...last(90), breakdown: 'country' }],
  ];
  for (const [tool, what, input] of calls)
    yield {
      name: `\`${tool}\`, ${what}`,
      samples: await sample(50, () => timed(() => product.agent.call(tool, input))),
      goalMs: 100,
    };
}
