import { CHANNEL_KINDS, KIND_NAMES, NOTICES } from '../../../domain/channels/channel.js';
import { whySilent } from '../../../services/channels/queue.js';
import type { Channel } from '../../../store/channels/channels.js';
import type { Delivery } from '../../../store/channels/messages.js';
import {
  Ago,
  Badge,
  Button,
  Buttons,
  Card,
  Empty,
  Field,
  Fields,
  Form,
  inWords,
  LinkButton,
  Named,
  Notice,
  Page,
  Select,
  Table,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import { DeliveryBadge, NoticeChoices } from './parts.js';

export function ChannelsPage({ visit, channels, latest }: { visit: Visit; channels: Channel[]; latest: Delivery[] }) {
  function stateOf(channel: Channel) {
    const last = latest.find(({ channelId }) => channelId === channel.id);
    if (whySilent(channel)) return <Badge tone="bad">Stopped</Badge>;
    if (!last) return <span class="soft">Nothing sent yet</span>;
    return (
      <Named note={<Ago at={last.endedAt ?? last.createdAt} />}>
        <DeliveryBadge status={last.status} />
      </Named>
    );
  }
  return (
    <Page
      title="Channels"
      description="Where automations post, and where people hear of proposals."
      actions={<LinkButton href={visit.path('/slack')}>Approve from Slack</LinkButton>}
    >
      <Card>
        <Table
          label="Channels"
          rows={channels}
          columns={[
            {
              label: 'Channel',
              cell: ({ id, name, kind }) => (
                <Named href={visit.path(`/channels/${id}`)} note={KIND_NAMES[kind]}>
                  {name}
                </Named>
              ),
            },
            {
              label: 'Hears of',
              cell: ({ notices }) => (notices.length > 0 ? inWords(notices.join(', ')) : 'Automations only'),
            },
            { label: 'Latest message', cell: stateOf },
          ]}
          empty={
            <Empty icon="channel" title="No channels yet">
              An owner or admin can add a Slack or Discord web hook, or a list of email addresses.
            </Empty>
          }
        />
      </Card>
      {visit.is('admin') && <NewChannel visit={visit} />}
    </Page>
  );
}

function NewChannel({ visit }: { visit: Visit }) {
  const isSandbox = visit.workspace.kind === 'sandbox';
  const noMail = !isSandbox && visit.deps.messengers.email.unavailable;
  return (
    <Card title="Add a channel" description="It hears only of the ad accounts that you have access to.">
      {isSandbox && (
        <Notice tone="info">
          A sandbox's messages go to its simulators. Try https://hooks.slack.com/services/T0/B0/sandbox
        </Notice>
      )}
      <Form name="create">
        <Fields>
          <Field name="name" label="Name" required maxLength={100} />
          <Select
            name="kind"
            label="Kind"
            hint={noMail}
            options={CHANNEL_KINDS.filter((kind) => kind !== 'email' || !noMail).map((value) => ({
              value,
              label: KIND_NAMES[value],
            }))}
          />
        </Fields>
        <Field
          name="target"
          label="Web hook address, or recipients"
          hint="Separate email addresses with commas. This is stored encrypted, and is never shown again."
          autocomplete="off"
          required
        />
        <NoticeChoices chosen={NOTICES} />
        <Buttons>
          <Button look="primary">Add the channel</Button>
        </Buttons>
      </Form>
    </Card>
  );
}
