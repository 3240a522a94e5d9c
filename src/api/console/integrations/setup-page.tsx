import type { AdAccount } from '../../../domain/access/account.js';
import { termsOf } from '../../../providers/catalogue.js';
import type { Discovery } from '../../../providers/platform.js';
import type { Setup } from '../../../services/integrations/setup-links.js';
import { workspacePath } from '../frame.js';
import { Button, Buttons, Field, Form, LinkButton, LonePage, Notice } from '../ui/index.js';

interface SetupProps {
  setup: Setup;
}

export function SetupPage({ setup: { link, workspace }, hasLogin }: SetupProps & { hasLogin: boolean }) {
  const { name: platform, consent } = termsOf(link.provider);
  const title = `${link.connectionId ? 'Reconnect' : 'Connect'} ${platform} to ${workspace.name}`;
  const isSandbox = workspace.kind === 'sandbox';
  return (
    <LonePage title={title} sandbox={isSandbox}>
      <p>{consent} Your agent never sees the token.</p>
      {hasLogin && (
        <Form name="">
          {termsOf(link.provider)
            .fields.filter(({ plain }) => plain)
            .map(({ name, label }) => (
              <Field key={name} name={name} label={label} autocomplete="off" />
            ))}
          <Buttons>
            <Button look="primary" name="login" value="yes">
              Continue with {platform}
            </Button>
          </Buttons>
        </Form>
      )}
      <Form name="">
        {termsOf(link.provider).fields.map(({ name, label, plain }, index) => (
          <Field
            key={name}
            type={plain ? 'text' : 'password'}
            name={name}
            label={label}
            hint={isSandbox && index === 0 && 'Here it is "sandbox".'}
            autocomplete="off"
            required={index === 0}
          />
        ))}
        <Buttons>
          <Button look={hasLogin ? undefined : 'primary'}>Connect with this token</Button>
        </Buttons>
      </Form>
    </LonePage>
  );
}

export const ConnectedPage = ({
  setup,
  accounts,
  unsupported,
}: SetupProps & { accounts: AdAccount[]; unsupported: Discovery['unsupported'] }) => (
  <LonePage title="Connected" sandbox={setup.workspace.kind === 'sandbox'}>
    <p>{accounts.length > 0 && 'These accounts are being read now. '}You can go back to your agent.</p>
    <ul>
      {accounts.map(({ id, name, currency }) => (
        <li key={id}>{`${name} (${currency})`}</li>
      ))}
    </ul>
    {unsupported.map(({ externalId, reason }) => (
      <Notice key={externalId} tone="warn">{`Left out ${externalId}: ${reason}`}</Notice>
    ))}
    <Buttons>
      <LinkButton href={workspacePath(setup.workspace, '/integrations')}>Open the integrations</LinkButton>
      <LinkButton href={workspacePath(setup.workspace, '/start')} look="primary">
        What is next
      </LinkButton>
    </Buttons>
  </LonePage>
);
