import { Refusal } from '../../../domain/refusal.js';
import { termsOf } from '../../../providers/catalogue.js';
import { completeSetup, openSetup, type Setup } from '../../../services/integrations/setup-links.js';
import { connectorOf } from '../../../services/integrations/sources.js';
import type { ConsoleKit } from '../kit.js';
import { render } from '../render.js';
import { redirect, type Visitor } from '../session.js';
import { ConnectedPage, SetupPage } from './setup-page.js';

const CALLBACK_PATH = '/connect/callback';

export function setupRoutes({ deps, router, signedIn, onForm }: ConsoleKit): void {
  const callbackUrl = deps.publicUrl + CALLBACK_PATH;
  const loginFor = ({ link, baseUrl }: Setup) => connectorOf(deps, link.provider).login(baseUrl);
  /** Ties the platform's answer to the browser session that asked for it. An agent knows the link, but not this. */
  const stateFor = (linkId: string, { formToken }: Visitor) =>
    `${linkId}.${deps.keyring.sign('setup', `${linkId} ${formToken}`)}`;

  router.get(
    CALLBACK_PATH,
    signedIn(async (ctx, visitor) => {
      const { state, code } = ctx.query;
      const [linkId = ''] = String(state).split('.');
      if (state !== stateFor(linkId, visitor))
        throw new Refusal('forbidden', 'This answer is not to a request from this browser. Open the setup link again.');
      const setup = await openSetup(deps, linkId, visitor.userId);
      const login = loginFor(setup);
      if (!login || typeof code !== 'string')
        throw new Refusal('not_authorised', 'The platform did not give access. Open the setup link again to retry.');
      const connected = await completeSetup(deps, setup, await login.finish(callbackUrl, code), 'oauth');
      render(ctx, <ConnectedPage setup={setup} {...connected} />);
    }),
  );

  router.get(
    '/connect/:linkId',
    signedIn(async (ctx, visitor) => {
      const setup = await openSetup(deps, ctx.params.linkId ?? '', visitor.userId);
      render(ctx, <SetupPage setup={setup} hasLogin={Boolean(loginFor(setup))} />, {
        leadsAway: true,
      });
    }),
  );

  onForm('/connect/:linkId', async (ctx, form, visitor) => {
    const setup = await openSetup(deps, ctx.params.linkId ?? '', visitor.userId);
    const login = form.has('login') && loginFor(setup);
    if (login) return redirect(ctx, login.url(callbackUrl, stateFor(setup.link.id, visitor)));
    const { provider } = setup.link;
    const pasted = termsOf(provider).fields.map(({ name }) => form.get(name) ?? '');
    const secret = connectorOf(deps, provider).parseSecret(pasted.join('\n'));
    render(ctx, <ConnectedPage setup={setup} {...(await completeSetup(deps, setup, secret, 'token'))} />);
  });
}
