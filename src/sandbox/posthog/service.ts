import { z } from 'zod';
import type { Service } from '../service.js';
import { around, DEMO, hoursOf } from '../sources/demo.js';
import type { Seed } from '../sources/records.js';
import { type Exchange, Rejection, type SimulatorOptions, simulate } from '../sources/simulator.js';
import { runHogQl } from './hogql.js';

const PROJECT = { id: 1, name: `${DEMO.name} trail app`, timezone: DEMO.timeZone };

const SHAPES = {
  events: z.strictObject({
    id: z.string(),
    event: z.string(),
    timestamp: z.iso.datetime(),
    person_id: z.string(),
    count: z.int().min(1).default(1),
  }),
};

/** How many people do each on a usual day, and how often. */
const HABITS: [event: string, people: number, times: number][] = [
  ['$pageview', 14, 6],
  ['route_planned', 6, 2],
  ['signed_up', 3, 1],
  ['trial_started', 1, 1],
];

const SEED: Seed<typeof SHAPES> = {
  ...DEMO,
  day(day, offset) {
    const at = hoursOf(day);
    const events = HABITS.flatMap(([event, people, count]) =>
      Array.from({ length: around(people, event, offset) }, (_, person) => ({
        id: `${day}-${event}-${person}`,
        event,
        timestamp: at(6 + (person % 17)).toISOString(),
        person_id: `person-${(((offset + person) % 40) + 40) % 40}`,
        count,
      })),
    );
    return { events };
  },
};

const queryRequest = z.object({
  query: z.strictObject({
    kind: z.literal('HogQLQuery'),
    query: z.string(),
    values: z.record(z.string(), z.unknown()).default({}),
  }),
  refresh: z.enum(['blocking', 'force_blocking']).default('blocking'),
});

/** The project and the HogQL queries of PostHog's API. */
export function createPostHogService(options: SimulatorOptions): Service {
  const cache = new Map<string, object>();

  function route({ method, path, records, now, read, pageSize }: Exchange<typeof SHAPES>): unknown {
    const [, project, isQuery] = /^api\/projects\/([^/]+)(\/query)?\/?$/.exec(path) ?? [];
    if (project !== String(PROJECT.id) && project !== '@current')
      throw new Rejection(404, 'not_found', 'Project not found.');
    if (method !== (isQuery ? 'POST' : 'GET'))
      throw new Rejection(405, 'method_not_allowed', `Method "${method}" not allowed.`);
    if (!isQuery) return PROJECT;
    const { query, refresh } = read(queryRequest);
    const cached = refresh === 'blocking' && cache.get(JSON.stringify(query));
    if (cached) return { ...cached, is_cached: true };
    const happened = records.all('events').filter(({ timestamp }) => Date.parse(timestamp) <= now.getTime());
    const { columns, rows, limit } = runHogQl(query.query, query.values, happened, PROJECT.timezone);
    const results = rows.slice(0, pageSize(limit));
    const reply = { columns, results, hasMore: rows.length > results.length, timezone: PROJECT.timezone };
    if (cache.size >= 100) cache.clear();
    cache.set(JSON.stringify(query), reply);
    return { ...reply, is_cached: false };
  }

  const types: Record<number, string> = {
    400: 'validation_error',
    401: 'authentication_error',
    429: 'throttled_error',
  };
  return simulate(
    {
      shapes: SHAPES,
      seed: SEED,
      authentication: 'Bearer',
      route,
      errorBody: ({ status, code, message }) => ({
        type: types[status] ?? (status < 500 ? 'invalid_request' : 'server_error'),
        code,
        detail: message,
        attr: null,
      }),
      invalidCode: 'parse_error',
      sendsRetryAfter: true,
      failures: {
        throttle: new Rejection(429, 'throttled', 'Request was throttled.'),
        revoked_token: new Rejection(
          401,
          'authentication_failed',
          'Personal API key found in request Authorization header is invalid.',
        ),
        transient: new Rejection(500, 'error', 'A server error occurred.'),
        refusal: new Rejection(403, 'permission_denied', "API key missing required scope 'query:read'"),
        too_much_data: new Rejection(504, 'error', 'Query has hit the max execution time before completing.'),
      },
    },
    options,
  );
}
