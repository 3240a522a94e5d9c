import { isSameSecret } from '../../../domain/digest.js';
import { Refusal } from '../../../domain/refusal.js';
import { termsOf } from '../../../providers/catalogue.js';
import { completeSetup, openSetup, type Setup } from '../../../services/integrations/setup-links.js';
import { connectorOf } from '../../../services/integrations/sources.js';
import { textOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import { render } from '../render.js';
import type { Visitor } from '../session.js';
import { ConnectedPage, SetupPage } from './setup-page.js';

const CALLBACK_PATH = '/connect/callback';

/** What is no secret, such as which property to read, travels with the sign-in. */
function choicesIn(form: URLSearchParams, { link }: Setup): string {
  const chosen = new URLSearchParams();
  for (const { name, plain } of termsOf(link.provider).fields) {
    const value = textOf(form, name)?.slice(0, 200);
    if (plain && value) chosen.set(name, value);
  }
  return Buffer.from(String(chosen)).toString('base64url');
}

export function setupRoutes({ deps, router, signedIn, pageAt }: ConsoleKit): void {
  const callbackUrl = deps.publicUrl + CALLBACK_PATH;
  const loginFor = ({ link, baseUrl }: Setup) => connectorOf(deps, link.provider).login(baseUrl);
  /** Ties the platform's answer to the browser session that asked for it. An agent knows the link, but not this. */
  const stateFor = (linkId: string, choices: string, { formToken }: Visitor) =>
    `${linkId}.${choices}.${deps.keyring.sign('setup', `${linkId} ${choices} ${formToken}`)}`;

  router.get(
    CALLBACK_PATH,
    signedIn(async (ctx, visitor) => {
      const { state, code } = ctx.query;
      const [linkId = '', choices = ''] = String(state).split('.');
      if (!isSameSecret(String(state), stateFor(linkId, choices, visitor)))
        throw new Refusal('forbidden', 'This answer is not to a request from this browser. Open the setup link again.');
      const setup = await openSetup(deps, linkId, visitor.userId);
      const login = loginFor(setup);
      if (!login || typeof code !== 'string')
        throw new Refusal('not_authorised', 'The platform did not give access. Open the setup link again to retry.');
      const chosen = Object.fromEntries(new URLSearchParams(Buffer.from(choices, 'base64url').toString()));
      const secret = { ...chosen, ...(await login.finish(callbackUrl, code)) };
      render(ctx, <ConnectedPage setup={setup} {...(await completeSetup(deps, setup, secret, 'oauth'))} />);
    }),
  );

  pageAt(
    '/connect/:linkId',
    async (ctx, visitor) => ({ visitor, setup: await openSetup(deps, ctx.params.linkId ?? '', visitor.userId) }),
    ({ setup }) => <SetupPage setup={setup} hasLogin={Boolean(loginFor(setup))} />,
    { leadsAway: true },
  ).onForm('', async ({ visitor, setup }, form) => {
    const login = form.has('login') && loginFor(setup);
    if (login) return { goTo: login.url(callbackUrl, stateFor(setup.link.id, choicesIn(form, setup), visitor)) };
    const { provider } = setup.link;
    const pasted = termsOf(provider).fields.map(({ name }) => form.get(name) ?? '');
    const secret = connectorOf(deps, provider).parseSecret(pasted.join('\n'));
    return <ConnectedPage setup={setup} {...(await completeSetup(deps, setup, secret, 'token'))} />;
  });
}
