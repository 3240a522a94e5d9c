import type { RouterContext } from '@koa/router';
import { Refusal } from '../../../domain/refusal.js';
import { acceptInvitation, joinWithPassword, openInvitation } from '../../../services/access/invitations.js';
import { getWorkspace } from '../../../store/access/workspaces.js';
import { limitByAddress } from '../../auth-library.js';
import { frameOf, workspacePath } from '../frame.js';
import type { ConsoleKit } from '../kit.js';
import { render } from '../render.js';
import { findVisitor, passOnCookies, readForm, redirect } from '../session.js';
import { InvitationPage } from './invitation-page.js';

/** Whoever holds the link may come, signed in or not. */
export function invitationRoutes({ deps, auth, router }: ConsoleKit): void {
  async function open(ctx: RouterContext) {
    const [invitation, visitor] = await Promise.all([
      openInvitation(deps, ctx.params.token ?? ''),
      findVisitor(deps, auth, ctx),
    ]);
    frameOf(ctx).visitor = visitor;
    return { invitation, visitor };
  }

  router.get('/invitations/:token', async (ctx) => {
    const { invitation } = await open(ctx);
    const workspace = await getWorkspace(deps.db, invitation.organizationId);
    render(ctx, <InvitationPage invitation={invitation} workspace={workspace} />);
  });

  router.post('/invitations/:token', async (ctx) => {
    await limitByAddress(deps, ctx, 'requests');
    const { invitation, visitor } = await open(ctx);
    const password = (await readForm(deps, ctx, visitor ?? null)).get('password') ?? '';
    const { email } = invitation;
    if (visitor && visitor.email !== email)
      throw new Refusal('forbidden', `This invitation is for ${email}. Sign out first.`);
    if (visitor) {
      await acceptInvitation(deps, invitation, visitor.userId);
    } else {
      await joinWithPassword(deps, auth, invitation, password);
      passOnCookies(ctx, (await auth.api.signInEmail({ body: { email, password }, returnHeaders: true })).headers);
    }
    redirect(ctx, workspacePath({ id: invitation.organizationId }));
  });
}
