import { reachesAll } from '../../domain/access/principal.js';
import type { Message } from '../../domain/channels/message.js';
import type { Reason } from '../../domain/refusal.js';
import { type Channel, findChannel } from '../../store/channels/channels.js';
import { insertDeliveries, type NewDelivery } from '../../store/channels/messages.js';
import { type Db, inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';

export interface Post {
  /** A channel takes one message for a key, however often it is queued within 30 days. */
  key: string;
  /** Every account that the message speaks of. */
  accountIds: string[];
  message: Message;
}

const NO_CHANNEL: Reason = {
  code: 'no_channel',
  message: 'There is no such channel in this workspace. List the channels with channels_manage.',
};

const OWNER_LEFT: Reason = {
  code: 'channel_lacks_access',
  message: 'The member who set up this channel has left the workspace. Someone else must give its target again.',
};

/** Why nothing at all is sent to the channel, if that is so. */
export const whySilent = ({ audience, problem }: Channel): Reason | undefined =>
  audience.role ? (problem ?? undefined) : OWNER_LEFT;

/** Why the channel cannot be sent news of these accounts, if it cannot. */
export function channelProblem(channel: Channel, accountIds: string[]): Reason | undefined {
  if (!channel.audience.role || reachesAll(channel.audience, accountIds)) return whySilent(channel);
  return {
    code: 'channel_lacks_access',
    message: `The member who set up "${channel.name}" does not reach all of these accounts and stores. Someone who does must give its target again.`,
  };
}

/** For checking a channel when an automation is saved. */
export async function problemOfChannel(
  { db }: Deps,
  { workspaceId, channelId, accountIds }: { workspaceId: string; channelId: string; accountIds: string[] },
): Promise<Reason | undefined> {
  const channel = await findChannel(db, channelId);
  return channel?.workspaceId === workspaceId ? channelProblem(channel, accountIds) : NO_CHANNEL;
}

export const queued = (channelId: string, { key, accountIds, message }: Post, now: Date): NewDelivery => ({
  channelId,
  key,
  accountIds,
  message,
  asksFor: null,
  status: 'queued',
  reason: null,
  createdAt: now,
  sendAt: now,
  dueAt: now,
  endedAt: null,
});

/** Commits a message for delivery, with retries, and does not wait for it. Returns why it was not queued, if it was not. */
export async function queueMessage(
  deps: Deps,
  post: Post & { workspaceId: string; channelId: string },
  /** Commits with the message, or neither does. */
  alongside?: (transaction: Db) => Promise<void>,
): Promise<Reason | undefined> {
  const problem = await problemOfChannel(deps, post);
  if (problem) return problem;
  await inTransaction(deps.db, async (transaction) => {
    await alongside?.(transaction);
    await insertDeliveries(transaction, [queued(post.channelId, post, deps.clock.now())]);
  });
  await deps.runs.wakeChannel(post.channelId);
  return undefined;
}
