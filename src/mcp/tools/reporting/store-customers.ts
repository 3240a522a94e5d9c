import { z } from 'zod';
import { groupBy, sumOf } from '../../../domain/collections.js';
import { formatMoney, toMajor } from '../../../domain/money.js';
import { Refusal } from '../../../domain/refusal.js';
import { emailDomainOf } from '../../../domain/sources/commerce.js';
import { listCustomers, sumPaymentsOf } from '../../../store/sources/listings.js';
import { offset, text } from '../../inputs.js';
import { defineTool, READ } from '../../tool.js';
import { fitted, limit, listedSources, listing } from './store-shapes.js';

const { nextCursor: _, ...listed } = listing;
const keyOf = ({ connectionId, externalId }: { connectionId: string; externalId: string }) =>
  `${connectionId} ${externalId}`;

/** Amounts in several currencies have no sum. */
function totalsOf(paid: Awaited<ReturnType<typeof sumPaymentsOf>> = []) {
  const [first, second] = paid;
  return {
    orderCount: sumOf(paid, ({ payments }) => payments),
    spent: second ? null : toMajor(first?.spent ?? '0'),
    currency: second ? null : (first?.currency ?? null),
    spentByCurrency: second && paid.map(({ spent, currency }) => formatMoney(spent, currency)).join(' and '),
  };
}

export const storeCustomers = defineTool({
  name: 'store_customers',
  area: 'reporting',
  access: READ,
  narrows: true,
  // The history would keep an address that was searched for, and customers' names after their data is deleted.
  unrecorded: true,
  description:
    'List the customers of the stores and of Stripe, newest first: name, email domain, country, creation date, ' +
    "order count and lifetime spend. Stripe's are its imported payments, less refunds. Email addresses are not stored.",
  input: z.strictObject({
    connectionId: z.string().min(1).max(64).optional().describe('Only this source'),
    search: text(200).optional().describe('Part of a name or an email domain'),
    limit: limit(100, 25),
    offset,
  }),
  output: z.object({
    ...listed,
    customers: z.array(
      z.object({
        source: z.string(),
        provider: z.string(),
        id: z.string(),
        name: z.string().nullable(),
        emailDomain: z.string().nullable(),
        country: z.string().nullable(),
        createdAt: z.string(),
        orderCount: z.number().nullable(),
        spent: z.number().nullable(),
        currency: z.string().nullable(),
        spentByCurrency: z.string().optional(),
      }),
    ),
    nextOffset: z.number().nullable(),
  }),
  async run({ connectionId, search, ...slice }, call) {
    const { db } = call.deps;
    const { described, sourceOf } = await listedSources(call, 'customers');
    const sources = described.filter((source) => source.connectionId === (connectionId ?? source.connectionId));
    if (connectionId && sources.length === 0)
      throw new Refusal(
        'not_found',
        'connectionId: no source with customers has this id. integrations_status lists the connections.',
      );
    const domain = emailDomainOf(search);
    const ids = sources.map((source) => source.connectionId);
    const { rows, total } = await listCustomers(
      db,
      ids,
      domain ? { domain } : search ? { text: search } : undefined,
      slice,
    );
    const arePaymentsRead = (row: { connectionId: string }) => sourceOf(row).streams.every(({ syncedAt }) => syncedAt);
    const summed = rows.filter((row) => row.orderCount === null && arePaymentsRead(row));
    const paid = groupBy(summed.length > 0 ? await sumPaymentsOf(db, summed) : [], keyOf);
    const shown = rows.map((row) => ({
      source: sourceOf(row).name,
      provider: sourceOf(row).provider,
      id: row.externalId,
      name: row.name,
      emailDomain: row.emailDomain,
      country: row.country,
      createdAt: row.createdAt.toISOString(),
      ...(summed.includes(row)
        ? totalsOf(paid.get(keyOf(row)))
        : {
            orderCount: row.orderCount,
            spent: row.spent === null ? null : toMajor(row.spent),
            currency: row.currency,
          }),
    }));
    const { items, nextCursor } = fitted(shown, total, slice);
    const note =
      sources.length === 0
        ? 'No store or Stripe account is within reach. Connect one with integrations_connect.'
        : domain
          ? `Addresses are not stored, so these are all the customers at ${domain}.`
          : undefined;
    return { note, total, sources, customers: items, nextOffset: nextCursor ? Number(nextCursor) : null };
  },
});
