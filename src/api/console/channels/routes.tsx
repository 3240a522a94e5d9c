import { CHANNEL_KINDS, NOTICES } from '../../../domain/channels/channel.js';
import { channelsManage } from '../../../mcp/tools/automations/channels-manage.js';
import { mayManage, recordOf, requireChannel } from '../../../services/channels/manage.js';
import { listChannels } from '../../../store/channels/channels.js';
import { oneOf, someOf, textOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import { ChannelPage } from './channel-page.js';
import { ChannelsPage } from './list-page.js';

const DELIVERIES_SHOWN = 50;

const editIn = (form: URLSearchParams) => ({
  name: form.get('name') ?? '',
  target: textOf(form, 'target'),
  notices: someOf(form, 'notices', NOTICES),
});

export function channelRoutes({ deps, page }: ConsoleKit): void {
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
    return <ChannelPage {...{ visit, channel, deliveries }} mayEdit={mayManage(visit.member, channel)} />;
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
}
