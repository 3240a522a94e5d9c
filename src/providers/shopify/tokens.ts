import { z } from 'zod';
import { renewalRemedy } from '../../domain/access/connection.js';
import { digestOf } from '../../domain/digest.js';
import { later, MINUTE, SECOND } from '../../domain/time.js';
import type { Access } from '../platform.js';
import { PlatformError } from '../platform-error.js';
import type { SourceSettings } from '../record-source.js';
import { sendOnce } from '../send-once.js';
import { originOf } from './secret.js';

const issued = z.object({ access_token: z.string().min(1), expires_in: z.number().default(86_399) });

export const refusedSecret = (status: number) =>
  new PlatformError('unauthorized', `Shopify refused the app's secret. ${renewalRemedy('shopify')}`, {
    code: String(status),
  });

export const throttled = (retryAfterMs: number) =>
  new PlatformError('throttled', 'Shopify is limiting requests.', { retryAfterMs });

/** An app's client credentials buy a token that lasts a day. It is kept in memory only: any process can get another. */
export class Tokens {
  private readonly known = new Map<string, { token: string; usableUntil: Date }>();

  constructor(private readonly settings: SourceSettings) {}

  async of(access: Access): Promise<string> {
    const { accessToken, clientId, clientSecret } = access.secret;
    if (accessToken) return accessToken;
    if (!clientId || !clientSecret) throw new PlatformError('unauthorized', 'This store has been disconnected.');
    const now = this.settings.clock.now();
    for (const [key, { usableUntil }] of this.known) if (usableUntil <= now) this.known.delete(key);
    const known = this.known.get(digestOf(access));
    if (known) return known.token;

    const { status, body } = await sendOnce('Shopify', this.settings, {
      url: `${originOf(this.settings, access)}/admin/oauth/access_token`,
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
      body: String(
        new URLSearchParams({ grant_type: 'client_credentials', client_id: clientId, client_secret: clientSecret }),
      ),
    });
    const answer = issued.safeParse(body).data;
    if (!answer && [400, 401, 403, 404].includes(status)) throw refusedSecret(status);
    if (status === 429) throw throttled(2 * SECOND);
    if (!answer) throw new PlatformError('unsent', `Shopify gave no access token (HTTP ${status}).`);
    this.known.set(digestOf(access), {
      token: answer.access_token,
      usableUntil: later(now, answer.expires_in * SECOND - MINUTE),
    });
    return answer.access_token;
  }

  /** Whether there was one to forget, so that another is worth asking for. */
  forget = (access: Access): boolean => this.known.delete(digestOf(access));
}
