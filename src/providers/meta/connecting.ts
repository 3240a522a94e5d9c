import { z } from 'zod';
import { Refusal } from '../../domain/refusal.js';
import type { Access, Discovery, Login } from '../platform.js';
import { attempt, PlatformError } from '../platform-error.js';
import { budgetUnitOf } from './currency.js';
import { toProfile } from './entities.js';
import { Graph, type MetaSettings } from './graph.js';
import { accountNode, FIELDS, named } from './nodes.js';

const PERMISSIONS =
  'ads_read,ads_management,business_management,pages_show_list,pages_read_engagement,pages_manage_ads';

/** The app that a simulator at another address answers to, so that a real app's secret is never sent there. */
const SIMULATED_APP = { id: 'sandbox', secret: 'sandbox-app-secret' };

const tokenFacts = z.object({
  data: z.object({
    scopes: z.array(z.string()).optional(),
    expires_at: z.number().default(0),
    data_access_expires_at: z.number().default(0),
  }),
});
const issuedToken = z.object({ access_token: z.string() });

export function parseSecret(text: string): Access['secret'] {
  const words = text.trim().split(/\s+/);
  const [accessToken, appSecret] = words;
  if (accessToken && words.length <= 2 && words.every((word) => /^[\w|.-]{1,2000}$/.test(word)))
    return { accessToken, ...(appSecret && { appSecret }) };
  const form =
    'Give the access token alone, as UTF-8 text without quotes, and optionally the app secret on a second line.';
  throw new Refusal('invalid_token', `That is not a Meta token. ${form}`);
}

export async function discover(settings: MetaSettings, access: Access): Promise<Discovery> {
  const warnings = new Set<string>();
  const graph = new Graph({ ...settings, onUpgrade: (warning) => warnings.add(warning) }, access);
  const me = await graph.get('me', { fields: 'id,name' }, named);
  // Meta tells these only to the app, or to a token of one of its own people. Others still connect.
  const asker = access.secret.appId
    ? { ...access, secret: { accessToken: `${access.secret.appId}|${access.secret.appSecret}` } }
    : access;
  const facts = await attempt(
    new Graph(settings, asker).get('debug_token', { input_token: access.secret.accessToken }, tokenFacts),
  );
  // Connecting without an answer would record a token that never expires, and nobody would be warned.
  if (facts instanceof PlatformError && !facts.permanent && facts.kind !== 'unauthorized')
    throw new PlatformError(facts.kind, 'Meta did not say when the token expires. Try again.');
  const {
    scopes = null,
    expires_at = 0,
    data_access_expires_at = 0,
  } = facts instanceof PlatformError ? {} : facts.data;
  // Zero means never.
  const ends = [expires_at, data_access_expires_at].filter((seconds) => seconds > 0);
  const expiresAt = ends.length > 0 ? new Date(Math.min(...ends) * 1000) : null;

  const discovery: Discovery = { externalId: me.id, name: me.name, scopes, expiresAt, accounts: [], unsupported: [] };
  for (const node of await graph.all('me/adaccounts', { fields: FIELDS.account }, accountNode)) {
    const unit = budgetUnitOf(node.currency);
    if (unit) discovery.accounts.push(toProfile(node, unit));
    else
      discovery.unsupported.push({
        externalId: node.id,
        reason: `Countersign does not know Meta's unit for ${node.currency}.`,
      });
  }
  return { ...discovery, warnings: [...warnings] };
}

export function loginAt(settings: MetaSettings, baseUrl: string | null): Login | null {
  const app = baseUrl ? { ...SIMULATED_APP, configId: undefined, loginUrl: '' } : settings.app;
  if (!app) return null;
  const graph = new Graph(settings, { baseUrl, secret: { clientSecret: app.secret } });
  const exchange = async (params: object) =>
    (await graph.get('oauth/access_token', { client_id: app.id, client_secret: app.secret, ...params }, issuedToken))
      .access_token;
  return {
    url(redirect_uri, state) {
      const asked: Record<string, string> = app.configId ? { config_id: app.configId } : { scope: PERMISSIONS };
      return `${baseUrl ?? `${app.loginUrl}/${settings.version}`}/dialog/oauth?${new URLSearchParams({ client_id: app.id, redirect_uri, state, response_type: 'code', ...asked })}`;
    },
    async finish(redirect_uri, code) {
      const first = await exchange({ redirect_uri, code });
      // A person's token lasts an hour or two until it is exchanged. A system user's cannot be, and needs no exchange.
      const lasting = await attempt(exchange({ grant_type: 'fb_exchange_token', fb_exchange_token: first }));
      if (lasting instanceof PlatformError && !app.configId)
        throw new PlatformError(lasting.kind, 'Meta gave no long-lived token. Try again.');
      return { accessToken: lasting instanceof PlatformError ? first : lasting, appId: app.id, appSecret: app.secret };
    },
  };
}

export const revoke = (settings: MetaSettings, access: Access): Promise<void> =>
  new Graph(settings, access).delete('me/permissions');
