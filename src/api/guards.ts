import type { Context, Middleware } from 'koa';
import { isLoopback } from '../domain/hosts.js';
import { Refusal } from '../domain/refusal.js';
import { AdmissionError } from '../mcp/admission-error.js';
import { PlatformError } from '../providers/platform-error.js';
import type { Deps } from '../services/deps.js';

const STATUS_OF_REFUSAL: Record<string, number> = { forbidden: 403, not_found: 404, conflict: 409 };

/** Any thrown thing, as the HTTP error that it should become. */
export function toHttpError({ log }: Deps, error: unknown): AdmissionError {
  if (error instanceof AdmissionError) return error;
  if (error instanceof Refusal)
    return new AdmissionError(STATUS_OF_REFUSAL[error.code] ?? 400, error.code, error.message);
  if (error instanceof PlatformError) return new AdmissionError(502, error.reason.code, error.message);
  log.error({ err: error }, 'request failed');
  return new AdmissionError(
    503,
    'temporarily_unavailable',
    'Countersign could not finish the request. Check the status of a change before sending it again.',
  );
}

export const answerErrorsAsJson =
  (deps: Deps): Middleware =>
  async (ctx, next) => {
    try {
      await next();
    } catch (error) {
      const { status, code, message, headers } = toHttpError(deps, error);
      ctx.status = status;
      ctx.set(headers);
      ctx.body = { error: code, message };
    }
  };

/** Stops a web page from reaching a local server under a name of its own. */
export function guardHost({ publicUrl }: Deps): Middleware {
  const own = new URL(publicUrl).hostname;
  return (ctx, next) => {
    const host = ctx.hostname.toLowerCase();
    if (host === own || isLoopback(host)) return next();
    throw new AdmissionError(
      403,
      'request_failed',
      'This server does not answer to that host name. Set COUNTERSIGN_URL to the address that people use.',
    );
  };
}

/** A request without an `Origin` is not a browser's cross-site request. */
export function refuseForeignOrigin({ publicUrl }: Deps, ctx: Context): void {
  const origin = ctx.get('origin');
  if (!origin || origin === new URL(publicUrl).origin || origin === `${ctx.protocol}://${ctx.host}`) return;
  throw new AdmissionError(403, 'request_failed', 'Requests from that browser origin are not allowed.');
}

/** Lets a client that runs in a browser read the answer. Returns true if the request was only a preflight. */
export function allowOrigin(ctx: Context, origin: string): boolean {
  ctx.set({
    'Access-Control-Allow-Origin': origin,
    'Access-Control-Expose-Headers': 'WWW-Authenticate, Retry-After',
    Vary: 'Origin',
  });
  if (ctx.method !== 'OPTIONS') return false;
  ctx.set({
    'Access-Control-Allow-Methods': 'GET, POST',
    'Access-Control-Allow-Headers': ctx.get('access-control-request-headers'),
  });
  ctx.status = 204;
  return true;
}
