import type Stripe from 'stripe';
import { z } from 'zod';
import { SECOND } from '../../domain/time.js';
import type { Access } from '../platform.js';
import { PlatformError } from '../platform-error.js';
import type { SourceTransport } from '../record-source.js';
import { sendOnce } from '../send-once.js';
import { errorOf, type Wording } from '../source-replies.js';

const STRIPE: Wording = {
  name: 'Stripe',
  message: z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  // Its limit is on each second.
  throttleMs: 2 * SECOND,
};

/** Carries the client's requests through `sendOnce`. Its own transport repeats a request even with retries turned off. */
function httpClientOf(transport: SourceTransport, { baseUrl, secret }: Access): Stripe.HttpClient {
  return {
    getClientName: () => 'undici',
    async makeRequest(_host, _port, path, _method, given) {
      const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, String(value)]));
      const url = `${baseUrl ?? transport.standIn ?? 'https://api.stripe.com/v1'}${path.replace(/^\/v1/, '')}`;
      const reply = await sendOnce(STRIPE.name, transport, { url, method: 'GET', headers });
      if (reply.status !== 200) throw errorOf(STRIPE, reply, secret.key ?? '');
      if (!z.object({ object: z.string() }).safeParse(reply.body).success)
        throw new PlatformError('unsent', 'Stripe answered in an unexpected form.');
      return {
        getStatusCode: () => reply.status,
        getHeaders: () => ({}),
        getRawResponse: () => ({}),
        toStream: () => undefined,
        toJSON: async () => reply.body,
      };
    },
  };
}

/** The client wraps whatever its transport throws. */
export function unwrapped(error: unknown): unknown {
  const { detail } = error as { detail?: unknown };
  return detail instanceof PlatformError ? detail : error;
}

/** The package is loaded at first use, since it is large and most installations never need it. */
export async function withStripe<T>(
  transport: SourceTransport,
  access: Access,
  work: (stripe: Stripe) => Promise<T>,
): Promise<T> {
  const { key } = access.secret;
  if (!key) throw new PlatformError('unauthorized', 'Stripe has been disconnected.');
  const { default: Client } = await import('stripe');
  const stripe = new Client(key, {
    httpClient: httpClientOf(transport, access),
    maxNetworkRetries: 0,
    telemetry: false,
  });
  return work(stripe).catch((error) => Promise.reject(unwrapped(error)));
}
