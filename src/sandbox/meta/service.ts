import type { Clock } from '../../domain/time.js';
import type { Journal } from '../journal.js';
import type { Service, ServiceReply, ServiceRequest } from '../service.js';
import type { LiveSettings } from '../settings.js';
import { SYSTEM_USER } from './actors.js';
import { serveBatch } from './batch.js';
import { readQuality } from './dataset-reads.js';
import { Datasets } from './datasets.js';
import { badParam, brokenRule, GraphError, noSuchObject, traceId } from './errors.js';
import { readParams } from './params.js';
import { checkMayRead, postWithId } from './posts.js';
import { accountThrottle, RateLimits } from './rate-limits.js';
import { ReportRuns } from './report-runs.js';
import { get, post, remove } from './routes.js';
import { seed, type WorldSize } from './seed.js';
import { search } from './targeting.js';
import { actorOf, Tokens } from './tokens.js';
import { VideoUploads } from './video-uploads.js';
import { type Data, type JournalEntry, World } from './world.js';

const VERSIONS = { oldest: 25, newest: 27 };
const METHODS = { GET: get, POST: post, DELETE: remove };

const FAILURES = {
  throttle: accountThrottle,
  revoked_token: () =>
    new GraphError(190, 'Error validating access token: The user has not authorized the application.', {
      subcode: 458,
    }),
  transient: () =>
    new GraphError(2, 'An unexpected error has occurred. Please retry your request later.', {
      status: 500,
      transient: true,
    }),
  refusal: () => brokenRule('name', 'The sandbox was told to refuse this request.'),
  too_much_data: () =>
    new GraphError(1, "Please reduce the amount of data you're asking for, then retry your request", { status: 500 }),
};

interface MetaOptions {
  clock: Clock;
  settings: LiveSettings;
  journal: Journal<JournalEntry>;
  size: WorldSize;
}

/** The Graph API's Marketing endpoints. */
export function createMetaService(options: MetaOptions): Service {
  const { world, seededAt } = restoreWorld(options);
  const datasets = new Datasets(world, options.journal.beside('meta-events.jsonl'), seededAt);
  const limits = new RateLimits(world);
  const runs = new ReportRuns(world);
  const videos = new VideoUploads(world);
  const tokens = new Tokens(world);

  async function route(request: ServiceRequest, headers: Record<string, string>): Promise<Partial<ServiceReply>> {
    // Every reply is in English, whatever the locale.
    const { access_token, appsecret_proof, locale: _, ...params } = await readParams(request);
    const [version = '', ...parts] = request.path.replace(/\/$/, '').split('/');
    // Not Meta's: what a tester would look up in Events Manager.
    if (version === '_received') return { body: datasets.received(parts.join('/')) };
    checkVersion(version, request.method, headers);
    const path = parts.join('/');
    if (path === 'dialog/oauth') return tokens.dialog(params);
    if (path === 'oauth/access_token') return { body: tokens.exchange(params) };
    const token = tokens.authenticate(
      access_token ?? request.headers.get('authorization')?.replace(/^(Bearer|OAuth) /, ''),
      appsecret_proof,
    );
    if (path === '' && request.method === 'POST')
      return { body: await serveBatch(service, request, params, { access_token: token, appsecret_proof }) };
    if (path === 'debug_token') return { body: tokens.debug(params) };
    if (path === 'me/permissions' && request.method === 'DELETE') return { body: tokens.revoke(token) };
    if (path === 'search' && request.method === 'GET') return { body: search(params, request.url) };
    if (path === 'dataset_quality' && request.method === 'GET') return { body: readQuality(world, datasets, params) };
    world.actor = actorOf(token);
    return { body: routeToNode(request, token, parts, params, headers) };
  }

  function routeToNode(
    request: ServiceRequest,
    token: string,
    [id = '', edge, ...extra]: string[],
    params: Data,
    headers: Record<string, string>,
  ) {
    if (params.ids !== undefined)
      throw new GraphError(100, '(#100) The ids parameter is not available to this app', { status: 500 });
    const closed = ['date_format', 'method', 'callback'].find((name) => name in params);
    if (closed) throw badParam(`The ${closed} parameter is not available to this app`);

    const stored = world[request.method === 'GET' ? 'visible' : 'get'](id === 'me' ? SYSTEM_USER.id : id);
    const node = stored ?? runs.nodeOf(id) ?? postWithId(world, id);
    const handler = METHODS[request.method as keyof typeof METHODS];
    if (!node || !handler || extra.length > 0) throw noSuchObject(request.method, id);
    if (node.type === 'post') checkMayRead(node, token);
    // A dataset belongs to a business and a post to a Page, so their calls count against no ad account.
    if (node.accountId && node.type !== 'pixel' && node.type !== 'post')
      limits.charge(
        node.accountId,
        edge === 'insights' || node.type === 'report' ? 'ads_insights' : 'ads_management',
        request.method !== 'GET',
        headers,
      );
    return handler({ world, limits, runs, datasets, videos, request, node, edge, params });
  }

  const service: Service = {
    async handle(request) {
      const headers = { 'x-fb-trace-id': traceId() };
      try {
        return { status: 200, headers, body: null, ...(await route(request, headers)) };
      } catch (error) {
        if (!(error instanceof GraphError)) throw error;
        return { ...error.toReply(), headers };
      }
    },
    failure: (kind, waitMs) => ({
      ...FAILURES[kind]().toReply(),
      headers: kind === 'throttle' ? { 'x-ad-account-usage': limits.accountUsage(100, waitMs) } : undefined,
    }),
    writes: () => world.writes,
  };
  return service;
}

function restoreWorld({ clock, settings, journal, size }: MetaOptions) {
  const world = new World(clock, settings, journal);
  const entries = journal.read();
  const first = entries.find((entry) => 'seededAt' in entry) ?? { seededAt: clock.now().toISOString() };
  if (entries.length === 0) journal.append(first);
  seed(world, size, new Date(first.seededAt));
  for (const entry of entries) if ('node' in entry) world.apply(entry);
  return { world, seededAt: Date.parse(first.seededAt) };
}

/** Meta upgrades a call to the version last retired if its endpoint has not changed. Here, that is every read. */
function checkVersion(version: string, method: string, headers: Record<string, string>) {
  const major = Number(/^v(\d+)\.0$/.exec(version)?.[1] ?? Infinity);
  if (major > VERSIONS.newest) throw new GraphError(2500, `Unknown path components: /${version}`);
  if (major === VERSIONS.oldest - 1 && method === 'GET')
    headers['x-ad-api-version-warning'] =
      `The call has been auto-upgraded to v${VERSIONS.oldest}.0 as ${version} has been deprecated`;
  else if (major < VERSIONS.oldest)
    throw new GraphError(
      2635,
      `(#2635) You are calling a deprecated version of the Ads API. Please update to v${VERSIONS.newest}.0.`,
    );
}
