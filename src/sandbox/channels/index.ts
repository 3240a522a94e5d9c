import { createDiscordService } from './discord.js';
import { createMailService } from './mail.js';
import { createSlackService } from './slack.js';

export const createChannelServices = () => ({
  slack: createSlackService(),
  discord: createDiscordService(),
  mail: createMailService(),
});
