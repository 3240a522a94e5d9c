import type { Journal } from '../journal.js';
import type { Service, ServiceRequest } from '../service.js';
import type { Editor } from './change-events.js';
import { ApiError, failure, requestId, throttled, unauthenticated, VERSION } from './errors.js';
import { actOnExperiment, EXPERIMENT_ACTIONS, listAsyncErrors } from './experiments.js';
import { suggestGeoTargets } from './geo-suggestions.js';
import { KeywordPlanner } from './keyword-planner.js';
import { mutate } from './mutate/request.js';
import { type GrantEntry, OAuth, revokedGrant, USER } from './oauth.js';
import { Searches } from './search.js';
import { World, type WorldOptions } from './world.js';

/** The sandbox's own header. With it, a mutate is recorded as that person's edit in the web client. */
export const EDITOR_HEADER = 'x-sandbox-editor';

const FAILURES = {
  throttle: (waitMs: number) => throttled('Requests per customer', Math.ceil(waitMs / 1000)),
  revoked_token: unauthenticated,
  transient: () =>
    failure('internalError.TRANSIENT_ERROR', 'A transient internal error has occurred. Retry the request.'),
  refusal: () => failure('fieldError.INVALID_VALUE', 'The sandbox was told to refuse this request.'),
  too_much_data: () => failure('sizeLimitError.RESPONSE_SIZE_LIMIT_EXCEEDED', 'The response would be too large.'),
};

const isStream = ({ path }: ServiceRequest) => path.endsWith(':searchStream');

function editorOf({ headers }: ServiceRequest): Editor {
  const person = headers.get(EDITOR_HEADER);
  return { userEmail: person ?? USER.email, clientType: person ? 'GOOGLE_ADS_WEB_CLIENT' : 'GOOGLE_ADS_API' };
}

/** The Google Ads API over REST, and the OAuth endpoints that give its tokens. */
export function createGoogleAdsService(options: WorldOptions & { grants: Journal<GrantEntry> }): Service {
  const world = new World(options);
  const oauth = new OAuth(options.clock, options.grants);
  const searches = new Searches();
  const planner = new KeywordPlanner(options.settings);

  function route(request: ServiceRequest): unknown {
    const { method, path, headers, body } = request;
    const [, version, id = '', action] = /^(v\d+)\/(?:customers\/([^/:]+)\/?)?(.*)$/.exec(path) ?? [];
    const view = () => world.view(world.customers.authorize(id, headers.get('login-customer-id')));
    const [, experimentId = '', verb] = /^experiments\/(\d+):(\w+)$/.exec(action ?? '') ?? [];
    const act = (name: keyof typeof EXPERIMENT_ACTIONS) => () =>
      actOnExperiment(world, view(), experimentId, EXPERIMENT_ACTIONS[name], body, editorOf(request));
    const routes: Record<string, () => unknown> = {
      'GET customers:listAccessibleCustomers': () => {
        const resourceNames = world.customers.under().map((customer) => `customers/${customer.id}`);
        return resourceNames.length > 0 ? { resourceNames } : {};
      },
      'POST geoTargetConstants:suggest': () => suggestGeoTargets(body),
      'POST :generateKeywordHistoricalMetrics': () => planner.volumes(view(), body),
      'POST :generateKeywordIdeas': () => planner.ideas(view(), body),
      'POST experiment scheduleExperiment': act('scheduleExperiment'),
      'POST experiment endExperiment': act('endExperiment'),
      'GET experiment listExperimentAsyncErrors': () => listAsyncErrors(view(), experimentId),
      'POST googleAds:search': () => searches.search(view(), body),
      'POST googleAds:searchStream': () => searches.stream(view(), body),
      'POST googleAds:mutate': () => mutate(world, view(), body, editorOf(request)),
    };
    const serve = routes[`${method} ${verb ? `experiment ${verb}` : action}`];
    const isMisplaced = /^(customers|geoTargetConstants):/.test(action ?? '') === !!id;
    if (!serve || isMisplaced || Number(version?.slice(1)) > Number(VERSION.slice(1)))
      throw new ApiError(404, `The requested URL /${path} was not found.`);
    oauth.authenticate(request);
    if (version !== VERSION) throw failure('requestError.UNSUPPORTED_VERSION', `Version ${version} is deprecated.`);
    if (headers.get('developer-token') === '')
      throw failure('requestError.DEVELOPER_TOKEN_PARAMETER_MISSING', 'The developer-token header is empty.');
    return serve();
  }

  return {
    async handle(request) {
      try {
        return oauth.handle(request) ?? { status: 200, headers: { 'request-id': requestId() }, body: route(request) };
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        return error.toReply(isStream(request));
      }
    },
    failure: (kind, waitMs, request) =>
      kind === 'revoked_token' && request.path === 'oauth/token'
        ? revokedGrant()
        : FAILURES[kind](waitMs).toReply(isStream(request)),
    writes: () => world.writes,
  };
}
