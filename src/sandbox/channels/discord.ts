import { z } from 'zod';
import { SECOND } from '../../domain/time.js';
import { createInbox, REVOKED } from './inbox.js';

const embed = z.object({
  title: z.string().max(256).default(''),
  description: z.string().max(4096).default(''),
  color: z.int().min(0).max(0xffffff).optional(),
  footer: z.object({ text: z.string().max(2048) }).optional(),
  fields: z
    .array(z.object({ name: z.string().min(1).max(256), value: z.string().min(1).max(1024) }))
    .max(25)
    .default([]),
});

const textOf = ({ title, description, footer, fields }: z.infer<typeof embed>) =>
  [title, description, footer?.text, ...fields.flatMap(({ name, value }) => [name, value])].join('');

const message = z.object({
  content: z.string().max(2000).default(''),
  embeds: z
    .array(embed)
    .max(10)
    .refine((embeds) => embeds.map(textOf).join('').length <= 6000)
    .default([]),
  allowed_mentions: z.object({ parse: z.array(z.enum(['roles', 'users', 'everyone'])).optional() }).optional(),
});

const error = (status: number, code: number, text: string) => ({ status, body: { message: text, code } });

const FAILURES = {
  revoked_token: error(404, 10015, 'Unknown Webhook'),
  transient: error(500, 0, '500: Internal Server Error'),
  refusal: error(400, 50035, 'Invalid Form Body'),
  too_much_data: error(413, 40005, 'Request entity too large'),
};

/** Execute Webhook. */
export const createDiscordService = () =>
  createInbox({
    receive({ method, path, url }, body, keep) {
      const [, webhookId, token] = /^api(?:\/v\d+)?\/webhooks\/(\d+)\/([^/]+)$/.exec(path) ?? [];
      if (method !== 'POST' || !token) return error(404, 0, '404: Not Found');
      if (token === REVOKED) return FAILURES.revoked_token;
      const { data } = message.safeParse(body);
      if (!data) return FAILURES.refusal;
      if (!data.content && data.embeds.length === 0) return error(400, 50006, 'Cannot send an empty message');
      const created = { id: String(keep()), webhook_id: webhookId, content: data.content, embeds: data.embeds };
      return url.searchParams.get('wait') === 'true' ? { status: 200, body: created } : { status: 204, body: null };
    },
    failure: (kind, waitMs) =>
      kind === 'throttle'
        ? { status: 429, body: { message: 'You are being rate limited.', retry_after: waitMs / SECOND, global: false } }
        : FAILURES[kind],
  });
