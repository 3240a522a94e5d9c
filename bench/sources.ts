import { setTimeout as sleep } from 'node:timers/promises';
import { addDays } from '../src/domain/days.js';
import { ShopifySide } from '../test/sources/shopify-side.js';
import type { Json } from '../test/support/meta.js';
import { type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

const ORDERS = 100_000;
const DAYS = 365;

/** A store's orders through the whole path, from the sandbox's GraphQL to summed days, and then the tools over them and 50,000 customers. */
export async function* sourceRows({ agent, ready, residentMegabytes }: Product): AsyncGenerator<Row> {
  const shop = new ShopifySide(ready.sandbox.url);
  const status = async (): Promise<Json> =>
    (await agent.call('integrations_status')).connections.find(({ provider }: Json) => provider === 'shopify');
  const { connectionId } = await status();
  // Shopify's own bucket would set the pace, at a few hundred orders a second.
  await shop.set({ restoreRate: 1e9 });
  await shop.send('POST', 'growth', { orders: ORDERS, days: DAYS });

  const ordersReadAt = async () => (await status()).streams.find(({ stream }: Json) => stream === 'orders').syncedAt;
  const [megabytes, before] = [[await residentMegabytes()], await ordersReadAt()];
  const syncMs = await timed(async () => {
    await agent.call('integrations_sync', { provider: 'shopify', connectionId });
    do {
      await sleep(250);
      megabytes.push(await residentMegabytes());
    } while ((await ordersReadAt()) === before);
  });
  while ((await status()).syncing) await sleep(250);
  const to = new Date().toISOString().slice(0, 10);
  const year = { from: addDays(to, -DAYS), to };
  const [[found], { orders, net }] = [
    (await agent.call('store_revenue', year)).stores,
    await shop.revenue(year.from, year.to),
  ];
  if (found.orders !== orders || found.net !== net)
    throw new Error(`Expected ${orders} orders and ${net}: ${JSON.stringify(found)}`);
  const peakBy = (share: number) => Math.max(...megabytes.slice(0, Math.ceil(megabytes.length * share)));
  yield {
    name: `Sync of 100,000 orders (${megabytes[0]} MB before; peaks of ${[0.25, 0.5, 1].map(peakBy).join(', ')} MB by a quarter, half and the end)`,
    samples: [syncMs],
    goalMs: (ORDERS / 5000) * 1000,
  };

  const calls: [string, string, object][] = [
    ['store_revenue', 'a year', year],
    ['store_orders', 'the newest 50', { limit: 50 }],
    ['store_orders', 'the refunded ones of a year', { ...year, financialStatus: 'refunded', limit: 50 }],
    ['store_customers', 'the newest', {}],
    ['store_customers', 'a search', { search: '104242' }],
    ['store_products', 'a search', { search: 'wool' }],
    ['saas_performance', '30 days', {}],
    ['metrics_daily', 'everything, for 30 days', {}],
    ['metrics_daily', 'by product, for 90 days', { from: addDays(to, -90), to, breakdown: 'product' }],
  ];
  for (const [tool, what, input] of calls)
    yield {
      name: `\`${tool}\`, ${what}`,
      samples: await sample(40, () => timed(() => agent.call(tool, input))),
      goalMs: 100,
    };
}
