import { PASSWORD_LENGTH } from '../../../services/access/auth.js';
import { Buttons, Field, Icon } from '../ui/index.js';

export const NewPassword = ({ name }: { name: string }) => (
  <Field
    type="password"
    name={name}
    label="New password"
    hint={`At least ${PASSWORD_LENGTH.min} characters.`}
    autocomplete="new-password"
    minLength={PASSWORD_LENGTH.min}
    maxLength={PASSWORD_LENGTH.max}
    required
  />
);

/** Its page needs the `passkeys` script. */
export const PasskeyButton = ({ ceremony, label }: { ceremony: 'add' | 'sign-in'; label: string }) => (
  <>
    <Buttons>
      <button type="button" data-passkey={ceremony}>
        <Icon name="key" />
        {label}
      </button>
    </Buttons>
    <p id="passkey-problem" class="notice bad" role="alert" hidden />
  </>
);
