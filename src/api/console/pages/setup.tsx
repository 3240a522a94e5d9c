import type { AdAccount } from '../../../domain/access/account.js';
import { termsOf } from '../../../providers/catalogue.js';
import type { Discovery } from '../../../providers/platform.js';
import type { Setup } from '../../../services/integrations/setup-links.js';
import type { Visitor } from '../session.js';
import { Form, Layout } from './layout.js';

interface SetupProps {
  visitor: Visitor;
  setup: Setup;
}

export function SetupPage({ visitor, setup: { link, workspace }, hasLogin }: SetupProps & { hasLogin: boolean }) {
  const { name: platform, consent } = termsOf(link.provider);
  const title = `${link.connectionId ? 'Reconnect' : 'Connect'} ${platform} to ${workspace.name}`;
  const isSandbox = workspace.kind === 'sandbox';
  return (
    <Layout title={title} visitor={visitor} sandbox={isSandbox} narrow>
      <h1>{title}</h1>
      <p>{consent} Your agent never sees the token.</p>
      {hasLogin && (
        <Form action={`/connect/${link.id}`} visitor={visitor}>
          <button type="submit" class="primary" name="login" value="yes">
            Continue with {platform}
          </button>
        </Form>
      )}
      <Form action={`/connect/${link.id}`} visitor={visitor}>
        {termsOf(link.provider).fields.map(({ name, label, plain }, index) => (
          <label key={name} class="field">
            {label}
            {isSandbox && index === 0 && ' (here it is "sandbox")'}
            <input
              {...(plain ? { type: 'text' } : { type: 'password' })}
              name={name}
              autocomplete="off"
              required={index === 0}
            />
          </label>
        ))}
        <button type="submit" class={hasLogin ? undefined : 'primary'}>
          Connect with this token
        </button>
      </Form>
    </Layout>
  );
}

export const ConnectedPage = ({
  visitor,
  setup,
  accounts,
  unsupported,
}: SetupProps & { accounts: AdAccount[]; unsupported: Discovery['unsupported'] }) => (
  <Layout title="Connected" visitor={visitor} sandbox={setup.workspace.kind === 'sandbox'} narrow>
    <h1>Connected</h1>
    <p>{accounts.length > 0 && 'These accounts are being read now. '}You can go back to your agent.</p>
    <ul>
      {accounts.map(({ id, name, currency }) => (
        <li key={id}>{`${name} (${currency})`}</li>
      ))}
    </ul>
    {unsupported.map(({ externalId, reason }) => (
      <p key={externalId} class="notice warn">{`Left out ${externalId}: ${reason}`}</p>
    ))}
  </Layout>
);
