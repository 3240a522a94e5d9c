import Koa from 'koa';
import type { Auth } from '../services/access/auth.js';
import type { Deps } from '../services/deps.js';
import { ping } from '../store/migrate.js';
import { approvalHookRoutes } from './approval-hook.js';
import { consoleRoutes } from './console/routes.js';
import { answerErrorsAsJson, guardHost } from './guards.js';
import { healthRoutes } from './health.js';
import { importRoutes } from './launcher-import.js';
import { mcpRoutes } from './mcp.js';
import { oauthRoutes } from './oauth.js';
import { logRequests } from './request-log.js';
import { signalRoutes } from './signals/routes.js';
import { slackRoutes } from './slack.js';

export function createApp(deps: Deps, auth: Auth): Koa {
  const app = new Koa({ proxy: deps.http.trustedProxies > 0, maxIpsCount: deps.http.trustedProxies });
  app.on('error', (err) => deps.log.debug({ err }, 'connection failed'));
  app.use(logRequests(deps));
  app.use(answerErrorsAsJson(deps));

  // Probes come by any address, so this stands before the check of the host.
  // Calls and approvals are committed without Temporal, and caught up with later, so readiness does not ask for it.
  app.use(healthRoutes({ postgres: () => ping(deps.db) }).routes());
  app.use(signalRoutes(deps).routes());

  app.use(guardHost(deps));
  for (const router of [
    mcpRoutes(deps),
    importRoutes(deps),
    approvalHookRoutes(deps),
    slackRoutes(deps),
    oauthRoutes(deps, auth),
    consoleRoutes(deps, auth),
  ])
    app.use(router.routes());
  return app;
}
