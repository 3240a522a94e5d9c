import { setTimeout as sleep } from 'node:timers/promises';
import { createAdminApiClient } from '@shopify/admin-api-client';
import { fetch } from 'undici';
import { z } from 'zod';
import { SECOND } from '../../domain/time.js';
import type { Access } from '../platform.js';
import { attempt, PlatformError, type PlatformErrorKind, quoted } from '../platform-error.js';
import type { SourceSettings } from '../record-source.js';
import { originOf } from './secret.js';
import { refusedSecret, Tokens, throttled } from './tokens.js';

const API_VERSION = '2026-10';

const cost = z.object({
  requestedQueryCost: z.number(),
  throttleStatus: z.object({ currentlyAvailable: z.number(), restoreRate: z.number().positive() }),
});
const problems = z.array(
  z.object({ message: z.string(), extensions: z.object({ code: z.string().optional() }).optional() }),
);

export interface Answer<T> {
  data: T;
  /** Until the store's bucket holds enough for the same query again. */
  waitMs: number;
  /** Some fields came back empty, because the app may not read them. */
  isRedacted: boolean;
}

const CLOSED_STORE: Record<number, string> = {
  402: 'The store is frozen until its bill is paid.',
  403: 'The app may not read this store.',
  404: 'There is no such store. Check its myshopify.com address.',
  423: 'The store is locked.',
};

const KINDS = new Map<string | undefined, PlatformErrorKind>([
  ['MAX_COST_EXCEEDED', 'too_much_data'],
  ['INTERNAL_SERVER_ERROR', 'unknown'],
  ['TIMEOUT', 'unknown'],
]);

function waitAfter(extensions: { cost?: unknown } | undefined): number {
  const said = cost.safeParse(extensions?.cost).data;
  if (!said) return 0;
  const { currentlyAvailable, restoreRate } = said.throttleStatus;
  return Math.max(0, Math.ceil(((said.requestedQueryCost - currentlyAvailable) / restoreRate) * SECOND));
}

/** Says where the answer is wrong, and never what it holds there. */
function read<T>(shape: z.ZodType<T>, data: unknown): T {
  const parsed = shape.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new PlatformError(
    'refused',
    `Shopify's answer is not as expected, at ${parsed.error.issues[0]?.path.join('.')}.`,
  );
}

function failureOf(status: number | undefined): PlatformError {
  if (status === 401) return refusedSecret(status);
  if (status === 429) return throttled(2 * SECOND);
  if (!status || status === 200 || status >= 500)
    return new PlatformError('unknown', `Shopify gave no usable answer${status ? ` (HTTP ${status})` : ''}.`);
  return new PlatformError(
    'refused',
    `Shopify refused the request (HTTP ${status}). ${CLOSED_STORE[status] ?? ''}`.trim(),
  );
}

/** The Admin GraphQL API, which reports throttling and most other failures under HTTP 200. */
export class AdminApi {
  readonly tokens: Tokens;

  constructor(readonly settings: SourceSettings) {
    this.tokens = new Tokens(settings);
  }

  async query<T>(access: Access, query: string, variables: object, shape: z.ZodType<T>): Promise<Answer<T>> {
    let reply = await this.send(access, query, variables);
    if (reply.errors?.networkStatusCode === 401 && this.tokens.forget(access))
      reply = await this.send(access, query, variables);
    const { data, errors, extensions } = reply;
    const said = problems.safeParse(errors?.graphQLErrors).data ?? [];
    if (errors && said.length === 0) throw failureOf(errors.networkStatusCode);

    const waitMs = waitAfter(extensions);
    const problem = said.find(({ extensions }) => extensions?.code !== 'ACCESS_DENIED') ?? (data ? undefined : said[0]);
    if (!problem) return { data: read(shape, data), waitMs, isRedacted: said.length > 0 };
    const code = problem.extensions?.code;
    if (code === 'THROTTLED') throw throttled(waitMs || 5 * SECOND);
    const kind = KINDS.get(code) ?? 'refused';
    const { accessToken, clientSecret } = access.secret;
    throw new PlatformError(kind, `Shopify said: ${quoted(problem.message, [accessToken ?? clientSecret ?? '\0'])}`, {
      code,
    });
  }

  /** For a query that completes a page. Giving up on it would spend the refilled bucket on the same page again. */
  async queryPatiently<T>(access: Access, query: string, variables: object, shape: z.ZodType<T>): Promise<Answer<T>> {
    for (let tries = 1; ; tries++) {
      const answer = await attempt(this.query(access, query, variables, shape));
      if (!(answer instanceof PlatformError)) return answer;
      const { retryAfterMs = Infinity } = answer.details;
      if (tries === 3 || retryAfterMs > 10 * SECOND) throw answer;
      await sleep(retryAfterMs);
    }
  }

  private async send(access: Access, query: string, variables: object) {
    const { dispatcher, timeoutMs } = this.settings;
    const client = createAdminApiClient({
      storeDomain: `${access.secret.shop}.myshopify.com`,
      apiVersion: API_VERSION,
      accessToken: await this.tokens.of(access),
      // Without a logger, it warns on the console of a version that it thinks old.
      logger: () => {},
      // The client forces https and the store's own host, which a simulator has not.
      customFetchApi: (url, init) =>
        fetch(originOf(this.settings, access) + new URL(url).pathname, {
          ...(init as object),
          dispatcher,
          redirect: 'manual',
          signal: AbortSignal.timeout(timeoutMs),
        }) as unknown as Promise<Response>,
    });
    return client.request<unknown>(query, { variables });
  }
}
