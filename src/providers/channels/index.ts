import type { Dispatcher } from 'undici';
import { SECOND } from '../../domain/time.js';
import type { Messengers } from '../messenger.js';
import { createDiscord } from './discord.js';
import { createEmail } from './email.js';
import { createSlack } from './slack.js';

const TIMEOUT_MS = 10 * SECOND;

export interface ChannelSettings {
  COUNTERSIGN_SLACK_URL: string;
  COUNTERSIGN_SLACK_SIGNING_SECRET?: string;
  COUNTERSIGN_DISCORD_URL: string;
  COUNTERSIGN_SMTP_URL?: string;
  COUNTERSIGN_SMTP_FROM?: string;
}

export function createMessengers(settings: ChannelSettings, dispatcher: Dispatcher): Messengers {
  const transport = { dispatcher, timeoutMs: TIMEOUT_MS };
  const { COUNTERSIGN_SMTP_URL: url, COUNTERSIGN_SMTP_FROM: from } = settings;
  return {
    slack: createSlack(transport, {
      baseUrl: settings.COUNTERSIGN_SLACK_URL,
      signingSecret: settings.COUNTERSIGN_SLACK_SIGNING_SECRET,
    }),
    discord: createDiscord(transport, settings.COUNTERSIGN_DISCORD_URL),
    email: createEmail(transport, url && from ? { url, from } : undefined),
  };
}
