import { z } from 'zod';
import { addDays } from '../../domain/days.js';
import type { Service } from '../service.js';
import { around, DEMO, toCents } from '../sources/demo.js';
import type { Seed } from '../sources/records.js';
import { type Exchange, Rejection, type SimulatorOptions, simulate } from '../sources/simulator.js';

const PROJECT = {
  object: 'project',
  id: 'proj_sandbox',
  name: `${DEMO.name} trail app`,
  created_at: 1_700_000_000_000,
};
const PER_DOLLAR = { USD: 1, EUR: 0.9, GBP: 0.8, JPY: 150 };

const figure = z.number().default(0);
/** One row a UTC day, whose id is its date. Money is in dollars. */
const SHAPES = {
  days: z.strictObject({
    id: z.iso.date(),
    revenue: figure,
    transactions: figure,
    mrr: figure,
    actives: figure,
    trials: figure,
    new_customers: figure,
  }),
};
type Figure = Exclude<keyof z.infer<typeof SHAPES.days>, 'id'>;

const SEED: Seed<typeof SHAPES> = {
  timeZone: 'UTC',
  daysOfHistory: DEMO.daysOfHistory,
  day(id, offset) {
    const actives = 400 + offset * 2 + around(6, 'actives', offset);
    const transactions = around(actives / 30, 'transactions', offset);
    const [trials, new_customers] = [around(35, 'trials', offset), around(20, 'installs', offset)];
    const [revenue, mrr] = [toCents(transactions * 4.99), toCents(actives * 4.99)];
    return { days: [{ id, revenue, transactions, mrr, actives, trials, new_customers }] };
  },
};

const CHARTS: Record<string, [Figure, string][]> = {
  revenue: [
    ['revenue', 'Revenue'],
    ['transactions', 'Transactions'],
  ],
  mrr: [['mrr', 'MRR']],
  actives: [['actives', 'Actives']],
  trials: [['trials', 'Active Trials']],
};
const OVERVIEW: [id: string, name: string, Figure, days: number][] = [
  ['active_trials', 'Active Trials', 'trials', 0],
  ['active_subscriptions', 'Active Subscriptions', 'actives', 0],
  ['mrr', 'MRR', 'mrr', 0],
  ['revenue', 'Revenue', 'revenue', 28],
  ['new_customers', 'New Customers', 'new_customers', 28],
];

const query = z.object({
  currency: z.enum(['USD', 'EUR', 'GBP', 'JPY']).default('USD'),
  resolution: z.literal(['0', 'day'], 'Only daily charts are simulated').default('0'),
  start_date: z.iso.date().optional(),
  end_date: z.iso.date().optional(),
});

const unitOf = (name: Figure) => (name === 'revenue' || name === 'mrr' ? '$' : '#');

function route({ method, path, url, records, now }: Exchange<typeof SHAPES>): unknown {
  if (method === 'GET' && path === 'v2/projects')
    return { object: 'list', items: [PROJECT], next_page: null, url: '/v2/projects' };
  const [known, project, chart = '', options] =
    /^v2\/projects\/([^/]+)\/(?:metrics\/overview|charts\/(\w+)(\/options)?)$/.exec(path) ?? [];
  if (!known || method !== 'GET') throw new Rejection(404, 'resource_missing', 'Resource not found');
  if (project !== PROJECT.id)
    throw new Rejection(403, 'authorization_error', 'The API key does not belong to this project.');
  const today = now.toISOString().slice(0, 10);
  const {
    currency,
    start_date = addDays(today, -27),
    end_date = today,
  } = query.parse(Object.fromEntries(url.searchParams));
  const between = (from: string, to: string) => records.all('days').filter(({ id }) => id >= from && id <= to);
  const shown = (name: Figure, value: number) => toCents(value * (unitOf(name) === '$' ? PER_DOLLAR[currency] : 1));
  if (!chart) {
    const metrics = OVERVIEW.map(([id, name, field, days]) => {
      const total = between(addDays(today, Math.min(0, 1 - days)), today).reduce((sum, row) => sum + row[field], 0);
      const [unit, period, value] = [unitOf(field), `P${days}D`, shown(field, total)];
      return { object: 'overview_metric', id, name, unit, period, value, last_updated_at: now.getTime() };
    });
    return { object: 'overview_metrics', currency, metrics };
  }
  const measures = Object.hasOwn(CHARTS, chart) && CHARTS[chart];
  if (!measures) throw new Rejection(400, 'parameter_error', `Unknown chart: ${chart}`);
  if (options)
    return { object: 'chart_options', resolutions: [{ id: '0', display_name: 'day' }], segments: [], filters: [] };
  return {
    object: 'chart_data',
    display_name: measures[0]?.[1],
    resolution: 'day',
    start_date: Date.parse(start_date) / 1000,
    end_date: Date.parse(end_date) / 1000,
    yaxis_currency: currency,
    measures: measures.map(([name, display_name]) => ({ display_name, unit: unitOf(name), decimal_precision: 2 })),
    values: between(start_date, end_date).flatMap((row) =>
      measures.map(([name], measure) => ({
        cohort: Date.parse(row.id) / 1000,
        measure,
        value: shown(name, row[name]),
        incomplete: row.id >= today,
      })),
    ),
  };
}

/** The projects, overview and daily charts of RevenueCat's v2 API. */
export const createRevenueCatService = (options: SimulatorOptions): Service =>
  simulate(
    {
      shapes: SHAPES,
      seed: SEED,
      authentication: 'Bearer',
      route,
      errorBody: ({ status, code, message }) => ({
        object: 'error',
        type: code,
        message,
        retryable: status === 423 || status >= 429,
      }),
      invalidCode: 'parameter_error',
      sendsRetryAfter: true,
      failures: {
        throttle: new Rejection(429, 'rate_limit_error', 'Rate limit exceeded'),
        revoked_token: new Rejection(401, 'authentication_error', 'Invalid API key.'),
        transient: new Rejection(423, 'resource_locked_error', 'The resource is locked. Try again.'),
        refusal: new Rejection(
          403,
          'authorization_error',
          'The API key needs the charts_metrics:charts:read permission.',
        ),
        too_much_data: new Rejection(503, 'server_error', 'The request timed out.'),
      },
    },
    options,
  );
