import type { Generated } from 'kysely';
import type { ChannelKind, DeliveryStatus, Notice, SlackUser } from '../../domain/channels/channel.js';
import type { Message } from '../../domain/channels/message.js';
import type { Reason } from '../../domain/refusal.js';
import type { Json } from '../json.js';

export interface ChannelTables {
  channels: {
    id: string;
    workspaceId: string;
    name: string;
    kind: ChannelKind;
    sealedSecret: string;
    ownerId: string;
    notices: Notice[];
    auditPosition: number;
    problem: Json<Reason | null>;
    createdAt: Date;
  };
  channelMessages: {
    id: Generated<string>;
    channelId: string;
    key: string;
    message: Json<Message>;
    accountIds: string[];
    asksFor: string | null;
    status: DeliveryStatus;
    attempts: Generated<number>;
    reason: Json<Reason | null>;
    createdAt: Date;
    sendAt: Date;
    dueAt: Date | null;
    endedAt: Date | null;
  };
  channelSimulators: { workspaceId: string; url: string };
  slackLinks: SlackUser & { workspaceId: string; userId: string; linkedAt: Date };
  slackLinkCodes: {
    workspaceId: string;
    userId: string;
    codeHash: string;
    expiresAt: Date;
    claim: Json<SlackUser | null>;
  };
  slackRequests: { signature: string; expiresAt: Date };
}
