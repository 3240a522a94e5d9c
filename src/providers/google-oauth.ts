import { z } from 'zod';
import { builtInTermsOf, type Provider, renewalRemedy } from '../domain/access/connection.js';
import { digestOf } from '../domain/digest.js';
import { Refusal } from '../domain/refusal.js';
import { type Clock, later, MINUTE, SECOND } from '../domain/time.js';
import type { Access, Login } from './platform.js';
import { attempt, PlatformError } from './platform-error.js';
import { sendOnce, type Transport } from './send-once.js';

interface OAuthClient {
  id: string;
  secret: string;
}

export interface GoogleSettings extends Transport {
  /** Stands in for Google's sign-in, with `/auth`, `/token`, `/revoke` and `/userinfo` under it. */
  oauthUrl?: string;
  client?: OAuthClient;
  clock: Clock;
}

/** The client that a simulator at another address answers to, so that a real client's secret is never sent there. */
const SIMULATED_CLIENT = { id: 'sandbox', secret: 'sandbox-client-secret' };

const GOOGLE = {
  auth: 'https://accounts.google.com/o/oauth2/v2/auth',
  token: 'https://oauth2.googleapis.com/token',
  revoke: 'https://oauth2.googleapis.com/revoke',
  userinfo: 'https://openidconnect.googleapis.com/v1/userinfo',
};

const issued = z.object({
  access_token: z.string(),
  expires_in: z.number(),
  scope: z.string().optional(),
  refresh_token: z.string().optional(),
  refresh_token_expires_in: z.number().optional(),
});
const denied = z.object({ error: z.string().regex(/^\w{1,60}$/) });
const person = z.object({ sub: z.string(), email: z.string().optional() });

export interface Grant {
  accessToken: string;
  usableUntil: Date;
  scopes: string[] | null;
  /** Of the refresh token. Only some have one, such as those of an app that is still in testing. */
  expiresAt: Date | null;
}

export function clientOf(settings: GoogleSettings, { secret, baseUrl }: Access): OAuthClient | undefined {
  if (secret.clientId && secret.clientSecret) return { id: secret.clientId, secret: secret.clientSecret };
  return baseUrl ? SIMULATED_CLIENT : settings.client;
}

export function parseSecret(pasted: string): Access['secret'] {
  const words = pasted.trim().split(/\s+/);
  const [refreshToken, clientId, clientSecret] = words;
  if (refreshToken && words.every((word) => /^[\w/.~+=-]{1,2000}$/.test(word))) {
    if (words.length === 1) return { refreshToken };
    if (words.length === 3 && clientId && clientSecret) return { refreshToken, clientId, clientSecret };
  }
  const form = 'Give the refresh token, the client id and the client secret, each on a line of its own without quotes.';
  throw new Refusal('invalid_token', `That is not a Google refresh token with its client. ${form}`);
}

/** Google's sign-in. It keeps access tokens in memory only: any process can get another. */
export class OAuth {
  private readonly grants = new Map<string, Grant>();
  private readonly refreshing = new Map<string, Promise<Grant>>();

  /** It asks for the first of `scopes`, and any of them will do. */
  constructor(
    private readonly settings: GoogleSettings,
    private readonly provider: Provider,
    private readonly scopes: readonly [string, ...string[]],
  ) {}

  cached(access: Access): Grant | undefined {
    const grant = this.grants.get(digestOf(access));
    return grant && grant.usableUntil > this.settings.clock.now() ? grant : undefined;
  }

  forget(access: Access): void {
    this.grants.delete(digestOf(access));
  }

  /** Calls that need a token at the same moment share one request for it. */
  refresh(access: Access): Promise<Grant> {
    const key = digestOf(access);
    const pending = this.refreshing.get(key) ?? this.obtain(access, key).finally(() => this.refreshing.delete(key));
    this.refreshing.set(key, pending);
    return pending;
  }

  /** A person can leave a scope unticked on Google's consent page. */
  async requireGrant(access: Access): Promise<Grant> {
    const grant = await this.refresh(access);
    if (this.scopes.some((scope) => grant.scopes?.includes(scope) ?? true)) return grant;
    const name = builtInTermsOf(this.provider)?.name ?? 'the data';
    throw new Refusal('missing_scope', `Access to ${name} was not granted. Try again, and allow ${this.scopes[0]}.`);
  }

  login(baseUrl: string | null): Login | null {
    const access = { baseUrl, secret: {} };
    const client = clientOf(this.settings, access);
    if (!client) return null;
    // Google gives a refresh token only for offline access, and only when it has just asked for consent.
    const asked = {
      response_type: 'code',
      access_type: 'offline',
      prompt: 'consent',
      scope: `openid email ${this.scopes[0]}`,
    };
    return {
      url: (redirect_uri, state) =>
        `${this.urlOf('auth', access)}?${new URLSearchParams({ client_id: client.id, redirect_uri, state, ...asked })}`,
      finish: async (redirect_uri, code) => {
        const answer = await attempt(
          this.requestToken(access, { grant_type: 'authorization_code', redirect_uri, code }),
        );
        if (!(answer instanceof PlatformError) && answer.refresh_token) return { refreshToken: answer.refresh_token };
        const why = answer instanceof PlatformError ? (answer.details.code ?? 'no answer') : 'no refresh token';
        throw new Refusal(
          'not_authorised',
          `Google gave no lasting access (${why}). Open the setup link again to retry.`,
        );
      },
    };
  }

  /** Null for a token that was granted for one service alone, as most pasted ones are. */
  async whoHolds(access: Access, { accessToken }: Grant): Promise<z.infer<typeof person> | null> {
    const { status, body } = await sendOnce('Google', this.settings, {
      url: this.urlOf('userinfo', access),
      method: 'GET',
      headers: { authorization: `Bearer ${accessToken}` },
    });
    const found = person.safeParse(body).data;
    if (found || status === 401 || status === 403) return found ?? null;
    throw new PlatformError('unknown', `Google did not say whose token this is (HTTP ${status}). Try again.`);
  }

  async revoke(access: Access): Promise<void> {
    this.forget(access);
    const { status } = await this.post('revoke', access, { token: access.secret.refreshToken ?? '' });
    if (status !== 200) throw new PlatformError('refused', `Google did not revoke the token (HTTP ${status}).`);
  }

  private async obtain(access: Access, key: string): Promise<Grant> {
    const { refreshToken } = access.secret;
    if (!refreshToken) throw new PlatformError('unauthorized', 'This account has been disconnected.');
    const now = this.settings.clock.now();
    const answer = await this.requestToken(access, { grant_type: 'refresh_token', refresh_token: refreshToken });
    const grant = {
      accessToken: answer.access_token,
      usableUntil: later(now, answer.expires_in * SECOND - MINUTE),
      scopes: answer.scope?.split(' ') ?? null,
      expiresAt: answer.refresh_token_expires_in ? later(now, answer.refresh_token_expires_in * SECOND) : null,
    };
    for (const [other, { usableUntil }] of this.grants) if (usableUntil <= now) this.grants.delete(other);
    this.grants.set(key, grant);
    return grant;
  }

  /** However this fails, the call that needed the token has not left, so its outcome is never unknown. */
  private async requestToken(access: Access, form: Record<string, string>): Promise<z.infer<typeof issued>> {
    const client = clientOf(this.settings, access);
    if (!client) {
      const remedy = 'Set COUNTERSIGN_GOOGLE_CLIENT_ID and its secret, or connect with the client id and secret too.';
      throw new PlatformError('unauthorized', `This token has no OAuth client. ${remedy}`, { code: 'no_client' });
    }
    const reply = await attempt(
      this.post('token', access, { ...form, client_id: client.id, client_secret: client.secret }),
    );
    if (reply instanceof PlatformError) throw new PlatformError('unsent', reply.message);
    const answer = issued.safeParse(reply.body).data;
    if (answer) return answer;
    const code = denied.safeParse(reply.body).data?.error;
    if (!code || reply.status === 429 || reply.status >= 500)
      throw new PlatformError('unsent', `Google gave no access token (HTTP ${reply.status}).`);
    const why = code === 'invalid_grant' ? 'The token has expired or been revoked' : 'The OAuth client was refused';
    throw new PlatformError('unauthorized', `Google said: ${why} (code ${code}). ${renewalRemedy(this.provider)}`, {
      code,
    });
  }

  private post(endpoint: keyof typeof GOOGLE, access: Access, form: Record<string, string>) {
    return sendOnce('Google', this.settings, {
      url: this.urlOf(endpoint, access),
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: String(new URLSearchParams(form)),
    });
  }

  /** A simulator keeps its sign-in beside the version of its API. */
  private urlOf(endpoint: keyof typeof GOOGLE, { baseUrl }: Access): string {
    const root = baseUrl ? new URL('oauth', baseUrl).href : this.settings.oauthUrl;
    return root ? `${root}/${endpoint}` : GOOGLE[endpoint];
  }
}
