import { z } from 'zod';
import type { Stream } from '../record-source.js';
import type { AdminApi } from './api.js';
import { connectionOf, decimal, legacyId, mayRead, readList, withoutScope } from './lists.js';
import { QUERIES } from './queries.js';

const product = z.object({
  id: z.string(),
  title: z.string(),
  status: z.string(),
  productType: z.string(),
  vendor: z.string(),
  tracksInventory: z.boolean(),
  totalInventory: z.int(),
  priceRangeV2: z.object({
    minVariantPrice: z.object({ amount: decimal, currencyCode: z.string() }),
    maxVariantPrice: z.object({ amount: decimal }),
  }),
});

const LIST = { query: QUERIES.products, shape: z.object({ list: connectionOf(product) }) };

export const productsStream = (api: AdminApi): Stream => ({
  name: 'products',
  // Stock can move without the product counting as updated.
  rereadEveryMs: 0,

  async read(request) {
    if (!mayRead(request.profile, 'products')) return { ...withoutScope('products'), listedAll: ['products'] };
    const { nodes, ...page } = await readList(api, request, LIST);
    const products = nodes.map(({ priceRangeV2: { minVariantPrice, maxVariantPrice }, ...node }) => ({
      externalId: legacyId(node.id),
      title: node.title,
      status: node.status.toLowerCase(),
      type: node.productType || null,
      vendor: node.vendor || null,
      currency: minVariantPrice.currencyCode,
      minPrice: minVariantPrice.amount,
      maxPrice: maxVariantPrice.amount,
      inventory: node.tracksInventory ? node.totalInventory : null,
    }));
    return { ...page, records: { products }, listedAll: request.since ? [] : ['products'] };
  },
});
