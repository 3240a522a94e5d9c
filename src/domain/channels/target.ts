import { z } from 'zod';
import { unique } from '../collections.js';
import { Refusal } from '../refusal.js';
import type { ChannelKind } from './channel.js';

const MOST_RECIPIENTS = 20;

const WEB_HOOKS = {
  slack: {
    origin: /^https:\/\/hooks\.slack\.com(?=\/)/,
    path: /^\/services(\/[\w-]{1,100}){3}$/,
    form: 'a Slack incoming web hook, like https://hooks.slack.com/services/T000/B000/XXXX',
  },
  discord: {
    origin: /^https:\/\/((ptb|canary)\.)?discord(app)?\.com(?=\/)/,
    path: /^\/api(\/v\d{1,2})?\/webhooks\/\d{1,25}\/[\w-]{1,200}(\?thread_id=\d{1,25})?$/,
    form: 'a Discord web hook, like https://discord.com/api/webhooks/123/XXXX',
  },
};

/**
 * What is stored of a target. Of a web hook that is its path alone: the host is always the service's own, so no address
 * that someone gives can reach another. A refusal never quotes the target.
 */
export function parseTarget(kind: ChannelKind, field: string, given: string, simulatorUrl?: string): string {
  if (kind === 'email') return parseRecipients(field, given).join(',');
  const { origin, path, form } = WEB_HOOKS[kind];
  const simulated = simulatorUrl && `${simulatorUrl}/${kind}`;
  const start = simulated && given.startsWith(simulated) ? simulated : origin.exec(given)?.[0];
  const rest = given.slice(start?.length).replace(/\/$/, '');
  if (start && path.test(rest)) return rest;
  throw new Refusal('invalid_target', `${field}: give the address of ${form}.`);
}

function parseRecipients(field: string, given: string): string[] {
  const recipients = unique(given.split(/[,;\s]+/).filter(Boolean));
  const wrong = recipients.findIndex((address) => !z.email().max(254).safeParse(address).success);
  if (wrong >= 0)
    throw new Refusal(
      'invalid_target',
      `${field}: recipient ${wrong + 1} is not an email address. Give bare addresses, separated by commas.`,
    );
  if (recipients.length === 0 || recipients.length > MOST_RECIPIENTS)
    throw new Refusal('invalid_target', `${field}: give from 1 to ${MOST_RECIPIENTS} email addresses.`);
  return recipients;
}
