import { once } from 'node:events';
import { createServer } from 'node:http';
import Koa from 'koa';
import { type Checks, healthRoutes } from '../api/health.js';
import { Refusal } from '../domain/refusal.js';
import type { Deps } from '../services/deps.js';
import { ping } from '../store/migrate.js';
import type { Cleanup } from './cleanup.js';
import { openMetrics } from './metrics.js';
import { listen } from './ports.js';
import type { Settings } from './settings.js';

/** Probes and metrics, on a port of their own: a worker has no other, and the API's is public. */
export async function startMonitor(deps: Deps, settings: Settings, cleanup: Cleanup, checks: Checks = {}) {
  const { COUNTERSIGN_MONITOR_PORT: port, COUNTERSIGN_HOST: host } = settings;
  if (!port) return;
  const scrape = openMetrics(deps);
  const router = healthRoutes({ postgres: () => ping(deps.db), ...checks }).get('/metrics', async (ctx) => {
    const { type, text } = await scrape();
    ctx.set('Content-Type', type);
    ctx.body = text;
  });
  const server = createServer(new Koa().use(router.routes()).callback());
  await listen(server, port, host).catch(() => {
    throw new Refusal('port_taken', `COUNTERSIGN_MONITOR_PORT: cannot listen on ${port}. Give each process its own.`);
  });
  cleanup.add(() => {
    server.close().closeAllConnections();
    return once(server, 'close');
  });
}
