import { z } from 'zod';
import { Refusal } from '../../domain/refusal.js';
import type { Access } from '../platform.js';
import { PlatformError } from '../platform-error.js';
import type { SourceDefinition, SourceProfile } from '../record-source.js';
import { AdminApi } from './api.js';
import { customersStream } from './customers.js';
import { mayRead } from './lists.js';
import { ordersStream } from './orders.js';
import { productsStream } from './products.js';
import { QUERIES } from './queries.js';
import { parseSecret } from './secret.js';
import { sessionsStream } from './sessions.js';

const SCOPES = ['read_orders', 'read_all_orders', 'read_customers', 'read_products', 'read_reports'];

const shopAnswer = z.object({
  shop: z.object({ name: z.string(), myshopifyDomain: z.string(), ianaTimezone: z.string(), currencyCode: z.string() }),
  currentAppInstallation: z.object({ accessScopes: z.array(z.object({ handle: z.string() })) }),
});
const uninstalled = z.object({ appUninstall: z.object({ userErrors: z.array(z.unknown()) }).nullable() });

async function identify(api: AdminApi, access: Access): Promise<SourceProfile> {
  // Coverage is judged by the scopes, which an older token may not have.
  api.tokens.forget(access);
  const { shop, currentAppInstallation } = (await api.query(access, QUERIES.shop, {}, shopAnswer)).data;
  const profile = {
    externalId: shop.myshopifyDomain,
    name: shop.name,
    scopes: currentAppInstallation.accessScopes.map(({ handle }) => handle),
    expiresAt: null,
    timeZone: shop.ianaTimezone,
    currency: shop.currencyCode,
  };
  if (mayRead(profile, 'orders')) return profile;
  throw new Refusal(
    'missing_scope',
    'The app lacks the read_orders scope. Add it, approve the change in the store, and try again.',
  );
}

/**
 * Uninstalling is the only revocation that Shopify has, and it ends every use of the app. One with other scopes does
 * other work too. An older app's access token may do so as well, and can never be replaced.
 */
async function revoke(api: AdminApi, access: Access): Promise<void> {
  if (access.secret.accessToken) throw new PlatformError('refused', 'The app was not made for Countersign.');
  const { accessScopes } = (await api.query(access, QUERIES.shop, {}, shopAnswer)).data.currentAppInstallation;
  if (!accessScopes.every(({ handle }) => SCOPES.includes(handle)))
    throw new PlatformError('refused', 'The app does other work too.');
  const { appUninstall } = (await api.query(access, QUERIES.uninstall, {}, uninstalled)).data;
  if (appUninstall?.userErrors.length !== 0) throw new PlatformError('refused', 'Shopify did not uninstall the app.');
}

export const shopify: SourceDefinition = {
  provider: 'shopify',
  terms: {
    name: 'Shopify',
    command: 'shopify',
    fields: [
      { name: 'shop', label: 'Store, as its myshopify.com address', plain: true },
      { name: 'token', label: "Client secret, or an older app's access token" },
      { name: 'clientId', label: 'Client id, with a client secret', plain: true },
    ],
    provides: ['orders and refunds', 'customers', 'products', 'sessions'],
    consent:
      'Make an app for Countersign alone, because disconnecting uninstalls it. ' +
      `Give it ${SCOPES.join(', ')}. ` +
      "Members can then see the store's orders, and its customers' names. Email addresses are not kept.",
    ifRefused: 'that the app is installed on this store',
  },
  revocation: {
    automatic:
      'The app is uninstalled from the store, which ends every use of it, unless it has scopes that Countersign does not ask for, was connected by an access token, or serves another workspace.',
    done: 'The app was uninstalled from the store. Install it again before reconnecting.',
    byHand:
      "The app is still installed. If nothing else uses it, uninstall it in the store's admin, under Settings, Apps.",
  },
  sandbox: { path: '/shopify', secrets: ['sandbox', 'sandbox-eu'].map((shop) => ({ shop, accessToken: 'sandbox' })) },
  create(settings) {
    const api = new AdminApi(settings);
    return {
      parseSecret,
      identify: (access) => identify(api, access),
      revoke: (access) => revoke(api, access),
      revokesPasted: true,
      streams: [ordersStream(api), customersStream(api), productsStream(api), sessionsStream(api)],
    };
  },
};
