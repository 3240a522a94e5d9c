import { APIError } from 'better-auth/api';
import { SCOPES } from '../../../domain/access/principal.js';
import { Refusal } from '../../../domain/refusal.js';
import { clipped, visibleText } from '../../../domain/text.js';
import { connectionFor, consentingTo, OAUTH_PAGES, OFFLINE } from '../../../services/access/oauth.js';
import { findOAuthClient } from '../../../store/access/oauth.js';
import { AUTHORIZE_PATH } from '../../oauth.js';
import type { ConsoleKit } from '../kit.js';
import { render } from '../render.js';
import { headersOf, noWorkspace, redirect, signInPath } from '../session.js';
import { ConsentPage } from './consent-page.js';

const REQUEST_PARAMS = [
  'response_type',
  'client_id',
  'redirect_uri',
  'scope',
  'state',
  'code_challenge',
  'code_challenge_method',
  'resource',
];

const outOfDate = () =>
  new Refusal('invalid_request', 'This request has expired, or is not whole. Start again from your client.');

export function consentRoutes({ deps, auth, router, signedIn, onForm }: ConsoleKit): void {
  /** The library signed this query, and checks that when the form comes back. */
  async function describeRequest(signedQuery: string) {
    const query = new URLSearchParams(signedQuery);
    const client = await findOAuthClient(deps.db, visibleText(query.get('client_id') ?? ''));
    const returnsTo = URL.parse(query.get('redirect_uri') ?? '');
    if (!client || !returnsTo) throw outOfDate();
    return {
      clientId: client.clientId,
      name: clipped(visibleText(client.name ?? '').trim(), 100) || 'An unnamed client',
      publisher: URL.parse(client.clientId)?.host,
      returnsTo: `${returnsTo.protocol}//${returnsTo.host}`,
      scopes: SCOPES.filter((scope) => query.get('scope')?.split(' ').includes(scope)),
    };
  }

  router.get(OAUTH_PAGES.login, (ctx) => {
    const request = new URLSearchParams(
      [...new URLSearchParams(ctx.querystring)].filter(([name]) => REQUEST_PARAMS.includes(name)),
    );
    redirect(ctx, signInPath(`${AUTHORIZE_PATH}?${request}`));
  });

  router.get(
    OAUTH_PAGES.consent,
    signedIn(async (ctx, visitor) => {
      if (visitor.workspaces.length === 0) throw noWorkspace();
      render(
        ctx,
        <ConsentPage visitor={visitor} signedQuery={ctx.querystring} client={await describeRequest(ctx.querystring)} />,
        { leadsAway: true },
      );
    }),
  );

  onForm(OAUTH_PAGES.consent, async (ctx, form, { userId, workspaces }) => {
    const oauth_query = form.get('request') ?? '';
    const client = await describeRequest(oauth_query);
    const scopes = client.scopes.filter((scope) => scope === 'read' || form.getAll('scope').includes(scope));
    const accept = form.get('decision') === 'allow';
    const answer = () =>
      auth.api
        .oauth2Consent({
          body: { accept, oauth_query, scope: [...scopes, OFFLINE].join(' ') },
          headers: headersOf(ctx),
          asResponse: true,
        })
        .catch((error) => {
          throw error instanceof APIError ? outOfDate() : error;
        });

    const workspaceId = workspaces.find(({ id }) => id === form.get('workspaceId'))?.id;
    if (accept && !workspaceId) throw new Refusal('invalid_form', 'Choose one of your workspaces.');
    const connectionId =
      accept &&
      workspaceId &&
      (await connectionFor(deps, { workspaceId, userId, oauthClientId: client.clientId, name: client.name, scopes }));
    const reply = await (connectionId ? consentingTo.run(connectionId, answer) : answer());
    const url = reply.headers.get('location') ?? ((await reply.json()) as { url?: string }).url;
    if (!url) throw outOfDate();
    redirect(ctx, url);
  });
}
