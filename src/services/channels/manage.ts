import { randomUUID } from 'node:crypto';
import { isAdmin, type Membership } from '../../domain/access/principal.js';
import { type ChannelKind, NOTICES, type Notice } from '../../domain/channels/channel.js';
import { parseTarget } from '../../domain/channels/target.js';
import { present } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { PlatformError } from '../../providers/platform-error.js';
import {
  auditPositionOf,
  type Channel,
  deleteChannel,
  findChannel,
  insertChannel,
  listChannels,
  updateChannel,
} from '../../store/channels/channels.js';
import { type Delivery, insertDeliveries, listDeliveries } from '../../store/channels/messages.js';
import type { Deps } from '../deps.js';
import { markGone, warningOf } from './deliver.js';
import { queued } from './queue.js';
import { type Sender, senderFor } from './sender.js';

const MOST_CHANNELS = 50;
/** Approvals and outcomes can be many, so a channel must ask for them. */
const DEFAULT_NOTICES: Notice[] = ['alerts'];

export interface Manager extends Membership {
  workspaceId: string;
  userId: string;
}

export interface ChannelEdit {
  name: string;
  /** It cannot be changed. */
  kind?: ChannelKind;
  /** With the name of the input that it came in, for a refusal. */
  target?: { field: string; value: string };
  notices?: Notice[];
}

/** An admin of some accounts only must not silence or redirect what others are told. */
export const mayManage = (manager: Manager, channel: Channel): boolean =>
  isAdmin(manager.role) && (manager.accountIds === null || channel.ownerId === manager.userId);

export async function requireChannel({ db }: Deps, workspaceId: string, channelId: string): Promise<Channel> {
  const channel = await findChannel(db, channelId);
  if (channel?.workspaceId === workspaceId) return channel;
  throw new Refusal('not_found', 'channelId: there is no such channel in this workspace. List them to see their ids.');
}

async function requireManaged(deps: Deps, manager: Manager, channelId: string): Promise<Channel> {
  const channel = await requireChannel(deps, manager.workspaceId, channelId);
  if (mayManage(manager, channel)) return channel;
  throw new Refusal(
    'forbidden',
    'Only the admin who set up this channel, or one with access to every account, can change it.',
  );
}

const inOrder = (notices: Notice[]) => NOTICES.filter((notice) => notices.includes(notice));

/** Sends the connection message at once. Returns its record, to store when the channel is. */
async function greet(
  deps: Deps,
  sender: Sender,
  { id, name, kind }: Pick<Channel, 'id' | 'name' | 'kind'>,
  target: string,
) {
  const key = `test:${randomUUID()}`;
  const message = {
    title: `Countersign is connected to "${name}"`,
    tone: 'good' as const,
    text: ['Messages for this channel will arrive here.'],
  };
  const answer = await sender.send(kind, target, sender.letter(key.replace(':', '.'), message));
  const now = deps.clock.now();
  const tried = { ...queued(id, { key, accountIds: [], message }, now), attempts: 1, dueAt: null, endedAt: now };
  return answer instanceof PlatformError
    ? { failure: answer, record: { ...tried, status: 'failed' as const, reason: answer.reason } }
    : { record: { ...tried, status: 'delivered' as const, reason: warningOf(answer) } };
}

/** A web hook is only stored once it has taken a message. Recipients are stored as they are. */
async function admit(
  deps: Deps,
  workspaceId: string,
  channel: Pick<Channel, 'id' | 'name' | 'kind'>,
  given: NonNullable<ChannelEdit['target']>,
) {
  const sender = await senderFor(deps, workspaceId);
  const target = parseTarget(channel.kind, given.field, given.value.trim(), sender.simulatorUrl);
  const { unavailable } = deps.messengers[channel.kind];
  if (unavailable && !sender.simulatorUrl) throw new Refusal('channel_unavailable', unavailable, true);
  const greeting = channel.kind === 'email' ? undefined : await greet(deps, sender, channel, target);
  if (greeting?.failure) {
    const { message, permanent } = greeting.failure;
    throw new Refusal('channel_unreachable', `${given.field}: nothing was saved. ${message}`, !permanent);
  }
  return { sealedSecret: deps.keyring.seal(target, channel.id), records: greeting ? [greeting.record] : [] };
}

const reread = async ({ db }: Deps, id: string) => present(await findChannel(db, id), `channel ${id}`);

export async function createChannel(
  deps: Deps,
  { workspaceId, userId, role }: Manager,
  { name, kind, target, notices = DEFAULT_NOTICES }: ChannelEdit & { kind: ChannelKind },
): Promise<Channel> {
  const { db, clock } = deps;
  if (!isAdmin(role)) throw new Refusal('forbidden', 'Only an owner or admin can add a channel.');
  if (!target)
    throw new Refusal(
      'invalid_target',
      kind === 'email'
        ? 'target: give the recipients, separated by commas.'
        : "webhookUrl: give the web hook's address.",
    );
  if ((await listChannels(db, workspaceId)).length >= MOST_CHANNELS)
    throw new Refusal('too_many_channels', `A workspace can have ${MOST_CHANNELS} channels. Delete one first.`);
  const channel = { id: randomUUID(), name, kind };
  const { sealedSecret, records } = await admit(deps, workspaceId, channel, target);
  await insertChannel(db, {
    ...channel,
    workspaceId,
    sealedSecret,
    ownerId: userId,
    notices: inOrder(notices),
    auditPosition: await auditPositionOf(db, workspaceId),
    createdAt: clock.now(),
  });
  await insertDeliveries(db, records);
  return reread(deps, channel.id);
}

/** Whoever gives a new target becomes the channel's owner, so that it cannot be pointed at news which they may not see. */
export async function editChannel(
  deps: Deps,
  manager: Manager,
  channelId: string,
  edit: ChannelEdit,
): Promise<Channel> {
  const { name, target } = edit;
  const channel = await requireManaged(deps, manager, channelId);
  if (edit.kind && edit.kind !== channel.kind)
    throw new Refusal('invalid_arguments', 'kind: a channel keeps its kind. Create another one.');
  const patch = { name, notices: inOrder(edit.notices ?? channel.notices) };
  if (!target) {
    await updateChannel(deps.db, channelId, patch);
    if (channel.kind !== 'email') await greetAgain(deps, { ...channel, name });
    return reread(deps, channelId);
  }
  const { sealedSecret, records } = await admit(deps, manager.workspaceId, { ...channel, name }, target);
  await updateChannel(deps.db, channelId, { ...patch, sealedSecret, ownerId: manager.userId, problem: null });
  await insertDeliveries(deps.db, records);
  return reread(deps, channelId);
}

/** Returns why it failed, if it did. A message that arrives lets a stopped channel send again. */
async function greetAgain(deps: Deps, channel: Channel): Promise<PlatformError | undefined> {
  const sender = await senderFor(deps, channel.workspaceId);
  const { failure, record } = await greet(deps, sender, channel, deps.keyring.open(channel.sealedSecret, channel.id));
  await insertDeliveries(deps.db, [record]);
  if (!failure) await updateChannel(deps.db, channel.id, { problem: null });
  else if (failure.kind === 'not_found') await markGone(deps, channel, failure);
  return failure;
}

export async function testChannel(deps: Deps, manager: Manager, channelId: string): Promise<Channel> {
  const failure = await greetAgain(deps, await requireManaged(deps, manager, channelId));
  if (failure)
    throw new Refusal('channel_unreachable', `The test did not arrive. ${failure.message}`, !failure.permanent);
  return reread(deps, channelId);
}

/** Its record, and whatever is still queued, go with it. */
export async function removeChannel(deps: Deps, manager: Manager, channelId: string): Promise<Channel> {
  const channel = await requireManaged(deps, manager, channelId);
  await deleteChannel(deps.db, channelId);
  return channel;
}

/** The latest messages of each channel, without those that speak of an account which the reader does not reach. */
export const recordOf = (
  { db, clock }: Deps,
  reader: Membership,
  channels: Channel[],
  each: number,
): Promise<Delivery[]> =>
  listDeliveries(db, { channelIds: channels.map(({ id }) => id), within: reader.accountIds, each, now: clock.now() });
