export const CHANNEL_KINDS = ['slack', 'discord', 'email'] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

export const KIND_NAMES: Record<ChannelKind, string> = { slack: 'Slack', discord: 'Discord', email: 'Email' };

/** What a channel can hear of proposals, beside what automations send it. */
export const NOTICES = ['approvals', 'outcomes', 'alerts'] as const;
export type Notice = (typeof NOTICES)[number];

export const NOTICE_DESCRIPTIONS: Record<Notice, string> = {
  approvals: 'A proposal waits for approval, or is about to expire',
  outcomes: 'A proposal was applied, scheduled, declined, withdrawn or left to expire',
  alerts:
    'An approved change did not go through, a scheduled revert was blocked or withdrawn, or an automation has stopped',
};

export type DeliveryStatus = 'queued' | 'delivered' | 'failed' | 'dropped';

export interface SlackUser {
  teamId: string;
  slackUserId: string;
  slackName: string;
}
