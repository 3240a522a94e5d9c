import { randomBytes } from 'node:crypto';
import { type Membership, type Role, runsWorkspace } from '../../domain/access/principal.js';
import { sha256 } from '../../domain/digest.js';
import { Refusal } from '../../domain/refusal.js';
import { DAY, later } from '../../domain/time.js';
import {
  cancelInvitations,
  closeInvitation,
  type Invitation,
  insertInvitation,
  listOpenInvitations,
} from '../../store/access/invitations.js';
import { listMembers, lockWorkspace, membershipOf, type WorkspaceRecord } from '../../store/access/workspaces.js';
import { inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { type Auth, PASSWORD_LENGTH } from './auth.js';
import { addressFor, checkSeat, reseat, type Seat } from './people.js';

export const INVITATION_DAYS = 7;

/** Only an owner gives, changes or takes away an owner's seat. */
export const mayGrant = (actor: Membership, role: Role): boolean =>
  runsWorkspace(actor) && (role !== 'owner' || actor.role === 'owner');

export function requireGrant(actor: Membership, role: Role): void {
  if (!mayGrant(actor, role)) throw new Refusal('forbidden', 'Only an owner can do that.');
}

/** Returns the link, which is shown once and is for the inviter to pass on. `inviterId` is null for the operator. */
export async function invite(
  { db, clock, publicUrl }: Deps,
  workspace: WorkspaceRecord,
  inviterId: string | null,
  given: string,
  seat: Seat,
): Promise<string> {
  const email = addressFor(workspace, given);
  checkSeat(seat);
  const token = randomBytes(32).toString('base64url');
  const now = clock.now();
  await inTransaction(db, async (transaction) => {
    await lockWorkspace(transaction, workspace.id);
    if ((await listMembers(transaction, workspace.id)).some((member) => member.email === email))
      throw new Refusal('conflict', `${email} is already a member.`);
    if (inviterId) {
      const inviter = await membershipOf(transaction, workspace.id, inviterId);
      requireGrant(inviter, seat.role);
      const earlier = await listOpenInvitations(transaction, { organizationId: workspace.id, email }, now);
      if (earlier.some(({ role }) => !mayGrant(inviter, role)))
        throw new Refusal('forbidden', `${email} is invited as an owner. Only an owner can replace that invitation.`);
    }
    // The newest invitation says what is meant.
    await cancelInvitations(transaction, workspace.id, email);
    await insertInvitation(transaction, {
      ...seat,
      organizationId: workspace.id,
      inviterId,
      email,
      tokenHash: sha256(token),
      status: 'pending',
      createdAt: now,
      expiresAt: later(now, INVITATION_DAYS * DAY),
    });
  });
  return `${publicUrl}/invitations/${token}`;
}

const spent = () =>
  new Refusal('not_found', 'This invitation has been used, was withdrawn, or has expired. Ask for a new one.');

/** An invitation is worth no more than its inviter is now. */
export async function openInvitation({ db, clock }: Deps, token: string): Promise<Invitation> {
  const [invitation] = await listOpenInvitations(db, { tokenHash: sha256(token) }, clock.now());
  if (!invitation) throw spent();
  const { inviterId, organizationId, role } = invitation;
  if (inviterId && !mayGrant(await membershipOf(db, organizationId, inviterId), role)) throw spent();
  return invitation;
}

export async function acceptInvitation(deps: Deps, invitation: Invitation, userId: string): Promise<void> {
  if (!(await closeInvitation(deps.db, invitation, 'accepted'))) throw spent();
  const { role } = await membershipOf(deps.db, invitation.organizationId, userId);
  if (!role) await reseat(deps, invitation.organizationId, userId, invitation);
}

/** For someone without an account. An invitation can never set the password of an account that exists. */
export async function joinWithPassword(
  deps: Deps,
  auth: Auth,
  invitation: Invitation,
  password: string,
): Promise<void> {
  const { min, max } = PASSWORD_LENGTH;
  if (password.length < min || password.length > max)
    throw new Refusal('invalid_password', `Choose a password of ${min} to ${max} characters.`);
  const { internalAdapter, password: hasher } = await auth.$context;
  const { email } = invitation;
  if (await internalAdapter.findUserByEmail(email))
    throw new Refusal('conflict', `${email} already has an account. Sign in, and open the invitation again.`);
  const hash = await hasher.hash(password);
  const { id } = await internalAdapter.createUser({ email, name: email, emailVerified: false }, { method: 'admin' });
  await internalAdapter.linkAccount({ userId: id, providerId: 'credential', accountId: id, password: hash });
  await acceptInvitation(deps, invitation, id);
}
