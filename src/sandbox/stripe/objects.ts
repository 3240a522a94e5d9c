import type Stripe from 'stripe';
import { present } from '../../domain/collections.js';
import type { AmountsRow, DiscountRow, Row, StripeRecords } from './shapes.js';

/** Some of the fields of one of the client's types, as JSON carries them. */
type Wire<T> = T extends Stripe.Decimal ? string : T extends object ? { [Key in keyof T]?: Wire<T[Key]> } : T;

/** The paths of `expand[]` that lie below an object. */
export type Expand = string[];

export const below = (expand: Expand, field: string): Expand =>
  expand.filter((path) => path.startsWith(`${field}.`)).map((path) => path.slice(field.length + 1));
const wants = (expand: Expand, field: string) => expand.includes(field) || below(expand, field).length > 0;

const LIVE = { livemode: true, metadata: {} };
/** A subscription carries only so many of its items. */
const EMBEDDED_ITEMS = 10;

const whole = (decimal: string | null) => (decimal && /^\d+$/.test(decimal) ? Number(decimal) : null);

const amountsOf = ({ unit_amount_decimal, tiers }: AmountsRow, expand: Expand) => ({
  unit_amount: whole(unit_amount_decimal),
  unit_amount_decimal,
  tiers: wants(expand, 'tiers')
    ? tiers?.map((tier) => ({
        ...tier,
        unit_amount: whole(tier.unit_amount_decimal),
        flat_amount: whole(tier.flat_amount_decimal),
      }))
    : undefined,
});

/** Stripe's objects, from the rows. A field that Stripe sends only on request is absent unless it is expanded. */
export class Objects {
  constructor(private readonly records: StripeRecords) {}

  prices(row: Row<'prices'>, expand: Expand): Wire<Stripe.Price> {
    const options = Object.entries({ [row.currency]: row, ...row.currency_options }).map(([currency, amounts]) => [
      currency,
      amountsOf(amounts, below(expand, `currency_options.${currency}`)),
    ]);
    return {
      ...row,
      ...LIVE,
      ...amountsOf(row, expand),
      object: 'price',
      type: 'recurring',
      billing_scheme: row.tiers_mode ? 'tiered' : 'per_unit',
      currency_options: wants(expand, 'currency_options') ? Object.fromEntries(options) : undefined,
    };
  }

  coupons({ deleted, applies_to, currency_options, ...row }: Row<'coupons'>, expand: Expand): Wire<Stripe.Coupon> {
    return {
      ...row,
      ...LIVE,
      object: 'coupon',
      valid: !deleted,
      applies_to: wants(expand, 'applies_to') ? applies_to : undefined,
      currency_options: wants(expand, 'currency_options') ? currency_options : undefined,
    };
  }

  discount({ coupon, end }: DiscountRow, owner: Wire<Stripe.Discount>, expand: Expand): Wire<Stripe.Discount> {
    const row = present(this.records.get('coupons', coupon), coupon);
    return {
      id: `di_${owner.subscription_item ?? owner.subscription ?? owner.customer}_${coupon}`,
      object: 'discount',
      subscription: null,
      subscription_item: null,
      ...owner,
      end,
      source: {
        type: 'coupon',
        coupon: wants(expand, 'source.coupon') ? this.coupons(row, below(expand, 'source.coupon')) : coupon,
      },
    };
  }

  customers(
    { deleted, country, discount, ...row }: Row<'customers'>,
    expand: Expand,
  ): Wire<Stripe.Customer | Stripe.DeletedCustomer> {
    if (deleted) return { id: row.id, object: 'customer', deleted };
    return {
      ...row,
      ...LIVE,
      object: 'customer',
      address: country ? { country } : null,
      shipping: null,
      discount: discount && this.discount(discount, { customer: row.id }, below(expand, 'discount')),
    };
  }

  items(row: Row<'subscriptions'>, expand: Expand): (Wire<Stripe.SubscriptionItem> & { id: string })[] {
    return row.items.map(({ price, quantity, discounts }, index) => {
      const id = `si_${row.id}_${index}`;
      const priced = present(this.records.get('prices', price), price);
      const owner = { customer: row.customer, subscription: row.id, subscription_item: id };
      return {
        id,
        object: 'subscription_item',
        subscription: row.id,
        current_trial: null,
        price: this.prices(priced, below(expand, 'price')),
        quantity: priced.recurring.usage_type === 'metered' ? undefined : quantity,
        discounts: this.discounts(discounts, owner, expand),
      };
    });
  }

  subscriptions(row: Row<'subscriptions'>, expand: Expand): Wire<Stripe.Subscription> {
    const items = this.items(row, below(expand, 'items.data'));
    const customer = present(this.records.get('customers', row.customer), row.customer);
    return {
      ...row,
      ...LIVE,
      object: 'subscription',
      start_date: row.created,
      customer: wants(expand, 'customer') ? this.customers(customer, below(expand, 'customer')) : row.customer,
      discounts: this.discounts(row.discounts, { customer: row.customer, subscription: row.id }, expand),
      items: {
        object: 'list',
        data: items.slice(0, EMBEDDED_ITEMS),
        has_more: items.length > EMBEDDED_ITEMS,
        url: `/v1/subscription_items?subscription=${row.id}`,
      },
    };
  }

  charges(row: Row<'charges'>): Wire<Stripe.Charge> {
    const paid = row.status === 'succeeded';
    // A bank debit that is still pending shows its whole amount as captured.
    const amount_captured = row.captured && row.status !== 'failed' ? (row.amount_captured ?? row.amount) : 0;
    return { ...row, ...LIVE, object: 'charge', paid, amount_captured };
  }

  refunds(row: Row<'refunds'>, expand: Expand): Wire<Stripe.Refund> {
    const charge = present(this.records.get('charges', row.charge), row.charge);
    const { currency, customer } = charge;
    return {
      ...row,
      object: 'refund',
      currency,
      customer,
      charge: wants(expand, 'charge') ? this.charges(charge) : row.charge,
    };
  }

  events(row: Row<'events'>) {
    return { ...row, object: 'event', livemode: true };
  }

  private discounts(rows: DiscountRow[], owner: Wire<Stripe.Discount>, expand: Expand) {
    const discounts = rows.map((row) => this.discount(row, owner, below(expand, 'discounts')));
    return wants(expand, 'discounts') ? discounts : discounts.map(({ id }) => present(id, 'id'));
  }
}
