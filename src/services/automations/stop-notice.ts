import { stopNotice } from '../../domain/automations/compose.js';
import { channelIdsOf } from '../../domain/automations/definition.js';
import { dayIn } from '../../domain/days.js';
import type { Reason } from '../../domain/refusal.js';
import type { Automation } from '../../store/automations/automations.js';
import { type Channel, listChannels } from '../../store/channels/channels.js';
import { queueMessage } from '../channels/queue.js';
import type { Deps } from '../deps.js';

/**
 * Tells an automation's own channels, and those that hear alerts, that it cannot run: its silence would read as "all is
 * well". The key holds the day, so that an hourly rule says so once a day.
 */
export async function announceStop(deps: Deps, automation: Automation, why: Reason): Promise<void> {
  const { id, workspaceId, definition, accountIds } = automation;
  const own = channelIdsOf(definition);
  const listens = (channel: Channel) =>
    own.includes(channel.id) || channel.notices.some((notice) => notice === 'alerts' || notice === 'outcomes');
  const post = {
    workspaceId,
    key: `stopped:${id}:${dayIn(definition.schedule.timeZone, deps.clock.now())}`,
    // Only a channel whose owner may see the automation takes it. Nobody who is limited reaches the workspace's own id.
    accountIds: accountIds ?? [workspaceId],
    message: stopNotice(automation, why),
  };
  for (const channel of (await listChannels(deps.db, workspaceId)).filter(listens))
    await queueMessage(deps, { ...post, channelId: channel.id });
}
