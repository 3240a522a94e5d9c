import { SCOPE_DESCRIPTIONS, type Scope } from '../../../domain/access/principal.js';
import { PASSWORD_LENGTH } from '../../../services/access/auth.js';
import { Buttons, Check, Field, Icon } from '../ui/index.js';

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

/** Every credential reads, so that tick cannot be taken away. */
export const ScopeChoices = ({ offered, chosen }: { offered: Scope[]; chosen: Scope[] }) => (
  <fieldset>
    <legend>It may, as far as your role allows</legend>
    {offered.map((scope) => (
      <Check
        key={scope}
        name="scope"
        value={scope}
        label={SCOPE_DESCRIPTIONS[scope]}
        checked={chosen.includes(scope)}
        disabled={scope === 'read'}
      />
    ))}
  </fieldset>
);
