import type Stripe from 'stripe';
import { unique } from '../../domain/collections.js';
import type { Payment } from '../../domain/sources/billing.js';
import { emailDomainOf } from '../../domain/sources/commerce.js';
import type { RecordKind, Records } from '../../domain/sources/records.js';
import { DAY, MINUTE, SECOND } from '../../domain/time.js';
import type { SourceTransport, Stream, StreamRequest } from '../record-source.js';
import { readWhole } from '../source-replies.js';
import { withStripe } from './client.js';
import { EXPANDED, SubscriptionReader } from './subscriptions.js';
import { dayOf, idOf, instantOf, microsOf } from './units.js';

/** Stripe keeps its events for 30 days. After a longer silence, everything is listed again. */
const EVENTS_KEPT_MS = 29 * DAY;
const OVERLAP_MS = 10 * MINUTE;
/** Each can cost a request of its own. */
const EVENTS_A_PAGE = 25;

type Paging = { limit: number; starting_after?: string; created?: { gte: number } };

interface Resource<T> {
  name: string;
  /** The kind of record that this stream alone fills. */
  fills?: RecordKind;
  events: Stripe.Event.Type[];
  list(stripe: Stripe, paging: Paging): Promise<{ data: T[]; has_more: boolean }>;
  /** What an event is about, as it is now. The copy in an event is older, and in the account's own version of the API. */
  retrieve(stripe: Stripe, id: string): Promise<T[]>;
  toRecords(found: T[], stripe: Stripe, request: StreamRequest): Promise<Records> | Records;
}

interface Subject {
  id: string;
  object: string;
  created?: number;
  customer?: string | null;
  subscription?: string | null;
}

/** Stripe's lists filter only by creation. A pass lists what is new, and then follows events to older things that changed. */
function streamOf<T extends { id: string }>(transport: SourceTransport, resource: Resource<T>): Stream {
  async function read(stripe: Stripe, request: StreamRequest) {
    const { since, startedAt, cursor } = request;
    const isWhole = !since || startedAt.getTime() - since.getTime() > EVENTS_KEPT_MS;
    const created = isWhole ? undefined : { gte: Math.floor((since.getTime() - OVERLAP_MS) / SECOND) };
    const [phase, after]: [string, string | null] = JSON.parse(cursor ?? '["list",null]');
    const paging = { created, starting_after: after ?? undefined };
    const onward = ({ data, has_more }: { data: { id: string }[]; has_more: boolean }) =>
      has_more ? JSON.stringify([phase, data.at(-1)?.id ?? after]) : null;

    if (phase === 'list') {
      const page = await resource.list(stripe, { ...paging, limit: 100 });
      const records = await resource.toRecords(page.data, stripe, request);
      const next = onward(page) ?? (isWhole ? null : '["events",null]');
      return { records, next, listedAll: isWhole && !next && resource.fills ? [resource.fills] : [] };
    }
    const page = await stripe.events.list({ ...paging, limit: EVENTS_A_PAGE, types: resource.events });
    const ids = page.data.flatMap(({ type, data }) => {
      const subject = data.object as Subject;
      if (subject.object === 'discount') return subject.subscription ?? subject.customer ?? [];
      const wasListed = type !== 'customer.deleted' && (subject.created ?? 0) >= (created?.gte ?? 0);
      return wasListed ? [] : subject.id;
    });
    const found: T[] = [];
    for (const id of unique(ids)) found.push(...(await resource.retrieve(stripe, id)));
    return { records: await resource.toRecords(found, stripe, request), next: onward(page) };
  }
  return {
    name: resource.name,
    read: (request) => withStripe(transport, request.access, (stripe) => read(stripe, request)),
  };
}

const customers: Resource<Stripe.Customer | Stripe.DeletedCustomer> = {
  name: 'customers',
  fills: 'customers',
  events: ['customer.created', 'customer.updated', 'customer.deleted'],
  list: (stripe, paging) => stripe.customers.list(paging),
  retrieve: async (stripe, id) => [await stripe.customers.retrieve(id)],
  toRecords: (found) => ({
    customers: found.map((one) =>
      one.deleted
        ? { externalId: one.id, deleted: true }
        : {
            externalId: one.id,
            name: one.name || null,
            emailDomain: emailDomainOf(one.email),
            country: one.address?.country || one.shipping?.address?.country || null,
            createdAt: instantOf(one.created),
            orderCount: null,
            spent: null,
            currency: null,
          },
    ),
  }),
};

const listSubscriptions = (stripe: Stripe, asked: Paging & { customer?: string }) =>
  stripe.subscriptions.list({ ...asked, status: 'all', expand: EXPANDED.map((path) => `data.${path}`) });

const subscriptions: Resource<Stripe.Subscription> = {
  name: 'subscriptions',
  fills: 'subscriptions',
  events: [
    ...(['created', 'updated', 'deleted', 'paused', 'resumed'] as const).map(
      (what) => `customer.subscription.${what}` as const,
    ),
    ...(['created', 'updated', 'deleted'] as const).map((what) => `customer.discount.${what}` as const),
  ],
  list: listSubscriptions,
  async retrieve(stripe, id) {
    if (id.startsWith('sub_')) return [await stripe.subscriptions.retrieve(id, { expand: EXPANDED })];
    return readWhole<Stripe.Subscription>('Stripe', async (found) => {
      const { data, has_more } = await listSubscriptions(stripe, {
        customer: id,
        limit: 100,
        starting_after: found.at(-1)?.id,
      });
      return { items: data, more: has_more };
    });
  },
  async toRecords(found, stripe, request) {
    const reader = new SubscriptionReader(stripe, request);
    const subscriptions = [];
    for (const one of found) subscriptions.push(await reader.read(one));
    return { subscriptions };
  },
};

const paymentOf = (
  kind: Payment['kind'],
  one: Stripe.Charge | Stripe.Refund,
  minor: number,
  { profile }: StreamRequest,
): Payment => ({
  externalId: one.id,
  kind,
  customerId: one.customer ? idOf(one.customer) : null,
  day: dayOf(profile.timeZone, one.created),
  currency: one.currency.toUpperCase(),
  amount: one.status === 'succeeded' ? microsOf(minor, one.currency) : 0n,
});

const payments: Resource<Stripe.Charge> = {
  name: 'payments',
  events: ['charge.succeeded', 'charge.failed', 'charge.captured', 'charge.updated'],
  list: (stripe, paging) => stripe.charges.list(paging),
  retrieve: async (stripe, id) => [await stripe.charges.retrieve(id)],
  toRecords: (found, _stripe, request) => ({
    payments: found.map((one) => paymentOf('payment', one, one.amount_captured ?? 0, request)),
  }),
};

/** The longest that a card can be held. */
const HOLD_MS = 31 * DAY;

/**
 * Before version 2025-03-31, letting go of what was authorised but never captured also made a refund. Nothing marks
 * those, but one that came after the hold had ended, or that the card's network took as a refund, is a real one.
 */
function isRelease({ amount, charge, created, destination_details }: Stripe.Refund): boolean {
  if (typeof charge !== 'object' || charge === null) return false;
  if (!charge.amount_captured) return true;
  const isReal = (created - charge.created) * SECOND > HOLD_MS || destination_details?.card?.type === 'refund';
  return !isReal && amount === charge.amount - charge.amount_captured;
}

const refunds: Resource<Stripe.Refund> = {
  name: 'refunds',
  events: ['refund.created', 'refund.updated', 'refund.failed'],
  list: (stripe, paging) => stripe.refunds.list({ ...paging, expand: ['data.charge'] }),
  retrieve: async (stripe, id) => [await stripe.refunds.retrieve(id, { expand: ['charge'] })],
  toRecords: (found, _stripe, request) => ({
    payments: found.map((one) => paymentOf('refund', one, isRelease(one) ? 0 : one.amount, request)),
  }),
};

export const streamsOf = (transport: SourceTransport): Stream[] => [
  streamOf(transport, subscriptions),
  streamOf(transport, payments),
  streamOf(transport, refunds),
  streamOf(transport, customers),
];
