import type { Json } from '../support/meta.js';

const cents = (amount: string) => Math.round(Number(amount) * 100);
const total = (amounts: number[]) => amounts.reduce((sum, amount) => sum + amount, 0);

export const localDay = (timeZone: string, instant: string | Date): string =>
  new Date(instant).toLocaleDateString('en-CA', { timeZone });

/** A simulated store, as its owner sees and changes it. */
export class ShopifySide {
  constructor(
    private readonly sandboxUrl: string,
    private readonly handle = 'sandbox',
  ) {}

  async send(method: string, path: string, body?: unknown): Promise<Json> {
    const reply = await fetch(`${this.sandboxUrl}/shopify/${this.handle}/_sandbox/${path}`, {
      method,
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }

  all = (collection: string): Promise<Json[]> => this.send('GET', collection);
  put = (collection: string, ...rows: object[]) => this.send('POST', collection, rows);
  set = (settings: object) => this.send('POST', 'settings', settings);

  /** What store_revenue must say, worked out in cents from the raw orders. */
  async revenue(from: string, to: string, currency?: string) {
    const [all, { timeZone }] = await Promise.all([this.all('orders'), this.send('GET', 'settings')]);
    const days = new Intl.DateTimeFormat('en-CA', { timeZone });
    const isWithin = ({ processedAt }: Json) =>
      days.format(new Date(processedAt)) >= from && days.format(new Date(processedAt)) <= to;
    const orders = all.filter((order) => order.currency === currency);
    const real = orders.filter(({ test, cancelledAt }) => !test && !cancelledAt);
    const placed = real.filter(isWithin);
    const paidBack = (refunds: Json[]) =>
      total(
        refunds
          .flatMap(({ transactions }) => transactions)
          .map(({ status, amount }) => (status === 'SUCCESS' ? cents(amount) : 0)),
      );
    const gross = total(placed.map((order) => cents(order.total)));
    const refunded = paidBack(real.flatMap(({ refunds }) => refunds).filter(isWithin));
    return {
      orders: placed.length,
      gross: gross / 100,
      refunded: refunded / 100,
      net: (gross - refunded) / 100,
      refundedOnTheseOrders: paidBack(placed.flatMap(({ refunds }) => refunds)) / 100,
      tax: total(placed.map(({ tax }) => cents(tax))) / 100,
      testOrders: orders.filter((order) => order.test && isWithin(order)).length,
      cancelledOrders: orders.filter((order) => !order.test && order.cancelledAt && isWithin(order)).length,
    };
  }
}
