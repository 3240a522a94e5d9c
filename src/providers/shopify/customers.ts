import { z } from 'zod';
import { emailDomainOf } from '../../domain/sources/commerce.js';
import { DAY } from '../../domain/time.js';
import type { Stream } from '../record-source.js';
import type { AdminApi } from './api.js';
import { connectionOf, decimal, instant, legacyId, mayRead, readList, withoutScope } from './lists.js';
import { QUERIES } from './queries.js';

const customer = z.object({
  id: z.string(),
  createdAt: instant,
  numberOfOrders: z.coerce.number(),
  amountSpent: z.object({ amount: decimal, currencyCode: z.string() }),
  firstName: z.string().nullish(),
  lastName: z.string().nullish(),
  defaultEmailAddress: z.object({ emailAddress: z.string().transform(emailDomainOf) }).nullish(),
  defaultAddress: z.object({ countryCodeV2: z.string().nullable() }).nullish(),
});

const LIST = {
  query: QUERIES.customers,
  shape: z.object({ list: connectionOf(customer) }),
  ifRedacted: 'The app is not approved for protected customer data, so names, email domains or countries are missing.',
};

export const customersStream = (api: AdminApi): Stream => ({
  name: 'customers',
  // So that someone whom the store has erased is erased here too.
  rereadEveryMs: 7 * DAY,

  async read(request) {
    if (!mayRead(request.profile, 'customers')) return { ...withoutScope('customers'), listedAll: ['customers'] };
    const { nodes, ...page } = await readList(api, request, LIST);
    const customers = nodes.map((node) => ({
      externalId: legacyId(node.id),
      name: [node.firstName, node.lastName].filter(Boolean).join(' ') || null,
      emailDomain: node.defaultEmailAddress?.emailAddress ?? null,
      country: node.defaultAddress?.countryCodeV2 ?? null,
      createdAt: node.createdAt,
      orderCount: node.numberOfOrders,
      spent: node.amountSpent.amount,
      currency: node.amountSpent.currencyCode,
    }));
    return { ...page, records: { customers }, listedAll: request.since ? [] : ['customers'] };
  },
});
