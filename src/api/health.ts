import Router from '@koa/router';

/** Each rejects unless what it names can be used. */
export type Checks = Record<string, () => Promise<unknown>>;

/** `/health` says only that the process answers, since restarting it would not bring a database back. */
export const healthRoutes = (checks: Checks): Router =>
  new Router()
    .get('/health', (ctx) => {
      ctx.body = { status: 'ok' };
    })
    .get('/ready', async (ctx) => {
      const results = await Promise.allSettled(Object.values(checks).map((check) => check()));
      const failing = Object.keys(checks).filter((_, index) => results[index]?.status === 'rejected');
      ctx.status = failing.length > 0 ? 503 : 200;
      ctx.body = failing.length > 0 ? { status: 'unavailable', failing } : { status: 'ok' };
    });
