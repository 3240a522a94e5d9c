import { CHANNEL_KINDS, NOTICES } from '../../../domain/channels/channel.js';
import { channelsManage } from '../../../mcp/tools/automations/channels-manage.js';
import { mayManage, recordOf, requireChannel } from '../../../services/channels/manage.js';
import { confirmLink, startLinking } from '../../../services/channels/slack-links.js';
import { listChannels } from '../../../store/channels/channels.js';
import { deleteLink, findLinkCode, findLinkOfMember } from '../../../store/channels/slack.js';
import type { ConsoleKit } from '../kit.js';
import { oneOf, textOf } from '../session.js';
import type { Visit } from '../visit.js';
import { ChannelPage } from './channel-page.js';
import { ChannelsPage } from './list-page.js';
import { SlackPage } from './slack-page.js';

const DELIVERIES_SHOWN = 50;

const memberOf = ({ workspace, visitor }: Visit) => ({
  workspaceId: workspace.id,
  userId: visitor.userId,
  role: workspace.role,
  accountIds: workspace.accountIds,
});

const editIn = (form: URLSearchParams) => ({
  name: form.get('name') ?? '',
  target: textOf(form, 'target'),
  notices: NOTICES.filter((notice) => form.getAll('notices').includes(notice)),
});

export function channelRoutes(kit: ConsoleKit): void {
  const { deps, page } = kit;
  page('/channels', async (visit) => {
    const channels = await listChannels(deps.db, visit.workspace.id);
    return <ChannelsPage {...{ visit, channels }} latest={await recordOf(deps, visit.workspace, channels, 1)} />;
  }).onForm('create', async (visit, form) => {
    const kind = oneOf(form, 'kind', CHANNEL_KINDS);
    const { name } = await visit.call(channelsManage, { operation: 'create', kind, ...editIn(form) });
    return kind === 'email'
      ? `${name} is saved. Open it to send a test.`
      : `${name} is saved, and has been sent a message.`;
  });

  page('/channels/:id', async (visit) => {
    const channel = await requireChannel(deps, visit.workspace.id, visit.param('id'));
    const deliveries = await recordOf(deps, visit.workspace, [channel], DELIVERIES_SHOWN);
    return <ChannelPage {...{ visit, channel, deliveries }} mayEdit={mayManage(memberOf(visit), channel)} />;
  })
    .onForm('update', async (visit, form) => {
      await visit.call(channelsManage, { operation: 'update', channelId: visit.param('id'), ...editIn(form) });
      return 'Saved.';
    })
    .onForm('test', async (visit) => {
      await visit.call(channelsManage, { operation: 'test', channelId: visit.param('id') });
      return 'The test was sent.';
    })
    .onForm('delete', async (visit) => {
      const { name } = await visit.call(channelsManage, { operation: 'delete', channelId: visit.param('id') });
      return { goTo: visit.path('/channels'), saying: `${name} is deleted.` };
    });

  slackRoutes(kit);
}

function slackRoutes({ deps, page }: ConsoleKit): void {
  async function show(visit: Visit, code?: string) {
    const member = memberOf(visit);
    const [link, pending] = await Promise.all([
      findLinkOfMember(deps.db, member),
      findLinkCode(deps.db, member, deps.clock.now()),
    ]);
    return <SlackPage {...{ visit, link, pending, code }} />;
  }

  page('/slack', (visit) => show(visit))
    .onForm('start', async (visit) => show(visit, await startLinking(deps, memberOf(visit))))
    .onForm('confirm', async (visit, form) => {
      await confirmLink(deps, memberOf(visit), form.get('id') ?? '');
      return 'Linked. Your clicks in Slack now decide as you.';
    })
    .onForm('unlink', async (visit) => {
      await deleteLink(deps.db, memberOf(visit));
      return 'No Slack user can decide as you.';
    });
}
