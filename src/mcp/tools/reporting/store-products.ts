import { z } from 'zod';
import { toMajor } from '../../../domain/money.js';
import { listProducts } from '../../../store/sources/listings.js';
import { after, text } from '../../inputs.js';
import { defineTool, READ } from '../../tool.js';
import { fitted, limit, listedSources, listing, NO_STORE, statusOf, storedStatus } from './store-shapes.js';

const STATUSES = ['active', 'draft', 'archived', 'unlisted'];

export const storeProducts = defineTool({
  name: 'store_products',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    "List the stores' products by title: price range, inventory (null where it is not tracked), status, type and vendor. " +
    'For their sales use metrics_daily with breakdown product.',
  input: z.strictObject({
    search: text(200).optional().describe('Part of the title'),
    status: statusOf(STATUSES),
    limit: limit(100, 50),
    after: after.optional(),
  }),
  output: z.object({
    ...listing,
    products: z.array(
      z.object({
        source: z.string(),
        id: z.string(),
        title: z.string(),
        status: z.string(),
        currency: z.string(),
        minPrice: z.number(),
        maxPrice: z.number(),
        inventory: z.number().nullable(),
        type: z.string().nullable(),
        vendor: z.string().nullable(),
      }),
    ),
  }),
  async run({ limit, after, ...filter }, call) {
    const { ids, described, sourceOf } = await listedSources(call, 'products');
    const status = storedStatus('status', filter.status, STATUSES);
    const slice = { offset: Number(after ?? 0), limit };
    const { rows, total } = await listProducts(call.deps.db, ids, { ...filter, status }, slice);
    const shown = rows.map(({ connectionId, externalId, ...product }) => ({
      ...product,
      source: sourceOf({ connectionId }).name,
      id: externalId,
      minPrice: toMajor(product.minPrice),
      maxPrice: toMajor(product.maxPrice),
    }));
    const { items, nextCursor } = fitted(shown, total, slice);
    return { note: ids.length > 0 ? undefined : NO_STORE, total, sources: described, products: items, nextCursor };
  },
});
