import { z } from 'zod';
import type { Service } from '../service.js';
import { DEMO } from '../sources/demo.js';
import { type Exchange, Rejection, type SimulatorOptions, simulate } from '../sources/simulator.js';
import { change, missing } from './changes.js';
import { below, type Expand, Objects } from './objects.js';
import { SEED } from './seed.js';
import { type Row, SHAPES } from './shapes.js';

type Collection = keyof typeof SHAPES;
type StripeExchange = Exchange<typeof SHAPES>;

const EVENTS_KEPT_SECONDS = 30 * 86_400;
const PAGING = ['limit', 'starting_after', 'expand'];
const FILTERS: Record<string, string[]> = {
  subscriptions: ['status', 'customer'],
  subscription_items: ['subscription'],
  events: ['type', 'types'],
};
const EXPANDABLE =
  /^(data|items|customer|charge|discounts?|source|coupon|applies_to|price|tiers|currency_options|[a-z]{3})$/;

const ACCOUNT = {
  id: 'acct_sandbox',
  object: 'account',
  country: 'US',
  default_currency: 'usd',
  business_profile: { name: DEMO.name },
  settings: { dashboard: { display_name: `${DEMO.name} membership`, timezone: DEMO.timeZone } },
};

/** An array comes as `name[]` or `name[0]`. */
const valuesOf = ({ url }: StripeExchange, name: string) =>
  [...url.searchParams].filter(([key]) => key.replace(/\[\d*\]$/, '') === name).map(([, value]) => value);

function expansions(exchange: StripeExchange): Expand {
  const paths = valuesOf(exchange, 'expand');
  for (const path of paths) {
    if (path.split('.').length > 4)
      throw new Rejection(
        400,
        'property_expansion_max_depth',
        `You cannot expand more than 4 levels of a property. Property: ${path}`,
      );
    if (!path.split('.').every((field) => EXPANDABLE.test(field)))
      throw new Rejection(400, 'parameter_invalid', `This property cannot be expanded (${path}).`);
  }
  return paths;
}

function pageOf<T extends { id: string }>(
  exchange: StripeExchange,
  all: T[],
  isListed: (row: T) => boolean,
  show: (row: T) => unknown,
) {
  const { searchParams } = exchange.url;
  const limit = z.coerce
    .number()
    .int()
    .min(1)
    .max(100)
    .parse(searchParams.get('limit') ?? 10);
  const after = searchParams.get('starting_after');
  const start = all.findIndex(({ id }) => id === after) + 1;
  if (after && start === 0) throw new Rejection(400, 'resource_missing', `No such object: '${after}'`);
  const rest = all.slice(start).filter(isListed);
  const size = exchange.pageSize(limit);
  return {
    object: 'list',
    url: `/${exchange.path}`,
    data: rest.slice(0, size).map(show),
    has_more: rest.length > size,
  };
}

function filterOf(exchange: StripeExchange, collection: Collection) {
  const { searchParams } = exchange.url;
  const now = exchange.now.getTime() / 1000;
  const bound = (name: string, fallback: number) => Number(searchParams.get(`created[${name}]`) ?? fallback);
  const from = Math.max(bound('gte', 0), bound('gt', -1) + 1, collection === 'events' ? now - EVENTS_KEPT_SECONDS : 0);
  const to = Math.min(now, bound('lte', now), bound('lt', now + 1) - 1);
  const types = [...valuesOf(exchange, 'type'), ...valuesOf(exchange, 'types')];
  if (types.length > 20) throw new Rejection(400, 'parameter_invalid', 'You may specify at most 20 types.');
  const [status, customer] = [searchParams.get('status'), searchParams.get('customer')];
  return (row: Row<Collection>) => {
    if (row.created < from || row.created > Math.ceil(to) || ('deleted' in row && row.deleted)) return false;
    if ('type' in row) return types.length === 0 || types.includes(row.type);
    if (!('items' in row)) return true;
    const hasStatus = status ? [row.status, 'all'].includes(status) : row.status !== 'canceled';
    return hasStatus && row.customer === (customer ?? row.customer);
  };
}

function route(exchange: StripeExchange): unknown {
  const { method, path, url, records } = exchange;
  const [, name = '', id] = /^v1\/(\w+)(?:\/([^/]+))?$/.exec(path) ?? [];
  if (method !== 'GET' || !(Object.hasOwn(SHAPES, name) || ['account', 'subscription_items'].includes(name)))
    throw new Rejection(404, 'url_invalid', `Unrecognized request URL (${method}: /${path}).`);
  const known = id ? ['expand'] : [...PAGING, 'created', ...(FILTERS[name] ?? [])];
  for (const key of url.searchParams.keys())
    if (!known.includes(key.replace(/\[.*/, '')))
      throw new Rejection(400, 'parameter_unknown', `Received unknown parameter: ${key}`);
  const expand = expansions(exchange);
  const objects = new Objects(records);
  if (name === 'account') return ACCOUNT;
  if (name === 'subscription_items') {
    const owner = url.searchParams.get('subscription') ?? '';
    const subscription = records.get('subscriptions', owner);
    if (!subscription) throw missing('subscription', owner);
    return pageOf(exchange, objects.items(subscription, below(expand, 'data')), Boolean, (item) => item);
  }
  const collection = name as Collection;
  const show = (row: Row<Collection>, paths: Expand) => objects[collection](row as never, paths);
  if (id) {
    const row = records.get(collection, decodeURIComponent(id));
    if (!row || (collection === 'coupons' && 'deleted' in row && row.deleted)) throw missing(name.slice(0, -1), id);
    return show(row, expand);
  }
  const newestFirst = records
    .all(collection)
    .reverse()
    .sort((a, b) => b.created - a.created);
  return pageOf(exchange, newestFirst, filterOf(exchange, collection), (row) => show(row, below(expand, 'data')));
}

/** The reading side of Stripe's v1 API for billing. */
export const createStripeService = (options: SimulatorOptions): Service =>
  simulate(
    {
      shapes: SHAPES,
      seed: SEED,
      authentication: 'Bearer',
      route,
      change,
      errorBody: ({ status, code, message }) => ({
        error: { type: status >= 500 ? 'api_error' : 'invalid_request_error', code, message },
      }),
      invalidCode: 'parameter_invalid',
      sendsRetryAfter: false,
      failures: {
        throttle: new Rejection(429, 'rate_limit', 'Request rate limit exceeded.'),
        revoked_token: new Rejection(401, 'api_key_expired', 'Expired API Key provided.'),
        transient: new Rejection(500, 'api_error', 'An unknown error occurred.'),
        refusal: new Rejection(
          403,
          'more_permissions_required',
          'The provided key does not have the required permissions for this endpoint.',
        ),
        too_much_data: new Rejection(503, 'api_error', 'The request timed out.'),
      },
    },
    options,
  );
