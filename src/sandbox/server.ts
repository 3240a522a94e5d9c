import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Router from '@koa/router';
import Koa, { type Context } from 'koa';
import getRawBody from 'raw-body';
import { z } from 'zod';
import { type Clock, systemClock } from '../domain/time.js';
import { createChannelServices } from './channels/index.js';
import { createDriveService } from './drive/service.js';
import { Faults, faultShape, serveWithFault } from './faults.js';
import { createGoogleAdsService } from './google-ads/service.js';
import { Journal } from './journal.js';
import { createMetaService } from './meta/service.js';
import type { Service, ServiceRequest } from './service.js';
import { DEFAULT_SETTINGS, type LiveSettings, liveSettings } from './settings.js';
import { createSourceServices } from './sources/services.js';

export interface SandboxOptions extends Partial<LiveSettings> {
  host?: string;
  port?: number;
  /** Where state is kept across restarts. Without it, every start is fresh. */
  directory?: string;
  clock?: Clock;
  metaAccounts?: number;
  metaCampaigns?: number;
  metaAds?: number;
  googleAccounts?: number;
  googleCampaigns?: number;
  googleSearchTerms?: number;
  /** Ads have results for only so many days before the first start. By default, since they were made. */
  resultDays?: number;
}

export interface Sandbox {
  url: string;
  close(): Promise<void>;
}

const MOST_BYTES = '40mb';

export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const {
    host = '127.0.0.1',
    port = 0,
    directory,
    clock = systemClock,
    metaAccounts = 4,
    metaCampaigns = 0,
    metaAds = 0,
    googleAccounts = 3,
    googleCampaigns = 0,
    googleSearchTerms = 0,
    resultDays,
    ...given
  } = options;
  const settings = { ...DEFAULT_SETTINGS, ...given };
  const faults = new Faults();
  const journal = <Entry>(name: string) => new Journal<Entry>(directory && join(directory, `${name}.jsonl`));
  const services: Record<string, Service> = {
    meta: createMetaService({
      clock,
      settings,
      journal: journal('meta'),
      size: { accounts: metaAccounts, campaigns: metaCampaigns, ads: metaAds, resultDays },
    }),
    ...createSourceServices(clock, journal),
    ...createChannelServices(),
    drive: createDriveService({ clock, journal: journal('drive'), grants: journal('drive-grants') }),
    'google-ads': createGoogleAdsService({
      clock,
      settings,
      journal: journal('google-ads'),
      grants: journal('google-grants'),
      size: { accounts: googleAccounts, campaigns: googleCampaigns, searchTerms: googleSearchTerms, resultDays },
    }),
  };
  const requests = { count: 0 };

  const app = new Koa();
  app.silent = true;
  app.use(controlRoutes(settings, faults, services, requests).routes());
  app.use(async (ctx) => {
    const [, prefix = '', ...rest] = ctx.path.split('/');
    const service = Object.hasOwn(services, prefix) ? services[prefix] : undefined;
    if (!service) return;
    requests.count++;
    const request: ServiceRequest = {
      method: ctx.method,
      path: rest.join('/'),
      url: new URL(ctx.href),
      headers: new Headers(ctx.headers as Record<string, string>),
      body: await getRawBody(ctx.req, { limit: MOST_BYTES }),
      serveInner(inner: ServiceRequest) {
        const fault = faults.take(inner, request);
        return fault ? serveWithFault(fault, service, inner) : service.handle(inner);
      },
    };
    const fault = faults.take(request);
    const [reply] = await Promise.all([
      fault ? serveWithFault(fault, service, request) : service.handle(request),
      settings.latencyMs > 0 && sleep(settings.latencyMs),
    ]);
    if (!reply) return void ctx.socket.destroy();
    ctx.status = reply.status;
    ctx.set(reply.headers ?? {});
    ctx.body = reply.body;
  });

  const server = app.listen(port, host);
  await once(server, 'listening');
  return {
    url: `http://${host === '0.0.0.0' ? '127.0.0.1' : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** The tester's side of the sandbox, apart from every simulated service. */
function controlRoutes(
  settings: LiveSettings,
  faults: Faults,
  services: Record<string, Service>,
  requests: { count: number },
) {
  async function read<T>(ctx: Context, shape: z.ZodType<T>): Promise<T> {
    const body = await new Response(await getRawBody(ctx.req, { limit: '1mb', encoding: 'utf8' }))
      .json()
      .catch(() => ctx.throw(400, 'The body is not JSON.'));
    const parsed = shape.safeParse(body);
    return parsed.success ? parsed.data : ctx.throw(400, z.prettifyError(parsed.error));
  }
  return new Router({ prefix: '/_sandbox' })
    .get('/', (ctx) => {
      ctx.body = { settings, faults: faults.pending, requests: requests.count };
    })
    .post('/settings', async (ctx) => {
      ctx.body = Object.assign(settings, await read(ctx, liveSettings.partial()));
    })
    .post('/faults', async (ctx) => {
      faults.pending.push(await read(ctx, faultShape));
      ctx.body = { faults: faults.pending };
    })
    .delete('/faults', (ctx) => {
      faults.pending = [];
      ctx.body = { faults: [] };
    })
    .get('/writes', (ctx) => {
      ctx.body = Object.fromEntries(Object.entries(services).map(([name, service]) => [name, service.writes()]));
    });
}
