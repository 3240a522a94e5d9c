import { OAuth, revokedGrant } from '../google-ads/oauth.js';
import type { Service } from '../service.js';
import { DEMO } from '../sources/demo.js';
import { type Exchange, Rejection, type SimulatorOptions, simulate } from '../sources/simulator.js';
import { runReport } from './report.js';
import { SEED, SHAPES } from './seed.js';

const SCOPES = [
  'https://www.googleapis.com/auth/analytics.readonly',
  'https://www.googleapis.com/auth/analytics',
] as const;

const denied = (message: string) => new Rejection(403, 'PERMISSION_DENIED', message);
const NO_ACCESS = denied('User does not have sufficient permissions for this property.');

/** GA4's reports from the Data API, its properties from the Admin API, and Google's sign-in for both. */
export function createGa4Service(options: SimulatorOptions): Service {
  const oauth = new OAuth(options.clock, options.journal.beside('ga4-grants.jsonl'), SCOPES[0]);

  function route(exchange: Exchange<typeof SHAPES>): unknown {
    const { method, path, records } = exchange;
    if (!SCOPES.some((scope) => oauth.grantedTo(exchange)?.includes(scope)))
      throw denied('Request had insufficient authentication scopes.');
    if (method === 'GET' && path === 'v1beta/accountSummaries') {
      const propertySummaries = records
        .all('properties')
        .map(({ id, displayName }) => ({ property: `properties/${id}`, displayName }));
      return { accountSummaries: [{ account: 'accounts/300000001', displayName: DEMO.name, propertySummaries }] };
    }
    const [, id, isReport] = /^v1beta\/properties\/(\d+)(:runReport)?$/.exec(path) ?? [];
    if (!id || method !== (isReport ? 'POST' : 'GET'))
      throw new Rejection(404, 'NOT_FOUND', `The requested URL /${path} was not found.`);
    const property = records.get('properties', id);
    if (!property) throw NO_ACCESS;
    const { displayName, timeZone, currencyCode } = property;
    return isReport ? runReport(exchange, property) : { name: `properties/${id}`, displayName, timeZone, currencyCode };
  }

  const api = simulate(
    {
      shapes: SHAPES,
      seed: SEED,
      authentication: (request) => oauth.grantedTo(request) !== undefined,
      route,
      errorBody: ({ status, code, message }) => ({ error: { code: status, message, status: code } }),
      invalidCode: 'INVALID_ARGUMENT',
      sendsRetryAfter: false,
      failures: {
        throttle: new Rejection(429, 'RESOURCE_EXHAUSTED', 'Exhausted property tokens for a project per hour.'),
        revoked_token: new Rejection(401, 'UNAUTHENTICATED', 'Request had invalid authentication credentials.'),
        transient: new Rejection(503, 'UNAVAILABLE', 'The service is currently unavailable.'),
        refusal: NO_ACCESS,
        too_much_data: new Rejection(504, 'DEADLINE_EXCEEDED', 'Deadline exceeded.'),
      },
    },
    options,
  );
  return {
    ...api,
    handle: async (request) => oauth.handle(request) ?? api.handle(request),
    failure: (kind, waitMs, request) =>
      kind === 'revoked_token' && request.path === 'oauth/token' ? revokedGrant() : api.failure(kind, waitMs, request),
  };
}
