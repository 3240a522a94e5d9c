import { expect } from 'vitest';
import { addDays } from '../../src/domain/days.js';
import type { App } from '../support/app.js';
import { describeSources, sandboxUrlOf } from './rig.js';
import { localDay, ShopifySide } from './shopify-side.js';

const shopOf = (app: App) => new ShopifySide(sandboxUrlOf(app));
let isFirstCheck = true;

describeSources([
  {
    provider: 'shopify',
    form: { shop: 'sandbox.myshopify.com', token: 'sandbox', clientId: 'sandbox' },
    killAfter: 9,
    shorten: (app) => shopOf(app).set({ mostPerPage: 120, emptyPages: 2 }),

    async change(app, round) {
      const shop = shopOf(app);
      const now = app.clock.now().toISOString();
      const open = (await shop.all('orders')).filter(
        ({ test, cancelledAt, refunds }) => !test && !cancelledAt && refunds.length === 0,
      );
      const [refunded, cancelled, edited] = open.slice(round * 10);
      await shop.put(
        'orders',
        { id: refunded.id, refunds: [{ processedAt: now, transactions: [{ amount: '11.11' }] }] },
        { id: cancelled.id, cancelledAt: now },
        { id: edited.id, total: '999.99' },
        { id: `90000${round}`, processedAt: now, total: '45.67', lines: [{ title: 'Wool socks', price: '45.67' }] },
      );
      await shop.put('customers', { id: `90000${round}`, createdAt: now, email: 'new@example.com' });
      await shop.send('DELETE', `products/${round}`);
    },

    async check(app) {
      const shop = shopOf(app);
      const today = localDay('America/Los_Angeles', app.clock.now());
      for (const days of [0, 7, 120]) {
        const from = addDays(today, -days);
        expect((await app.agent.call('store_revenue', { from, to: today })).stores).toMatchObject([
          { gaps: [], ...(await shop.revenue(from, today)) },
        ]);
      }
      for (const kind of ['orders', 'customers', 'products'])
        expect((await app.agent.call(`store_${kind}`)).total).toBe((await shop.all(kind)).length);
      // The sync went on from where it was killed: at most the two pages in hand were read twice.
      if (isFirstCheck)
        expect((await shop.send('GET', 'settings')).ordersServed).toBeLessThanOrEqual(
          (await shop.all('orders')).length + 240,
        );
      isFirstCheck = false;
    },
  },
]);
