import type { Workspace } from '../../../domain/access/principal.js';
import type { Invitation } from '../../../store/access/invitations.js';
import { useFrame } from '../frame.js';
import { signInPath } from '../session.js';
import { Button, Buttons, Form, LonePage } from '../ui/index.js';
import { NewPassword } from './controls.js';

export function InvitationPage({ invitation, workspace }: { invitation: Invitation; workspace: Workspace }) {
  const { visitor, path } = useFrame();
  return (
    <LonePage title={`Join ${workspace.name}`} sandbox={workspace.kind === 'sandbox'}>
      <p>
        {invitation.email} is invited as {invitation.role}.
      </p>
      <Form action={path}>
        {!visitor && <NewPassword name="password" />}
        <Buttons>
          <Button look="primary">Join</Button>
        </Buttons>
      </Form>
      {!visitor && (
        <p class="soft">
          If you have an account, or use single sign-on, <a href={signInPath(path)}>sign in first</a>.
        </p>
      )}
    </LonePage>
  );
}
