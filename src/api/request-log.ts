import { randomUUID } from 'node:crypto';
import type { Middleware } from 'koa';
import type { Deps } from '../services/deps.js';
import { logContext } from '../services/log-context.js';

const PROBES = ['/health', '/ready'];

/** Gives each request an id, a line in the log and a place in the metrics. */
export const logRequests =
  ({ log, timers, http }: Deps): Middleware =>
  (ctx, next) => {
    const fromProxy = http.trustedProxies > 0 && /^[\w-]{8,64}$/.exec(ctx.get('x-request-id'))?.[0];
    const requestId = fromProxy || randomUUID();
    ctx.set('X-Request-Id', requestId);
    const stop = timers.request();
    ctx.res.once('close', () => {
      // The pattern, since a path or a query can hold a token.
      const route = String(ctx._matchedRoute ?? 'unmatched');
      // 499 is what proxies log for a caller that left before its answer.
      const labels = { method: ctx.method, route, status: ctx.res.headersSent ? ctx.res.statusCode : 499 };
      const ms = Math.round(stop(labels) * 1000);
      log[PROBES.includes(route) ? 'debug' : 'info']({ requestId, ...labels, ms }, 'request');
    });
    return logContext.run({ requestId }, next);
  };
