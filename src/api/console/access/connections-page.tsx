import { SCOPES } from '../../../domain/access/principal.js';
import { MOST_DAYS } from '../../../services/access/grants.js';
import {
  Action,
  Ago,
  Button,
  Buttons,
  Card,
  Copyable,
  Disclosure,
  Empty,
  Field,
  Fields,
  Form,
  Named,
  Notice,
  optionsOf,
  Page,
  Select,
  Table,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import { ClientGuide } from './client-guide.js';
import type { grantsOf } from './connection-routes.js';
import { ScopeChoices } from './controls.js';

export type Issued = { token: string } | { url: string; secret: string };

interface ConnectionsProps {
  visit: Visit;
  grants: Awaited<ReturnType<typeof grantsOf>>;
  accounts: { id: string; name: string }[];
  mcpUrl: string;
  issued?: Issued;
}

const KINDS: Record<string, string> = {
  workspace_key: 'Workspace key',
  account_token: 'Account token',
  oauth: 'Signed in with OAuth',
};

type Credential = ConnectionsProps['grants']['credentials'][number];

function powersOf({ scopes, tier, accountId }: Credential, accounts: ConnectionsProps['accounts']): string {
  if (!tier) return scopes.length === SCOPES.length ? 'Use every tool' : scopes.join(', ');
  const account = accounts.find(({ id }) => id === accountId)?.name ?? 'one account';
  return `${tier === 'read' ? 'Read' : 'Read and propose in'} ${account}`;
}

const Revoke = ({ form, id, name, effect }: { form: string; id: string; name: string; effect: string }) => (
  <Action
    name={form}
    id={id}
    look="danger"
    label={`Revoke ${name}`}
    confirm={{ title: `Revoke ${name}?`, body: effect, button: 'Revoke it' }}
  >
    Revoke
  </Action>
);

export const ConnectionsPage = ({ visit, grants, accounts, mcpUrl, issued }: ConnectionsProps) => (
  <Page
    title="Clients and keys"
    description="The agents that can read this workspace and propose changes. None of them can approve one."
  >
    {issued && <Secret issued={issued} mcpUrl={mcpUrl} />}
    <Card title="Connected" description="Each acts for one member, with that member's role and accounts.">
      <Table
        label="Clients and keys"
        rows={grants.credentials}
        empty={
          <Empty icon="key" title="No client is connected">
            Add this server to a client, as shown below.
          </Empty>
        }
        columns={[
          { label: 'Name', cell: ({ name, kind }) => <Named note={KINDS[kind]}>{name}</Named> },
          { label: 'Acts for', cell: ({ email }) => email },
          { label: 'May', cell: (credential) => powersOf(credential, accounts) },
          { label: 'Expires', cell: ({ expiresAt }) => (expiresAt ? <Ago at={expiresAt} /> : 'Never') },
          {
            label: 'Revoke',
            kind: 'controls',
            cell: ({ id, name }) => (
              <Revoke
                form="revoke"
                {...{ id, name }}
                effect="Its next call is refused, and its proposals that have not been applied are stopped."
              />
            ),
          },
        ]}
      />
    </Card>
    <div class="columns even">
      <Card
        title="Connect a client"
        description="Give it the address. It sends you here to sign in and choose what it may do."
      >
        <ClientGuide mcpUrl={mcpUrl} />
      </Card>
      <Card title="Issue a key" description="For a script, or a client that cannot sign in. It acts for you.">
        <div class="stack tight">
          <Disclosure summary="A workspace key" form={{ name: 'key' }}>
            <Form name="key">
              <NameAndExpiry />
              <ScopeChoices offered={SCOPES} chosen={['read', 'actions:prepare']} />
              <Buttons>
                <Button look="primary">Issue the key</Button>
              </Buttons>
            </Form>
          </Disclosure>
          {accounts.length > 0 && (
            <Disclosure summary="A token for one ad account" form={{ name: 'token' }}>
              <Form name="token">
                <NameAndExpiry />
                <Fields>
                  <Select name="accountId" label="Ad account" options={optionsOf(accounts)} />
                  <Select
                    name="tier"
                    label="Tier"
                    options={[
                      { value: 'read', label: 'Read' },
                      { value: 'write', label: 'Write: may also propose' },
                      { value: 'admin', label: 'Admin: the same as Write' },
                    ]}
                  />
                </Fields>
                <Buttons>
                  <Button look="primary">Issue the token</Button>
                </Buttons>
              </Form>
            </Disclosure>
          )}
        </div>
      </Card>
    </div>
    {(visit.is('admin') || grants.approvalHooks.length > 0) && (
      <Card
        title="Approval hooks"
        description="Let a system of yours approve and decline in a member's name, with signed requests. Never give its secret to an agent."
      >
        <Table
          label="Approval hooks"
          rows={grants.approvalHooks}
          columns={[
            { label: 'Name', cell: ({ name }) => name },
            { label: 'Decides as', cell: ({ email }) => email },
            { label: 'Issued', cell: ({ createdAt }) => <Ago at={createdAt} /> },
            {
              label: 'Revoke',
              kind: 'controls',
              cell: ({ id, name }) => (
                <Revoke form="revoke-hook" {...{ id, name }} effect="Its next request is refused." />
              ),
            },
          ]}
        />
        {visit.is('admin') && (
          <Disclosure summary="Issue a hook" form={{ name: 'hook' }}>
            <Form name="hook">
              <Field name="name" label="Name of the hook" maxLength={100} required />
              <Buttons>
                <Button look="primary">Issue the hook</Button>
              </Buttons>
            </Form>
          </Disclosure>
        )}
      </Card>
    )}
  </Page>
);

const NameAndExpiry = () => (
  <Fields>
    <Field name="name" label="Name" hint="Approvers see it on each proposal." maxLength={100} required />
    <Field name="days" type="number" label="Days until it expires" hint="Blank for never." min={1} max={MOST_DAYS} />
  </Fields>
);

const Secret = ({ issued, mcpUrl }: { issued: Issued; mcpUrl: string }) => (
  <Card title="Copy it now">
    <Notice tone="warn" role="status">
      The secret is shown only this once.
    </Notice>
    {'token' in issued ? (
      <>
        <Copyable text={issued.token} />
        <ClientGuide mcpUrl={mcpUrl} token={issued.token} />
      </>
    ) : (
      <>
        <Copyable text={issued.url} />
        <Copyable text={issued.secret} />
      </>
    )}
  </Card>
);
