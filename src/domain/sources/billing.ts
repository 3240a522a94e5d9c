import type { Day } from '../days.js';
import type { Micros, MicrosText } from '../money.js';

/** Subscriptions in these states are expected to pay. Only they count towards MRR. */
export const PAYING = ['active', 'past_due'];

export type UnpricedReason = 'metered' | 'item_on_trial' | 'no_price';

export interface Subscription {
  externalId: string;
  customerId: string;
  /** The source's own, or `collection_paused` for one that would be paying but is not being charged. */
  status: string;
  currency: string;
  /** Such as `monthly`, `every 3 months`, or `mixed` when its items differ. */
  cadence: string;
  /** What it brings in a month while it is paying. */
  mrr: Micros;
  /** What that becomes as discounts run out, soonest first. */
  laterMrr: { from: Date; mrr: MicrosText }[];
  /** Why items are missing from the MRR, one reason an item. */
  unpriced: UnpricedReason[];
  isCancelling: boolean;
  startedOn: Day;
  endedOn: Day | null;
}

export interface Payment {
  externalId: string;
  kind: 'payment' | 'refund';
  customerId: string | null;
  day: Day;
  currency: string;
  /** What moved: zero for one that failed, is pending or was only authorised. */
  amount: Micros;
}
