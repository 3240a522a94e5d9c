import { KIND_NAMES } from '../../../domain/channels/channel.js';
import { pathOf } from '../../../domain/channels/letter.js';
import { whySilent } from '../../../services/channels/queue.js';
import type { Channel } from '../../../store/channels/channels.js';
import type { Delivery } from '../../../store/channels/messages.js';
import {
  Action,
  Ago,
  Badge,
  Button,
  Buttons,
  Card,
  Empty,
  Field,
  Fields,
  Form,
  Named,
  Notice,
  Page,
  Table,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import { DeliveryBadge, NoticeChoices } from './parts.js';

interface Props {
  visit: Visit;
  channel: Channel;
  deliveries: Delivery[];
  mayEdit: boolean;
}

const DELETING = {
  title: 'Delete this channel?',
  body: 'Its record and its unsent messages go with it. Automations that post here will report that they cannot.',
  button: 'Delete it',
};

export function ChannelPage({ visit, channel, deliveries, mayEdit }: Props) {
  const problem = whySilent(channel);
  return (
    <Page
      title={channel.name}
      back={{ href: visit.path('/channels'), label: 'Channels' }}
      badge={<Badge>{KIND_NAMES[channel.kind]}</Badge>}
      description={`It hears only of the ad accounts that ${channel.ownerEmail} has access to.`}
      actions={
        mayEdit && (
          <>
            <Action name="test">Send a test</Action>
            <Action name="delete" look="danger" confirm={DELETING}>
              Delete
            </Action>
          </>
        )
      }
    >
      {problem && <Notice tone="bad">Nothing is being sent. {problem.message}</Notice>}
      {mayEdit && (
        <Card title="Settings">
          <Form name="update">
            <Fields>
              <Field name="name" label="Name" value={channel.name} required maxLength={100} />
              <Field
                name="target"
                label={channel.kind === 'email' ? 'New recipients' : 'New web hook address'}
                hint="Leave it empty to keep what is stored."
                autocomplete="off"
              />
            </Fields>
            <NoticeChoices chosen={channel.notices} />
            <Buttons>
              <Button look="primary">Save</Button>
            </Buttons>
          </Form>
        </Card>
      )}
      <Card title="Latest messages" description="The record is kept for 30 days.">
        <Table
          label="Latest messages"
          rows={deliveries}
          columns={[
            {
              label: 'Message',
              cell: ({ message: { title, link }, reason }) => (
                <Named href={link && pathOf(link)} note={reason?.message}>
                  {title}
                </Named>
              ),
            },
            {
              label: 'Status',
              cell: ({ status, sendAt }) => (
                <Named
                  note={
                    status === 'queued' && (
                      <>
                        Next try <Ago at={sendAt} />
                      </>
                    )
                  }
                >
                  <DeliveryBadge status={status} />
                </Named>
              ),
            },
            { label: 'Tries', kind: 'numeric', cell: ({ attempts }) => attempts },
            { label: 'When', cell: ({ endedAt, createdAt }) => <Ago at={endedAt ?? createdAt} /> },
          ]}
          empty={<Empty icon="channel" title="Nothing has been sent" />}
        />
      </Card>
    </Page>
  );
}
