import { z } from 'zod';
import type { Service, ServiceReply, ServiceRequest } from '../service.js';
import type { SimulatorOptions } from '../sources/simulator.js';
import { DEMO_STORES } from './seed.js';
import { SHAPES, storeSettings } from './shapes.js';
import { Store, TOKEN_SECONDS } from './store.js';

const ok = (body: unknown): ServiceReply => ({ status: 200, body });
const problem = (code: string, message: string) => ({ errors: [{ message, extensions: { code } }] });
const NOT_FOUND = { status: 404, body: { errors: 'Not Found' } };
const UNAUTHORIZED = {
  status: 401,
  body: { errors: '[API] Invalid API key or access token (unrecognized login or wrong password)' },
};

const graphqlRequest = z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()).nullish() });
const growth = z.strictObject({ orders: z.int().min(1).max(500_000), days: z.int().min(1).max(3650) });

const jsonOf = ({ body }: ServiceRequest): unknown => JSON.parse(body.toString());

function grantToken(store: Store, request: ServiceRequest): ServiceReply {
  const isJson = request.headers.get('content-type')?.includes('json');
  const form = z
    .record(z.string(), z.string())
    .parse(isJson ? jsonOf(request) : Object.fromEntries(new URLSearchParams(request.body.toString())));
  const refuse = (error: string) => ({ status: 400, body: { error } });
  if (form.grant_type !== 'client_credentials') return refuse('unsupported_grant_type');
  if (form.client_id !== 'sandbox' || form.client_secret !== 'sandbox') return refuse('invalid_client');
  if (!store.settings.installed) return refuse('app_not_installed');
  return ok({ access_token: store.issueToken(), scope: store.settings.scopes.join(), expires_in: TOKEN_SECONDS });
}

/** The tester's side. */
function control(store: Store, request: ServiceRequest, [what = '', id]: string[]): ServiceReply {
  const { method } = request;
  if (what === 'settings') {
    if (method === 'POST') Object.assign(store.settings, storeSettings.partial().parse(jsonOf(request)));
    return ok({ ...store.settings, ordersServed: store.ordersServed });
  }
  if (what === 'tokens' && method === 'DELETE') return ok(store.tokens.clear() ?? {});
  if (what === 'growth' && method === 'POST') {
    const { orders, days } = growth.parse(jsonOf(request));
    return ok(store.grow(orders, days) ?? {});
  }
  if (!Object.hasOwn(SHAPES, what)) return NOT_FOUND;
  const name = what as keyof typeof SHAPES;
  if (method === 'GET') return ok(store.records.all(name));
  if (method === 'DELETE' && id) store.change(name, decodeURIComponent(id), null);
  else
    for (const input of z.array(z.looseObject({ id: z.string() })).parse(jsonOf(request)))
      store.change(name, input.id, input);
  return ok({});
}

/** The Admin GraphQL API. Shopify tells stores apart by host, and here a path begins with the store's handle, or means the first. */
export function createShopifyService({ clock, journal }: SimulatorOptions): Service {
  const stores = new Map<string, Store>();

  async function route(request: ServiceRequest): Promise<ServiceReply> {
    const [, handle = 'sandbox', path = ''] = /^(?:(?!admin\/)([a-z][\w-]*)\/)?(.*)$/.exec(request.path) ?? [];
    const demo = Object.hasOwn(DEMO_STORES, handle) && DEMO_STORES[handle];
    if (!demo) return NOT_FOUND;
    const store = stores.get(handle) ?? new Store(handle, demo, clock, journal.beside(`shopify-${handle}.jsonl`));
    stores.set(handle, store);
    store.records.catchUp();
    if (path.startsWith('_sandbox/')) return control(store, request, path.split('/').slice(1));
    if (request.method !== 'POST') return NOT_FOUND;
    if (path === 'admin/oauth/access_token') return grantToken(store, request);
    if (!/^admin\/api\/\d{4}-(01|04|07|10)\/graphql\.json$/.test(path)) return NOT_FOUND;
    if (!store.accepts(request.headers.get('x-shopify-access-token') ?? '')) return UNAUTHORIZED;
    const { query, variables } = graphqlRequest.parse(jsonOf(request));
    // Loaded when first needed, as most runs of the sandbox never ask for it.
    const { answer } = await import('./graphql.js');
    return { ...ok(answer(store, query, variables ?? {})), headers: { 'x-shopify-api-version': '2026-10' } };
  }

  return {
    handle: (request) =>
      route(request).catch((error) => {
        if (!(error instanceof z.ZodError || error instanceof SyntaxError)) throw error;
        return {
          status: 400,
          body: { errors: error instanceof z.ZodError ? z.prettifyError(error) : 'The body is not JSON.' },
        };
      }),
    failure(kind, waitMs, { path }) {
      if (kind === 'revoked_token') return UNAUTHORIZED;
      if (path.endsWith('access_token'))
        return { status: kind === 'throttle' ? 429 : 503, body: { errors: 'Unavailable' } };
      const throttleStatus = { maximumAvailable: 2000, currentlyAvailable: 0, restoreRate: 100 };
      const cost = { requestedQueryCost: Math.ceil(waitMs / 10), actualQueryCost: null, throttleStatus };
      return {
        throttle: ok({ ...problem('THROTTLED', 'Throttled'), extensions: { cost } }),
        transient: ok(problem('INTERNAL_SERVER_ERROR', 'Internal error. Looks like something went wrong on our end.')),
        too_much_data: ok(problem('MAX_COST_EXCEEDED', 'Query cost exceeds the single query max cost limit (1000).')),
        refusal: { status: 402, body: { errors: 'Unavailable Shop' } },
      }[kind];
    },
    writes: () => [],
  };
}
