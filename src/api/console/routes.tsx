import Router from '@koa/router';
import { Refusal } from '../../domain/refusal.js';
import type { Auth } from '../../services/access/auth.js';
import type { Deps } from '../../services/deps.js';
import { toHttpError } from '../guards.js';
import { accountRoutes } from './access/account-routes.js';
import { connectionRoutes } from './access/connection-routes.js';
import { consentRoutes } from './access/consent-routes.js';
import { invitationRoutes } from './access/invitation-routes.js';
import { memberRoutes } from './access/member-routes.js';
import { signInRoutes } from './access/sign-in-routes.js';
import { adAccountRoutes } from './accounts/routes.js';
import { assetRoutes } from './assets.js';
import { automationRoutes } from './automations/routes.js';
import { channelRoutes } from './channels/routes.js';
import { slackLinkRoutes } from './channels/slack-routes.js';
import { fieldsOf } from './form-values.js';
import type { Frame } from './frame.js';
import { historyRoutes } from './history/routes.js';
import { inboxRoutes } from './inbox/routes.js';
import { integrationRoutes } from './integrations/routes.js';
import { setupRoutes } from './integrations/setup-routes.js';
import { createKit } from './kit.js';
import { mediaRoutes } from './launches/media.js';
import { launchRoutes } from './launches/routes.js';
import { ProblemPage } from './problem-page.js';
import { render } from './render.js';
import { reviewRoutes } from './review/routes.js';
import { splitTestRoutes } from './review/split-test-routes.js';
import { settingsRoutes } from './settings/routes.js';
import { signalPageRoutes } from './signals/routes.js';
import { startRoutes } from './start/routes.js';
import { toolRoutes } from './tools/routes.js';

const AREAS = [
  signInRoutes,
  accountRoutes,
  memberRoutes,
  invitationRoutes,
  connectionRoutes,
  adAccountRoutes,
  automationRoutes,
  consentRoutes,
  setupRoutes,
  inboxRoutes,
  reviewRoutes,
  historyRoutes,
  channelRoutes,
  slackLinkRoutes,
  splitTestRoutes,
  integrationRoutes,
  settingsRoutes,
  toolRoutes,
  signalPageRoutes,
  launchRoutes,
  mediaRoutes,
  startRoutes,
];

export function consoleRoutes(deps: Deps, auth: Auth): Router {
  const router = new Router();
  assetRoutes(router);

  router.use(async (ctx, next) => {
    const { method, path } = ctx;
    ctx.state.frame = { now: deps.clock.now(), method, path, query: fieldsOf(ctx.querystring) } satisfies Frame;
    try {
      await next();
    } catch (error) {
      const { status, message, headers } = toHttpError(deps, error);
      ctx.set(headers);
      render(ctx, <ProblemPage status={status} message={message} />, { status });
    }
  });

  const kit = createKit(deps, auth, router);
  for (const addRoutes of AREAS) addRoutes(kit);
  router.get(
    ['/workspaces/*rest', '/actions/*rest'],
    kit.signedIn(() => {
      throw new Refusal('not_found', 'There is no such page.');
    }),
  );
  return router;
}
