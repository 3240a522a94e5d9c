import { workspacePath } from '../frame.js';
import type { Visitor } from '../session.js';
import { Action, Button, Buttons, Card, Field, Form, inWords, Named, Page, Table, Time } from '../ui/index.js';
import { NewPassword, PasskeyButton } from './controls.js';

interface AccountProps {
  visitor: Visitor;
  hasPassword: boolean;
  /** Null where this server's address cannot have any. */
  passkeys: { id: string; createdAt: Date }[] | null;
}

export const AccountPage = ({ visitor, hasPassword, passkeys }: AccountProps) => (
  <Page title="Your account" description={visitor.email} scripts={['passkeys']}>
    <Card title="Workspaces">
      <Table
        label="Workspaces"
        rows={visitor.workspaces}
        columns={[
          { label: 'Workspace', cell: (workspace) => <Named href={workspacePath(workspace)}>{workspace.name}</Named> },
          { label: 'Your role', cell: ({ role }) => inWords(role ?? '') },
          {
            label: 'Access',
            kind: 'controls',
            cell: (workspace) => <a href={workspacePath(workspace, '/connections')}>Your clients and keys</a>,
          },
        ]}
      />
    </Card>
    <div class="columns even">
      <Card
        title="Password"
        description={hasPassword ? 'Changing it signs you out everywhere else.' : 'Set one to sign in without a link.'}
      >
        <Form name="password">
          {hasPassword && (
            <Field
              type="password"
              name="currentPassword"
              label="Current password"
              autocomplete="current-password"
              required
            />
          )}
          <NewPassword name="newPassword" />
          <Buttons>
            <Button>Save password</Button>
          </Buttons>
        </Form>
      </Card>
      <Card title="Passkeys" description="Sign in with your device's fingerprint, face or PIN.">
        {passkeys?.map(({ id, createdAt }) => (
          <div key={id} class="split">
            <span>
              Passkey added <Time at={createdAt} />
            </span>
            <Action name="remove-passkey" id={id} look="danger">
              Remove
            </Action>
          </div>
        ))}
        {passkeys ? (
          <PasskeyButton ceremony="add" label="Add a passkey" />
        ) : (
          <p class="soft">Passkeys need this server to have a host name, such as localhost, in COUNTERSIGN_URL.</p>
        )}
      </Card>
    </div>
  </Page>
);
