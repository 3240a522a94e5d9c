import { z } from 'zod';
import { CHANNEL_KINDS, NOTICES } from '../../../domain/channels/channel.js';
import { fitted } from '../../../domain/channels/inert.js';
import { groupBy } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import { createChannel, editChannel, recordOf, removeChannel, testChannel } from '../../../services/channels/manage.js';
import { whySilent } from '../../../services/channels/queue.js';
import { type Channel, listChannels } from '../../../store/channels/channels.js';
import type { Delivery } from '../../../store/channels/messages.js';
import { after, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { PAGE_BYTES, pageOf } from '../../paging.js';
import { change, defineTool, READ } from '../../tool.js';
import { required } from '../campaigns/required.js';

const EDIT = change('workflows:manage');
const DELIVERIES_SHOWN = 5;

const delivery = z.object({
  title: z.string(),
  status: z.string(),
  attempts: z.number(),
  at: z.string(),
  reason: z.string().optional(),
  nextAttemptAt: z.string().optional(),
});

const channel = z.object({
  channelId: z.string(),
  name: z.string(),
  kind: z.enum(CHANNEL_KINDS),
  notices: z.array(z.enum(NOTICES)),
  /** Why nothing is sent to it. */
  problem: z.string().optional(),
  createdAt: z.string(),
  deliveries: z.array(delivery),
});

const show = (one: Channel, deliveries: Delivery[] = []): z.infer<typeof channel> => ({
  channelId: one.id,
  name: one.name,
  kind: one.kind,
  notices: one.notices,
  problem: whySilent(one)?.message,
  createdAt: one.createdAt.toISOString(),
  deliveries: deliveries.map(({ message, status, attempts, reason, createdAt, sendAt, endedAt }) => ({
    title: fitted(message.title, 150),
    status,
    attempts,
    at: (endedAt ?? createdAt).toISOString(),
    reason: reason?.message,
    nextAttemptAt: status === 'queued' ? sendAt.toISOString() : undefined,
  })),
});

const input = z.strictObject({
  operation: z.enum(['list', 'create', 'update', 'test', 'delete']).default('list'),
  channelId: z.string().max(64).optional(),
  name: text(100).optional(),
  kind: z.enum(CHANNEL_KINDS).optional(),
  target: z.string().max(5000).optional().describe('Email recipients, separated by commas'),
  webhookUrl: z.string().max(500).optional(),
  notices: z.array(z.enum(NOTICES)).optional().describe('What it hears of proposals. Default: alerts'),
  after: after.optional().describe('nextCursor'),
});

function editOf(given: z.infer<typeof input>) {
  const { target, webhookUrl, notices } = given;
  if (target && webhookUrl && target !== webhookUrl)
    throw new Refusal('invalid_target', 'target, webhookUrl: give only one of them.');
  const value = webhookUrl || target;
  const field = webhookUrl ? 'webhookUrl' : 'target';
  return { name: required(given, 'name'), notices, target: value ? { field, value } : undefined };
}

export const channelsManage = defineTool({
  name: 'channels_manage',
  area: 'automations',
  access: {
    operations: { list: READ, create: EDIT, update: EDIT, test: EDIT, delete: EDIT },
    choose: ({ operation }) => operation,
  },
  narrows: false,
  destructive: true,
  openWorld: true,
  // Its input holds a secret, and so may the user's own words.
  unrecorded: true,
  description:
    'List, create, update, test or delete the Slack, Discord and email channels that automations and notices of proposals go to. ' +
    'Saving a web hook channel sends it a message. Targets are never returned.',
  input,
  output: channel.partial().extend({
    channelCount: z.number().optional(),
    channels: z.array(channel).optional(),
    nextCursor: nextCursor.optional(),
    deleted: z.literal(true).optional(),
    note: z.string().optional(),
  }),
  async run(given, { deps, principal }) {
    const manager = { ...principal, workspaceId: principal.workspace.id };
    const { operation } = given;
    if (operation === 'list') {
      const all = await listChannels(deps.db, manager.workspaceId);
      const records = groupBy(await recordOf(deps, manager, all, DELIVERIES_SHOWN), (one) => one.channelId);
      const page = pageOf(all, { after: given.after, bytes: PAGE_BYTES * 0.8 }, (one) =>
        show(one, records.get(one.id)),
      );
      return { channelCount: all.length, channels: page.items, nextCursor: page.nextCursor };
    }
    if (operation === 'delete') {
      const { id, name } = await removeChannel(deps, manager, required(given, 'channelId'));
      return { channelId: id, name, deleted: true as const };
    }
    const saved = await {
      create: () => createChannel(deps, manager, { ...editOf(given), kind: required(given, 'kind') }),
      update: () => editChannel(deps, manager, required(given, 'channelId'), { ...editOf(given), kind: given.kind }),
      test: () => testChannel(deps, manager, required(given, 'channelId')),
    }[operation]();
    const isSandbox = principal.workspace.kind === 'sandbox';
    return {
      ...show(saved, await recordOf(deps, manager, [saved], DELIVERIES_SHOWN)),
      note: isSandbox ? "A sandbox's messages go to its simulators, whatever the target." : undefined,
    };
  },
});
