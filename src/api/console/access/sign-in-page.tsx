import { Button, Buttons, Field, Form, LonePage, Notice } from '../ui/index.js';
import { PasskeyButton } from './controls.js';

interface SignInProps {
  passkey: boolean;
  sso: boolean;
  email?: string;
  problem?: string;
}

export const SignInPage = ({ passkey, sso, email, problem }: SignInProps) => (
  <LonePage title="Sign in" scripts={passkey ? ['passkeys'] : []}>
    {problem && (
      <Notice tone="bad" role="alert">
        {problem}
      </Notice>
    )}
    <Form action="/sign-in">
      <Field type="email" name="email" label="Email" value={email} autocomplete="username" required />
      <Field type="password" name="password" label="Password" autocomplete="current-password" required />
      <Buttons>
        <Button look="primary">Sign in</Button>
      </Buttons>
    </Form>
    {passkey && <PasskeyButton ceremony="sign-in" label="Use a passkey" />}
    {sso && (
      <Form action="/sign-in/sso">
        <Buttons>
          <Button>Use single sign-on</Button>
        </Buttons>
      </Form>
    )}
    <p class="soft">
      No password? Whoever runs this server can print you a one-time link with <code>countersign sign-in</code>. Open it
      in this browser, and you will carry on from here.
    </p>
  </LonePage>
);
