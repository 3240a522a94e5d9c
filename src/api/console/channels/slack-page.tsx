import type { SlackUser } from '../../../domain/channels/channel.js';
import { CODE_MINUTES } from '../../../services/channels/slack-links.js';
import { Action, Ago, Buttons, Card, Copyable, Empty, Fact, Facts, LinkButton, Notice, Page } from '../ui/index.js';
import type { Visit } from '../visit.js';

interface Props {
  visit: Visit;
  link: (SlackUser & { linkedAt: Date }) | undefined;
  pending: { claim: SlackUser | null } | undefined;
  /** Shown once. */
  code: string | undefined;
}

const Who = ({ user }: { user: SlackUser }) => (
  <>
    <Fact term="Slack user">{user.slackName}</Fact>
    <Fact term="Member ID">{user.slackUserId}</Fact>
    <Fact term="Team ID">{user.teamId}</Fact>
  </>
);

export function SlackPage(props: Props) {
  const { visit, pending } = props;
  return (
    <Page
      title="Approve from Slack"
      back={{ href: visit.path('/channels'), label: 'Channels' }}
      description="Link your Slack user, and your clicks on Approve and Decline count as you, under the same rules as on the review page."
      refreshSeconds={pending && !pending.claim ? 3 : undefined}
    >
      <Step {...props} />
    </Page>
  );
}

function Step({ visit, link, pending, code }: Props) {
  if (!visit.deps.messengers.slack.signingSecret)
    return (
      <Card>
        <Empty icon="channel" title="No Slack app is set up">
          Messages in Slack link to the review page. For buttons, the operator creates a Slack app with the Request URL{' '}
          {visit.deps.publicUrl}/hooks/slack, and sets COUNTERSIGN_SLACK_SIGNING_SECRET.
        </Empty>
      </Card>
    );
  if (code)
    return (
      <Card title="Send this in Slack" description={`It works once, for ${CODE_MINUTES} minutes. Give it to nobody.`}>
        <Copyable text={`/countersign link ${code}`} />
        <Buttons>
          <LinkButton href={visit.path('/slack')} look="primary">
            I have sent it
          </LinkButton>
        </Buttons>
      </Card>
    );
  if (pending?.claim)
    return (
      <Card title="Is this you?" description="This Slack user sent your code. If you confirm, they can decide as you.">
        <Facts>
          <Who user={pending.claim} />
        </Facts>
        <Buttons>
          <Action name="confirm" id={pending.claim.slackUserId} look="primary">
            Yes, link us
          </Action>
          <Action name="unlink">No</Action>
        </Buttons>
      </Card>
    );
  if (link)
    return (
      <Card title="You are linked" actions={<Action name="unlink">Unlink</Action>}>
        <Facts>
          <Who user={link} />
          <Fact term="Linked">
            <Ago at={link.linkedAt} />
          </Fact>
        </Facts>
      </Card>
    );
  return (
    <Card
      title="You are not linked"
      description="Get a code, send it in Slack, then confirm here that it came from you."
    >
      {pending && <Notice tone="info">Waiting for your code to arrive from Slack.</Notice>}
      <Action name="start" look={pending ? undefined : 'primary'}>
        {pending ? 'Get another code' : 'Get a code'}
      </Action>
    </Card>
  );
}
