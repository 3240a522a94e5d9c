import { RETENTION_DAYS, type Signal } from '../../../domain/signals/signal.js';
import { MOST_GRACE_HOURS } from '../../../services/signals/manage.js';
import {
  Action,
  Button,
  Buttons,
  Card,
  Disclosure,
  Field,
  Fields,
  Form,
  optionsOf,
  Select,
  TextArea,
} from '../ui/index.js';

export type MetaAccounts = { id: string; name: string }[];

/** Its fields have the names of the command's options, by which a refusal names them. */
export function SignalForm({ signal, accounts }: { signal?: Signal; accounts: MetaAccounts }) {
  const options = optionsOf(accounts);
  const isGone = signal && !accounts.some(({ id }) => id === signal.accountId);
  return (
    <Form name={signal ? 'update' : 'create'}>
      <Fields>
        <Field
          name="hostname"
          label="Collection hostname"
          placeholder="events.example.com"
          value={signal?.hostname}
          required
        />
        <Select
          name="account"
          label="Meta ad account"
          value={signal?.accountId}
          options={isGone ? [{ value: signal.accountId, label: 'The disabled one' }, ...options] : options}
        />
        <Field
          name="dataset"
          label="Dataset id"
          hint="Needed only if the account has several."
          value={signal?.datasetId}
        />
        <Field
          type="number"
          name="retentionDays"
          label="Days that events are kept"
          min={RETENTION_DAYS.least}
          max={RETENTION_DAYS.most}
          value={signal?.retentionDays ?? RETENTION_DAYS.usual}
        />
      </Fields>
      <TextArea
        name="origin"
        label="Sites from which browsers may send"
        hint="One a line."
        rows={2}
        placeholder="https://shop.example.com"
        value={signal?.allowedOrigins.join('\n')}
      />
      <Buttons>
        <Button look="primary">{signal ? 'Save' : 'Create the Signal'}</Button>
      </Buttons>
    </Form>
  );
}

export const SignalAdmin = ({ signal, accounts }: { signal: Signal; accounts: MetaAccounts }) => (
  <Card title="Manage">
    <div class="stack tight">
      <Disclosure summary="Change its settings" form={{ name: 'update' }}>
        <SignalForm signal={signal} accounts={accounts} />
      </Disclosure>
      <Disclosure summary="Replace the secret key" form={{ name: 'rotate' }}>
        <Form name="rotate">
          <Field
            type="number"
            name="graceHours"
            label="Hours that the old key still works"
            hint="0 ends it at once."
            min={0}
            max={MOST_GRACE_HOURS}
            value={24}
          />
          <Buttons>
            <Button>Replace the key</Button>
          </Buttons>
        </Form>
      </Disclosure>
      <Disclosure summary="Erase a person's events" form={{ name: 'erase' }}>
        <Form name="erase">
          <Fields>
            <Field name="email" label="Their email" autocomplete="off" />
            <Field name="phone" label="Or phone, with its country code" autocomplete="off" />
            <Field name="externalId" label="Or your id of them" autocomplete="off" />
          </Fields>
          <Buttons>
            <Button look="danger">Erase the events</Button>
          </Buttons>
        </Form>
      </Disclosure>
    </div>
    <Action
      name="delete"
      look="danger"
      confirm={{
        title: 'Delete the Signal?',
        body: 'Its events and history go with it, and its keys stop working. This cannot be undone.',
        button: 'Delete it',
      }}
    >
      Delete the Signal
    </Action>
  </Card>
);
