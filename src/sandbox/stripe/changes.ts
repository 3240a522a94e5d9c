import { randomBytes } from 'node:crypto';
import type Stripe from 'stripe';
import { type Exchange, Rejection } from '../sources/simulator.js';
import { Objects } from './objects.js';
import { type Row, SHAPES } from './shapes.js';

type Collection = keyof typeof SHAPES;
type StripeExchange = Exchange<typeof SHAPES>;

export const missing = (what: string, id: string) => new Rejection(404, 'resource_missing', `No such ${what}: '${id}'`);

/** Each row that a row refers to. */
function referencesOf(row: object): [Collection, string][] {
  const collections: Record<string, Collection> = {
    customer: 'customers',
    price: 'prices',
    coupon: 'coupons',
    charge: 'charges',
  };
  return Object.entries(row).flatMap(([field, value]): [Collection, string][] => {
    if (typeof value === 'string' && collections[field]) return [[collections[field], value]];
    return typeof value === 'object' && value ? referencesOf(value) : [];
  });
}

function chargeEvent(row: Row<'charges'>, before?: Row<'charges'>): Stripe.Event.Type {
  if (before?.status !== row.status) return `charge.${row.status}`;
  return before.captured === row.captured ? 'charge.updated' : 'charge.captured';
}

/** Makes a tester's change, and records the events that Stripe would. */
export function change(exchange: StripeExchange, collection: Collection, id: string, input: object | null): void {
  const { records, now } = exchange;
  const objects = new Objects(records);
  const created = Math.floor(now.getTime() / 1000);
  const before = records.get(collection, id);
  const announce = (type: Stripe.Event.Type, object: unknown) =>
    records.put('events', { id: `evt_${randomBytes(12).toString('hex')}`, ...{ created, type, data: { object } } });

  if (!input && !before) throw missing(collection, id);
  if (!input && collection !== 'customers' && collection !== 'coupons')
    throw new Rejection(400, 'parameter_invalid', 'Stripe deletes only customers and coupons. Change its status.');
  const given = { id, created, ...before, ...(input ?? { deleted: true }) };
  if (collection !== 'events')
    for (const [name, other] of referencesOf(SHAPES[collection].parse(given)))
      if (!records.get(name, other)) throw missing(name, other);

  if (collection === 'customers') {
    const earlier = records.get(collection, id)?.discount;
    const row = records.put(collection, given);
    const discount = row.discount ?? earlier;
    if (discount && JSON.stringify(earlier) !== JSON.stringify(row.discount))
      announce(
        `customer.discount.${row.discount ? 'created' : 'deleted'}`,
        objects.discount(discount, { customer: id }, []),
      );
    announce(`customer.${row.deleted ? 'deleted' : before ? 'updated' : 'created'}`, objects.customers(row, []));
    // Deleting a customer cancels what they subscribe to.
    for (const one of row.deleted ? records.all('subscriptions') : [])
      if (one.customer === id && one.status !== 'canceled')
        change(exchange, 'subscriptions', one.id, { status: 'canceled', ended_at: created });
  } else if (collection === 'subscriptions') {
    const row = records.put(collection, given);
    const what = row.status === 'canceled' ? 'deleted' : before ? 'updated' : 'created';
    announce(`customer.subscription.${what}`, objects.subscriptions(row, []));
  } else if (collection === 'charges') {
    const earlier = records.get(collection, id);
    const row = records.put(collection, given);
    announce(chargeEvent(row, earlier), objects.charges(row));
  } else if (collection === 'refunds') {
    const row = records.put(collection, given);
    announce(
      `refund.${!before ? 'created' : row.status === 'failed' ? 'failed' : 'updated'}`,
      objects.refunds(row, []),
    );
  } else records.put(collection, given);
}
