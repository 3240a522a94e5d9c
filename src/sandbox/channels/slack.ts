import { z } from 'zod';
import { SECOND } from '../../domain/time.js';
import { createInbox, REVOKED } from './inbox.js';

const plain = (most: number) =>
  z.strictObject({ type: z.literal('plain_text'), text: z.string().min(1).max(most), emoji: z.boolean().optional() });
const text = (most: number) =>
  plain(most).or(
    z.strictObject({ type: z.literal('mrkdwn'), text: z.string().min(1).max(most), verbatim: z.boolean().optional() }),
  );

const button = z.strictObject({
  type: z.literal('button'),
  text: plain(75),
  action_id: z.string().max(255).optional(),
  value: z.string().max(2000).optional(),
  url: z.string().max(3000).optional(),
  style: z.enum(['primary', 'danger']).optional(),
  confirm: z.strictObject({ title: plain(100), text: text(300), confirm: plain(30), deny: plain(30) }).optional(),
});

const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('divider') }),
  z.object({ type: z.literal('header'), text: plain(150) }),
  z.object({ type: z.literal('context'), elements: z.array(text(3000)).min(1).max(10) }),
  z.object({ type: z.literal('actions'), elements: z.array(button).min(1).max(25) }),
  z
    .object({ type: z.literal('section'), text: text(3000).optional(), fields: z.array(text(2000)).max(10).optional() })
    .refine((section) => section.text ?? section.fields?.length),
]);

const blocks = z.array(block).max(50).optional();
const payload = z.object({ text: z.string().optional(), blocks: z.array(z.unknown()).optional() });

const FAILURES = {
  throttle: { status: 429, body: 'rate_limited' },
  revoked_token: { status: 404, body: 'no_service' },
  transient: { status: 500, body: 'rollup_error' },
  refusal: { status: 400, body: 'invalid_payload' },
  too_much_data: { status: 400, body: 'invalid_blocks' },
};

/** Incoming web hooks, and the addresses at which an app answers a click. Errors are plain text. */
export const createSlackService = () =>
  createInbox({
    receive({ method, path }, body, keep) {
      const secret = /^(?:services|actions)\/[^/]+\/[^/]+\/([^/]+)$/.exec(path)?.[1];
      if (method !== 'POST' || !secret || secret === REVOKED) return FAILURES.revoked_token;
      const { data } = payload.safeParse(body);
      if (!data) return FAILURES.refusal;
      if (!data.text && !data.blocks?.length) return { status: 400, body: 'no_text' };
      if (!blocks.safeParse(data.blocks).success) return FAILURES.too_much_data;
      keep();
      return { status: 200, body: 'ok' };
    },
    failure: (kind, waitMs) => ({
      ...FAILURES[kind],
      ...(kind === 'throttle' && { headers: { 'retry-after': String(Math.ceil(waitMs / SECOND)) } }),
    }),
  });
