import { createHash, randomBytes } from 'node:crypto';
import { type Clock, HOUR, MINUTE } from '../../domain/time.js';
import type { Journal } from '../journal.js';
import type { ServiceReply, ServiceRequest } from '../service.js';
import { ApiError, unauthenticated } from './errors.js';
import { words } from './vocabulary/schema.js';

export const USER = { sub: '100000000000000000001', email: 'advertiser@example.com', email_verified: true };
const ADS_SCOPE = 'https://www.googleapis.com/auth/adwords';
const EMAIL_SCOPES = ['email', 'https://www.googleapis.com/auth/userinfo.email'];
const CLIENT = { id: 'sandbox', secret: 'sandbox-client-secret' };
/** An access token that never expires, and a refresh token. Everyone shares it, so it cannot be revoked. */
const STANDING = 'sandbox';

/** One consent. Its id is its refresh token. A null scope revokes it. */
export interface GrantEntry {
  id: string;
  scope: string | null;
}

const oauthError = (error: string, description: string, status = 400): ServiceReply => ({
  status,
  body: { error, error_description: description },
});

export const revokedGrant = (): ServiceReply => oauthError('invalid_grant', 'Token has been expired or revoked.');

const random = () => randomBytes(16).toString('hex');
const bearerOf = ({ headers }: ServiceRequest) => /^Bearer (.+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? '';

/** Google's sign-in. An access token spells its grant and its expiry, so it outlives a restart. */
export class OAuth {
  private readonly codes = new Map<string, { asked: URLSearchParams; until: number }>();
  private readonly scopes = new Map<string, string | null>();

  constructor(
    private readonly clock: Clock,
    private readonly journal: Journal<GrantEntry>,
    standingScope = ADS_SCOPE,
  ) {
    this.scopes.set(STANDING, `openid email ${standingScope}`);
    for (const { id, scope } of journal.read()) this.scopes.set(id, scope);
  }

  handle(request: ServiceRequest): ServiceReply | undefined {
    const form = new URLSearchParams(request.body.toString());
    switch (`${request.method} ${request.path}`) {
      case 'GET oauth/auth':
        return this.consent(request.url.searchParams);
      case 'POST oauth/token':
        return this.exchange(form);
      case 'POST oauth/revoke':
        return this.revoke(form.get('token') ?? request.url.searchParams.get('token') ?? '');
      case 'GET oauth/userinfo':
        return this.userInfo(bearerOf(request));
      default:
        return undefined;
    }
  }

  /** Undefined unless its token is good. */
  grantedTo = (request: ServiceRequest): string[] | undefined => this.scopesOf(bearerOf(request));

  authenticate(request: ServiceRequest): void {
    const scopes = this.grantedTo(request);
    if (!scopes) throw unauthenticated();
    if (!scopes.includes(ADS_SCOPE)) throw new ApiError(403, 'Request had insufficient authentication scopes.');
  }

  /** Agrees at once, as a person who is signed in to Google. */
  private consent(asked: URLSearchParams): ServiceReply {
    const back = URL.parse(asked.get('redirect_uri') ?? '');
    if (asked.get('client_id') !== CLIENT.id)
      return oauthError('invalid_client', 'The OAuth client was not found.', 401);
    if (!back || asked.get('response_type') !== 'code' || !asked.get('scope'))
      return oauthError('invalid_request', 'redirect_uri, scope and response_type=code are required.');
    const code = `4/${random()}`;
    this.codes.set(code, { asked, until: this.now() + 10 * MINUTE });
    back.searchParams.set('code', code);
    for (const name of ['state', 'scope']) if (asked.has(name)) back.searchParams.set(name, asked.get(name) ?? '');
    return { status: 302, headers: { location: back.href }, body: '' };
  }

  private exchange(form: URLSearchParams): ServiceReply {
    const grantType = form.get('grant_type');
    if (grantType !== 'refresh_token' && grantType !== 'authorization_code')
      return oauthError('unsupported_grant_type', `Invalid grant_type: ${grantType ?? ''}`);
    if (form.get('client_id') !== CLIENT.id || form.get('client_secret') !== CLIENT.secret)
      return oauthError('invalid_client', 'Unauthorized', 401);
    if (grantType === 'authorization_code') return this.redeem(form);
    const grant = form.get('refresh_token') ?? '';
    return this.scopes.get(grant) ? this.issue(grant) : revokedGrant();
  }

  private redeem(form: URLSearchParams): ServiceReply {
    const { asked, until = 0 } = this.codes.get(form.get('code') ?? '') ?? {};
    this.codes.delete(form.get('code') ?? '');
    if (!asked || until <= this.now()) return oauthError('invalid_grant', 'Bad Request');
    if (form.get('redirect_uri') !== asked.get('redirect_uri'))
      return oauthError('redirect_uri_mismatch', 'Bad Request');
    const verifier = form.get('code_verifier') ?? '';
    const proof =
      asked.get('code_challenge_method') === 'S256'
        ? createHash('sha256').update(verifier).digest('base64url')
        : verifier;
    if (proof !== (asked.get('code_challenge') ?? '')) return oauthError('invalid_grant', 'Invalid code verifier.');
    const id = `sandbox-refresh-${random()}`;
    this.record({ id, scope: asked.get('scope') });
    return this.issue(id, asked.get('access_type') === 'offline' ? id : undefined);
  }

  private issue(grant: string, refresh_token?: string): ServiceReply {
    const access_token = `ya29.${digest(grant)}.${this.now() + HOUR}.${random()}`;
    const scope = this.scopes.get(grant);
    return {
      status: 200,
      body: { access_token, expires_in: HOUR / 1000 - 1, refresh_token, scope, token_type: 'Bearer' },
    };
  }

  /** Either kind of token takes the whole grant with it. */
  private revoke(token: string): ServiceReply {
    const id = this.scopes.get(token) ? token : this.grantOf(token);
    if (!id) return oauthError('invalid_token', 'Token expired or revoked');
    if (id !== STANDING) this.record({ id, scope: null });
    return { status: 200, body: {} };
  }

  private userInfo(token: string): ServiceReply {
    const scopes = this.scopesOf(token) ?? [];
    if (scopes.some((scope) => EMAIL_SCOPES.includes(scope))) return { status: 200, body: USER };
    return scopes.includes('openid')
      ? { status: 200, body: { sub: USER.sub } }
      : oauthError('invalid_request', 'Invalid Credentials', 401);
  }

  /** The grant behind an access token that is still good. */
  private grantOf(token: string): string | undefined {
    if (token === STANDING) return token;
    const [, grant, expiry] = /^ya29\.(\w+)\.(\d+)\.\w+$/.exec(token) ?? [];
    return Number(expiry) > this.now()
      ? [...this.scopes].find(([id, scope]) => scope && digest(id) === grant)?.[0]
      : undefined;
  }

  private scopesOf(token: string): string[] | undefined {
    const grant = this.grantOf(token);
    return grant ? words(this.scopes.get(grant) ?? '') : undefined;
  }

  private record(entry: GrantEntry): void {
    this.journal.append(entry);
    this.scopes.set(entry.id, entry.scope);
  }

  private now = () => Math.floor(this.clock.now().getTime());
}

const digest = (grant: string) => createHash('sha256').update(grant).digest('hex').slice(0, 16);
