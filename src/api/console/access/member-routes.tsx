import { ROLES } from '../../../domain/access/principal.js';
import { Refusal } from '../../../domain/refusal.js';
import { invite, requireGrant } from '../../../services/access/invitations.js';
import { reseat, type Seat } from '../../../services/access/people.js';
import { closeInvitation, listOpenInvitations } from '../../../store/access/invitations.js';
import { listMembers, updateWorkspace } from '../../../store/access/workspaces.js';
import { oneOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import type { Visit } from '../visit.js';
import { MembersPage } from './members-page.js';

export function memberRoutes({ deps, pageAt, visitOf }: ConsoleKit): void {
  const { db, clock } = deps;
  const invitationsOf = ({ workspace }: Visit) =>
    listOpenInvitations(db, { organizationId: workspace.id }, clock.now());

  async function membersPage(visit: Visit, newLink?: string) {
    const { workspace } = visit;
    const [members, invitations, { includingDisabled: accounts }] = await Promise.all([
      listMembers(db, workspace.id),
      invitationsOf(visit),
      visit.reach(),
    ]);
    return <MembersPage {...{ workspace, members, invitations, accounts, newLink }} />;
  }

  pageAt(
    '/workspaces/:workspaceId/members',
    (ctx, visitor) => {
      const visit = visitOf(ctx, visitor);
      if (visit.is('workspace_admin')) return visit;
      throw new Refusal('not_found', 'There is no such workspace among those that you manage.');
    },
    (visit) => membersPage(visit),
  )
    .onForm('invite', async (visit, form) =>
      membersPage(
        visit,
        await invite(deps, visit.workspace, visit.visitor.userId, form.get('email') ?? '', await seatIn(form, visit)),
      ),
    )
    .onForm('member', async (visit, form) => {
      const member = (await listMembers(db, visit.workspace.id)).find(({ userId }) => userId === form.get('id'));
      if (!member) return undefined;
      requireGrant(visit.workspace, member.role);
      await reseat(deps, visit.workspace.id, member.userId, form.has('remove') ? null : await seatIn(form, visit));
      // People may take away their own right to this page.
      if (member.userId === visit.visitor.userId) return { goTo: '/' };
      return form.has('remove') ? 'Removed. Their keys and clients no longer work.' : 'Saved.';
    })
    .onForm('withdraw-invitation', async (visit, form) => {
      const invitation = (await invitationsOf(visit)).find(({ id }) => id === form.get('id'));
      if (!invitation) return;
      requireGrant(visit.workspace, invitation.role);
      await closeInvitation(db, invitation, 'canceled');
    })
    .onForm('members-propose', async (visit, form) => {
      visit.require('owner');
      await updateWorkspace(db, visit.workspace.id, { membersPropose: form.has('membersPropose') });
      return 'Saved.';
    });
}

async function seatIn(form: URLSearchParams, visit: Visit): Promise<Seat> {
  const role = oneOf(form, 'role', ROLES);
  requireGrant(visit.workspace, role);
  const reach = await visit.reach();
  const accountIds = form.getAll('account').map((id) => reach.require(id, reach.includingDisabled).id);
  // Ticking accounts is taken as meant, even if "all" was left selected.
  return {
    role,
    accountIds: accountIds.length > 0 || oneOf(form, 'access', ['all', 'some']) === 'some' ? accountIds : null,
  };
}
