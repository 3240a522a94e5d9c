import { type Membership, ROLES, type Role } from '../../../domain/access/principal.js';
import { plural } from '../../../domain/text.js';
import { INVITATION_DAYS, mayGrant } from '../../../services/access/invitations.js';
import type { Invitation } from '../../../store/access/invitations.js';
import type { MemberWorkspace } from '../session.js';
import {
  Action,
  Ago,
  Badge,
  Button,
  Buttons,
  Card,
  Check,
  Choices,
  Copyable,
  Disclosure,
  Field,
  Fields,
  Form,
  inWords,
  Notice,
  optionsOf,
  Page,
} from '../ui/index.js';

interface MembersProps {
  workspace: MemberWorkspace;
  members: (Membership & { userId: string; email: string })[];
  invitations: Invitation[];
  accounts: { id: string; name: string }[];
  newLink?: string;
}

const ROLE_HINTS: Record<Role, string> = {
  owner: 'Everything, with policy and the other owners',
  admin: 'Proposes, approves and manages connections',
  member: 'Reads, and proposes if that is allowed',
};

const describeAccess = ({ accountIds }: Membership) =>
  accountIds ? plural(accountIds.length, 'account') : 'All accounts';

function SeatFields({
  workspace,
  accounts,
  seat,
}: Pick<MembersProps, 'workspace' | 'accounts'> & { seat: Membership }) {
  const roles = ROLES.filter((role) => mayGrant(workspace, role));
  return (
    <Fields>
      <Choices
        name="role"
        label="Role"
        options={roles.map((role) => ({ value: role, label: inWords(role), hint: ROLE_HINTS[role] }))}
        chosen={[seat.role ?? '']}
      />
      <Choices
        name="access"
        label="Ad accounts"
        options={[
          { value: 'all', label: 'All, if none is ticked' },
          { value: 'some', label: 'Only those ticked' },
        ]}
        chosen={[seat.accountIds ? 'some' : 'all']}
      />
      {accounts.length > 0 && (
        <Choices name="account" label="Limited to" many options={optionsOf(accounts)} chosen={seat.accountIds ?? []} />
      )}
    </Fields>
  );
}

export const MembersPage = ({ workspace, members, invitations, accounts, newLink }: MembersProps) => (
  <Page
    title="Members"
    description="A change of role or accounts holds from the person's next call, for their agents too."
  >
    {newLink && (
      <Notice tone="good" role="status">
        <div class="stack tight">
          Send them this link. It is shown only now, and works once within {INVITATION_DAYS} days.
          <Copyable text={newLink} />
        </div>
      </Notice>
    )}
    <Card title={`People in ${workspace.name}`}>
      <ul class="list">
        {members.map((member) => (
          <li key={member.userId}>
            <div class="split">
              <strong>{member.email}</strong>
              <span class="row soft">
                {describeAccess(member)} <Badge>{inWords(member.role ?? '')}</Badge>
              </span>
            </div>
            {member.role && mayGrant(workspace, member.role) && (
              <Disclosure summary="Change or remove" form={{ name: 'member', id: member.userId }}>
                <Form name="member" id={member.userId}>
                  <SeatFields {...{ workspace, accounts }} seat={member} />
                  <Buttons>
                    <Button>Save</Button>
                    <Button look="danger" name="remove" value="yes">
                      Remove
                    </Button>
                  </Buttons>
                </Form>
              </Disclosure>
            )}
          </li>
        ))}
        {invitations.map((invitation) => (
          <li key={invitation.id} class="split">
            <div>
              <strong>{invitation.email}</strong> <Badge tone="warn">Invited</Badge>
              <div class="soft">
                {inWords(invitation.role)} · {describeAccess(invitation)} · expires <Ago at={invitation.expiresAt} />
              </div>
            </div>
            {mayGrant(workspace, invitation.role) && (
              <Action name="withdraw-invitation" id={invitation.id}>
                Withdraw
              </Action>
            )}
          </li>
        ))}
      </ul>
    </Card>
    <Card title="Invite someone" description="You get a link to pass on. Countersign sends no mail for it.">
      <Form name="invite">
        <Field type="email" name="email" label="Email" required />
        <SeatFields {...{ workspace, accounts }} seat={{ role: 'member', accountIds: null }} />
        <Buttons>
          <Button look="primary">Make an invitation link</Button>
        </Buttons>
      </Form>
    </Card>
    {workspace.role === 'owner' && (
      <Card title="Proposals">
        <Form name="members-propose">
          <div class="split">
            <Check
              name="membersPropose"
              label="Members may propose, for an owner or admin to approve"
              checked={workspace.membersPropose}
            />
            <Button>Save</Button>
          </div>
        </Form>
      </Card>
    )}
  </Page>
);
