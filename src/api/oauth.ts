import Router from '@koa/router';
import type { Middleware } from 'koa';
import { z } from 'zod';
import { SCOPES } from '../domain/access/principal.js';
import { unique } from '../domain/collections.js';
import { visibleText } from '../domain/text.js';
import { RESOURCE_METADATA_PATH } from '../mcp/admit.js';
import { AUTH_PATH, type Auth } from '../services/access/auth.js';
import { mcpUrlOf } from '../services/access/credentials.js';
import { OFFLINE } from '../services/access/oauth.js';
import type { Deps } from '../services/deps.js';
import { forward, limitByAddress } from './auth-library.js';
import { parseJson, readText } from './body.js';
import { allowOrigin } from './guards.js';

export const AUTHORIZE_PATH = `${AUTH_PATH}/oauth2/authorize`;

/** What a registration may say. The rest is dropped, above all addresses that the library would call. */
const REGISTERED = [
  'client_name',
  'redirect_uris',
  'token_endpoint_auth_method',
  'application_type',
  'software_id',
  'software_version',
];

/** These carry no cookie, so any page may call them. */
const openToBrowsers: Middleware = (ctx, next) => (allowOrigin(ctx, '*') ? undefined : next());

/** Clients ask for scopes of their own, or none. Each is offered ours that it named, or else all of them. */
function offeredScopes(asked: string | null): string {
  const named = SCOPES.filter((scope) => asked?.split(' ').includes(scope));
  return unique(['read', ...(named.length > 0 ? named : SCOPES), OFFLINE]).join(' ');
}

/** A client may name the address that it was given, with its `?toolsets=`, or no resource at all. */
function normaliseResource(deps: Deps, params: URLSearchParams, fallback?: string): void {
  const resource = params.get('resource')?.replace(/\/?(\?.*)?$/s, '') ?? fallback;
  if (resource === mcpUrlOf(deps)) params.set('resource', resource);
}

/** The OAuth 2.1 server, and the documents by which clients find it. */
export function oauthRoutes(deps: Deps, auth: Auth): Router {
  const router = new Router();
  const limited: Middleware = async (ctx, next) => {
    await limitByAddress(deps, ctx, 'requests');
    await next();
  };
  const open = (method: 'GET' | 'POST', paths: string[], ...handlers: Middleware[]) =>
    router.register(paths, [method, 'OPTIONS'], [openToBrowsers, ...handlers]);

  open('GET', [RESOURCE_METADATA_PATH, '/.well-known/oauth-protected-resource'], (ctx) => {
    ctx.body = {
      resource: mcpUrlOf(deps),
      resource_name: 'Countersign',
      authorization_servers: [deps.publicUrl + AUTH_PATH],
      scopes_supported: SCOPES,
      bearer_methods_supported: ['header'],
    };
  });

  // Clients of the 2025-03-26 revision look at the root.
  open(
    'GET',
    [`/.well-known/oauth-authorization-server${AUTH_PATH}`, '/.well-known/oauth-authorization-server'],
    async (ctx) => {
      const metadata = Object.entries(await auth.api.getOAuthServerConfig());
      ctx.body = Object.fromEntries(metadata.filter(([name]) => !/^(dpop|introspection|backchannel)/.test(name)));
    },
  );

  open('POST', [`${AUTH_PATH}/oauth2/register`], async (ctx) => {
    await limitByAddress(deps, ctx, 'registrations');
    const given = z
      .record(z.string(), z.unknown())
      .catch({})
      .parse(parseJson(await readText(ctx, 16_384)));
    const kept = Object.fromEntries(REGISTERED.map((name) => [name, given[name] ?? undefined]));
    await forward(auth, ctx, {
      body: JSON.stringify(
        { ...kept, grant_types: ['authorization_code', 'refresh_token'], response_types: ['code'] },
        (_name, value) => (typeof value === 'string' ? visibleText(value) : value),
      ),
    });
  });

  router.get(AUTHORIZE_PATH, limited, async (ctx) => {
    const query = new URLSearchParams(ctx.querystring);
    query.set('scope', offeredScopes(query.get('scope')));
    normaliseResource(deps, query, mcpUrlOf(deps));
    await forward(auth, ctx, { query: String(query) });
  });

  open('POST', [`${AUTH_PATH}/oauth2/token`], limited, async (ctx) => {
    const form = new URLSearchParams(await readText(ctx));
    normaliseResource(deps, form);
    // A refresh keeps what was consented to. Clients ask again for all that they first asked for.
    form.delete('scope');
    await forward(auth, ctx, { body: String(form) });
  });

  open('POST', [`${AUTH_PATH}/oauth2/revoke`], limited, (ctx) => forward(auth, ctx));
  return router;
}
