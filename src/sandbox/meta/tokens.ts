import { createHmac, randomBytes } from 'node:crypto';
import { DAY, HOUR } from '../../domain/time.js';
import type { ServiceReply } from '../service.js';
import { type Actor, personNamed, SYSTEM_USER } from './actors.js';
import { badParam, GraphError } from './errors.js';
import type { Data, World } from './world.js';

const SYSTEM_USER_TOKEN = 'sandbox';
/** With a name after it, the token of a colleague who works in Ads Manager. */
const PERSON_TOKEN = 'sandbox-as-';
const PAGE_TOKEN = 'sandbox-page-';
const APP = { id: 'sandbox', secret: 'sandbox-app-secret' };
const SCOPES = ['ads_read', 'ads_management', 'business_management', 'pages_show_list', 'pages_manage_ads'];

export const actorOf = (token: string): Actor =>
  token.startsWith(PERSON_TOKEN) ? personNamed(token.slice(PERSON_TOKEN.length)) : SYSTEM_USER;

export const tokenOfPage = (pageId: unknown): string => `${PAGE_TOKEN}${pageId}`;

/** Facebook Login, and the tokens that it gives. A token spells its own expiry, so it outlives a restart. */
export class Tokens {
  private readonly codes = new Map<string, string>();
  private readonly revoked = new Set<string>();

  constructor(private readonly world: World) {}

  authenticate(token: unknown, proof: unknown): string {
    if (!token) throw new GraphError(104, 'An access token is required to request this resource.');
    const expiry = this.expiryOf(token);
    if (expiry === undefined) throw new GraphError(190, `Malformed access token ${token}`);
    if (this.revoked.has(String(token)))
      throw new GraphError(190, 'Error validating access token: The user has not authorized the application.', {
        subcode: 458,
      });
    if (!this.isValid(token))
      throw new GraphError(190, 'Error validating access token: Session has expired.', { subcode: 463 });

    const { metaAppSecret } = this.world.settings;
    const expected = createHmac('sha256', metaAppSecret ?? APP.secret)
      .update(String(token))
      .digest('hex');
    if (proof ? proof === expected : !metaAppSecret) return String(token);
    const message = proof
      ? 'Invalid appsecret_proof provided in the API argument'
      : 'API calls from the server require an appsecret_proof argument';
    throw new GraphError(100, message, { type: 'GraphMethodException' });
  }

  /** Agrees at once, as a person who is signed in to Facebook and has agreed before. */
  dialog({ client_id, redirect_uri, state }: Data): ServiceReply {
    const back = URL.parse(String(redirect_uri));
    if (client_id !== APP.id || !back) throw badParam('client_id and redirect_uri must be those of an app');
    const code = randomBytes(16).toString('hex');
    this.codes.set(code, String(redirect_uri));
    back.searchParams.set('code', code);
    back.searchParams.set('state', String(state ?? ''));
    return { status: 302, headers: { location: back.href }, body: '' };
  }

  exchange({ client_id, client_secret, code, redirect_uri, grant_type, fb_exchange_token }: Data): Data {
    if (client_id !== APP.id || client_secret !== APP.secret)
      throw new GraphError(1, 'Error validating client secret.');
    if (grant_type === 'fb_exchange_token') {
      if (!this.isValid(fb_exchange_token)) throw new GraphError(190, 'Invalid OAuth access token.');
      return this.issue(60 * DAY);
    }
    if (this.codes.get(String(code)) !== String(redirect_uri))
      throw badParam('This code has been used, or was issued for another redirect_uri');
    this.codes.delete(String(code));
    return this.issue(HOUR);
  }

  debug({ input_token }: Data): Data {
    const expiry = this.expiryOf(input_token);
    const facts = {
      app_id: APP.id,
      type: expiry ? 'USER' : 'SYSTEM_USER',
      expires_at: expiry,
      data_access_expires_at: 0,
      scopes: SCOPES,
    };
    return {
      data: expiry === undefined ? { is_valid: false } : { ...facts, is_valid: this.isValid(input_token) },
    };
  }

  /** Everyone shares the system user's token, so that one cannot be revoked. */
  revoke(token: string): Data {
    if (token !== SYSTEM_USER_TOKEN) this.revoked.add(token);
    return { success: true };
  }

  private isValid(token: unknown): boolean {
    const expiry = this.expiryOf(token);
    if (expiry === undefined || this.revoked.has(String(token))) return false;
    return expiry === 0 || expiry * 1000 > this.world.now();
  }

  private issue(lifeMs: number): Data {
    const access_token = `sandbox-${Math.floor((this.world.now() + lifeMs) / 1000)}-${randomBytes(8).toString('hex')}`;
    return { access_token, token_type: 'bearer', expires_in: lifeMs / 1000 };
  }

  /** In Unix seconds, with 0 for never. Undefined for what is no token. */
  private expiryOf(token: unknown): number | undefined {
    if (token === SYSTEM_USER_TOKEN || token === `${APP.id}|${APP.secret}`) return 0;
    if ([PERSON_TOKEN, PAGE_TOKEN].some((start) => String(token).startsWith(start))) return 0;
    const seconds = /^sandbox-(\d+)-\w+$/.exec(String(token))?.[1];
    return seconds ? Number(seconds) : undefined;
  }
}
