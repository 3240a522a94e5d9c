import { z } from 'zod';
import { renewalRemedy } from '../../domain/access/connection.js';
import { HOUR, MINUTE, SECOND } from '../../domain/time.js';
import { type Failure, PlatformError, type PlatformErrorKind, quoted } from '../platform-error.js';
import type { Headers, MetaUsage } from './limits.js';

const errorShape = z.object({
  error: z.object({
    message: z.string().default(''),
    code: z.number(),
    error_subcode: z.number().optional(),
    is_transient: z.boolean().optional(),
    error_user_msg: z.string().optional(),
    error_data: z.unknown().optional(),
    fbtrace_id: z.string().optional(),
  }),
});
type GraphError = z.infer<typeof errorShape>['error'];

interface Reply {
  status: number;
  body: unknown;
  isWrite: boolean;
}

const isThrottle = (code: number) => [4, 17, 32, 613].includes(code) || (code >= 80_000 && code <= 80_014);
const TRANSIENT_CODES = [1, 2, 960, 5000, 3_910_001];

/** Throttles of one object or one kind of call, which leave the rest of the account free. */
const NARROW_THROTTLES: Record<string, number> = {
  '613/4841018': 30 * SECOND,
  '613/1487632': HOUR,
  '613/5044001': 2 * SECOND,
  '613/1487225': HOUR,
  '17/1885172': HOUR,
  '4/1504022': 5 * MINUTE,
  '4/1504039': 5 * MINUTE,
  '80000': 5 * MINUTE,
  '80003': 5 * MINUTE,
};

const NEWER_VERSION = 'Set a newer COUNTERSIGN_META_VERSION.';
const REMEDIES: Record<number, string> = { 2635: ` ${NEWER_VERSION}` };

/** Meta upgrades a call to a retired version only if its endpoint has not changed since, so others will be refused. */
export function upgradeWarning(headers: Headers): string | undefined {
  const said = headers['x-ad-api-version-warning'];
  if (!said) return undefined;
  return `Meta is retiring the API version in use, and said: "${quoted(String(said), [])}". ${NEWER_VERSION}`;
}

/** The code decides before the status, because Meta sends throttles and dead tokens as HTTP 400. */
function kindOf({ status, isWrite }: Reply, error: GraphError): PlatformErrorKind {
  const { code, error_subcode: subcode, message } = error;
  if (isThrottle(code)) return 'throttled';
  if (code === 102 || code === 190 || message.includes('appsecret_proof')) return 'unauthorized';
  if (!isWrite && (subcode === 1_487_534 || message.includes('reduce the amount of data'))) return 'too_much_data';
  if (status >= 500 || code < 0 || TRANSIENT_CODES.includes(code) || error.is_transient) return 'unknown';
  return code === 100 && subcode === 33 ? 'not_found' : 'refused';
}

/** `error_data` comes as an object or as JSON text. */
function blamedField(data: unknown): string | undefined {
  const text = typeof data === 'string' ? data : JSON.stringify(data ?? null);
  return /"blame_field_specs":\s*\[\[([^\]]+)\]/.exec(text)?.[1]?.replace(/["\s]/g, '').replaceAll(',', '.');
}

export function classifyFailure(reply: Reply, usage: MetaUsage, secrets: string[]): Failure {
  const { status, body } = reply;
  const accountWait = usage.waitMs ?? (usage.tier === 'limited' ? 5 * MINUTE : MINUTE);
  const error = errorShape.safeParse(body).data?.error;
  if (!error) {
    if (status !== 429)
      return { error: new PlatformError('unknown', `Meta answered HTTP ${status} without a usable body.`) };
    const throttled = new PlatformError('throttled', 'Meta answered HTTP 429.', { retryAfterMs: accountWait });
    return { error: throttled, blockedForMs: accountWait };
  }

  const kind = kindOf(reply, error);
  const code = error.error_subcode ? `${error.code}/${error.error_subcode}` : String(error.code);
  const [field, traceId] = [blamedField(error.error_data), error.fbtrace_id];
  const said = quoted(error.error_user_msg ?? error.message, secrets);
  const facts = [`code ${code}`, field && `field ${field}`, traceId && `trace ${traceId}`].filter(Boolean).join(', ');
  const remedy = kind === 'unauthorized' ? ` ${renewalRemedy('meta')}` : (REMEDIES[error.code] ?? '');
  const message = `Meta said: ${said} (${facts}).${remedy}`;
  if (kind !== 'throttled') return { error: new PlatformError(kind, message, { code, field, traceId }) };

  const narrowWait = NARROW_THROTTLES[code] ?? NARROW_THROTTLES[error.code];
  const retryAfterMs = narrowWait ? (error.code >= 80_000 && usage.waitMs) || narrowWait : accountWait;
  return {
    error: new PlatformError(kind, message, { code, traceId, retryAfterMs }),
    blockedForMs: narrowWait ? undefined : accountWait,
  };
}
