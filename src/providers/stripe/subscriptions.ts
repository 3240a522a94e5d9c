import type Stripe from 'stripe';
import { PAYING, type Subscription } from '../../domain/sources/billing.js';
import { type Discount, type Item, recurringRevenue } from '../../domain/sources/mrr.js';
import { PlatformError } from '../platform-error.js';
import type { StreamRequest } from '../record-source.js';
import { readWhole } from '../source-replies.js';
import { unwrapped } from './client.js';
import { dayOf, exactOf, idOf, instantOf } from './units.js';

/** Stripe expands four levels at most, so tiers, an item's coupons and a coupon's products take requests of their own. */
export const EXPANDED = ['customer', 'discounts.source.coupon'];
const COUPON_DETAILS = ['applies_to', 'currency_options'];

const isExpanded = <T extends object>(given: string | T | null | undefined): given is T =>
  typeof given === 'object' && given !== null;

/** Prices the subscriptions of one page, asking for each price and coupon once. */
export class SubscriptionReader {
  private readonly prices = new Map<string, Stripe.Price>();
  private readonly coupons = new Map<string, Stripe.Coupon | null>();

  constructor(
    private readonly stripe: Stripe,
    private readonly request: StreamRequest,
  ) {}

  async read(subscription: Stripe.Subscription): Promise<Subscription> {
    const { id, status, currency, ended_at } = subscription;
    const { profile, startedAt } = this.request;
    const isPaying = PAYING.includes(status);
    const items: Item[] = [];
    for (const item of isPaying ? await this.itemsOf(subscription) : []) items.push(await this.item(item, currency));
    const discounts = isPaying ? await this.discounts(await this.discountsOf(subscription), currency) : [];
    return {
      externalId: id,
      customerId: idOf(subscription.customer ?? subscription.customer_account ?? id),
      status: isPaying && subscription.pause_collection ? 'collection_paused' : status,
      currency: currency.toUpperCase(),
      ...recurringRevenue(items, discounts, startedAt),
      isCancelling: subscription.cancel_at_period_end || subscription.cancel_at !== null,
      startedOn: dayOf(profile.timeZone, subscription.start_date),
      endedOn: ended_at ? dayOf(profile.timeZone, ended_at) : null,
    };
  }

  private async itemsOf({ id, items }: Stripe.Subscription): Promise<Stripe.SubscriptionItem[]> {
    if (!items.has_more && items.data.every(({ discounts }) => discounts.length === 0)) return items.data;
    return readWhole<Stripe.SubscriptionItem>('Stripe', async (found) => {
      const asked = {
        subscription: id,
        limit: 100,
        starting_after: found.at(-1)?.id,
        expand: ['data.discounts.source.coupon'],
      };
      const { data, has_more } = await this.stripe.subscriptionItems.list(asked);
      return { items: data, more: has_more };
    });
  }

  /** A customer's discount holds for those of their subscriptions that have none of their own. */
  private async discountsOf({ discounts, customer }: Stripe.Subscription): Promise<Stripe.Subscription['discounts']> {
    if (discounts.length > 0 || !isExpanded(customer) || customer.deleted || !customer.discount) return discounts;
    const whole = await this.stripe.customers.retrieve(customer.id, { expand: ['discount.source.coupon'] });
    return !whole.deleted && whole.discount ? [whole.discount] : [];
  }

  private async item(item: Stripe.SubscriptionItem, currency: string): Promise<Item> {
    const { recurring, product } = item.price;
    return {
      product: idOf(product),
      interval: (recurring?.interval ?? 'month') as Item['interval'],
      intervalCount: recurring?.interval_count ?? 1,
      quantity: item.quantity ?? 1,
      pricing: await this.pricing(item, currency),
      discounts: await this.discounts(item.discounts, currency),
    };
  }

  private async pricing(
    { price: embedded, current_trial }: Stripe.SubscriptionItem,
    currency: string,
  ): Promise<Item['pricing']> {
    if (embedded.recurring?.usage_type === 'metered') return 'metered';
    if (current_trial && instantOf(current_trial.end_date) > this.request.startedAt) return 'item_on_trial';
    const price = await this.price(embedded, currency);
    const amounts = price.currency === currency ? price : price.currency_options?.[currency];
    const exact = (decimal: Stripe.Decimal | null) => exactOf(decimal ?? 0, currency);
    const { transform_quantity: by } = price;
    const pack = by && { size: by.divide_by, round: by.round === 'up' ? ('up' as const) : ('down' as const) };
    if (amounts?.tiers?.length) {
      const tiers = amounts.tiers.map((tier) => ({
        upTo: tier.up_to,
        unit: exact(tier.unit_amount_decimal),
        flat: exact(tier.flat_amount_decimal),
      }));
      return { mode: price.tiers_mode === 'volume' ? 'volume' : 'graduated', tiers, pack };
    }
    if (!amounts?.unit_amount_decimal) return 'no_price';
    return { mode: 'volume', tiers: [{ upTo: null, unit: exact(amounts.unit_amount_decimal), flat: 0n }], pack };
  }

  private async price(embedded: Stripe.Price, currency: string): Promise<Stripe.Price> {
    const isTiered = embedded.billing_scheme === 'tiered';
    if (embedded.currency === currency && !isTiered) return embedded;
    const key = `${embedded.id} ${currency}`;
    const expand = embedded.currency === currency ? 'tiers' : `currency_options${isTiered ? `.${currency}.tiers` : ''}`;
    const price = this.prices.get(key) ?? (await this.stripe.prices.retrieve(embedded.id, { expand: [expand] }));
    this.prices.set(key, price);
    return price;
  }

  private async discounts(given: Stripe.Subscription['discounts'], currency: string): Promise<Discount[]> {
    const discounts: Discount[] = [];
    for (const { source, end } of given.filter(isExpanded)) {
      if (!isExpanded(source.coupon) || source.coupon.duration === 'once') continue;
      const { percent_off, applies_to, ...coupon } = await this.coupon(source.coupon);
      const amount = coupon.currency === currency ? coupon.amount_off : coupon.currency_options?.[currency]?.amount_off;
      discounts.push({
        off: percent_off === null ? { amount: exactOf(amount ?? 0, currency) } : { percent: percent_off },
        until: end ? instantOf(end) : null,
        products: applies_to?.products.length ? applies_to.products : null,
      });
    }
    return discounts;
  }

  /** A deleted coupon goes on applying but cannot be asked for, and its id can be given to another. */
  private async coupon(embedded: Stripe.Coupon): Promise<Stripe.Coupon> {
    if (!this.coupons.has(embedded.id)) {
      const found = await this.stripe.coupons.retrieve(embedded.id, { expand: COUPON_DETAILS }).catch((thrown) => {
        const error = unwrapped(thrown);
        return error instanceof PlatformError && error.kind === 'not_found' ? null : Promise.reject(error);
      });
      this.coupons.set(embedded.id, found);
    }
    const whole = this.coupons.get(embedded.id);
    return whole?.created === embedded.created ? whole : embedded;
  }
}
