import Router from '@koa/router';
import { z } from 'zod';
import { visibleText } from '../domain/text.js';
import { AdmissionError } from '../mcp/admission-error.js';
import { admitFromSlack, answerCommand, takeClick } from '../services/channels/slack-app.js';
import type { Deps } from '../services/deps.js';
import { parseJson, readBytes } from './body.js';

/** A click carries the whole message that it was made on. */
const MOST_BYTES = 512 * 1024;

const slackId = z.string().regex(/^\w{1,40}$/);

const command = z.object({
  team_id: slackId,
  team_domain: z.string().max(100).default(''),
  user_id: slackId,
  user_name: z.string().max(100).default(''),
  text: z.string().default(''),
});

const click = z.object({
  type: z.literal('block_actions'),
  team: z.object({ id: slackId }),
  user: z.object({ id: slackId }),
  actions: z.tuple([z.object({ action_id: z.string(), value: z.string() })]),
  message: z
    .object({ blocks: z.array(z.unknown()), attachments: z.array(z.unknown()) })
    .partial()
    .default({}),
  response_url: z.string().default(''),
});

/** The one Request URL of the operator's Slack app, for its buttons and its slash command. */
export const slackRoutes = (deps: Deps) =>
  new Router().post('/hooks/slack', async (ctx) => {
    const body = await readBytes(ctx, MOST_BYTES);
    const signed = { timestamp: ctx.get('x-slack-request-timestamp'), signature: ctx.get('x-slack-signature'), body };
    if (!(await admitFromSlack(deps, signed)))
      throw new AdmissionError(
        401,
        'invalid_signature',
        'This takes each request once, within 5 minutes, signed with COUNTERSIGN_SLACK_SIGNING_SECRET.',
      );
    const form = Object.fromEntries(new URLSearchParams(body.toString()));
    // Anything else that Slack sends is acknowledged and left alone.
    ctx.body = '';

    const typed = command.safeParse(form).data;
    if (typed) {
      const slackName = visibleText(`${typed.user_name} in ${typed.team_domain}`);
      const user = { teamId: typed.team_id, slackUserId: typed.user_id, slackName };
      ctx.body = deps.messengers.slack.privately(await answerCommand(deps, user, typed.text));
    }
    const clicked = form.payload ? click.safeParse(parseJson(form.payload)).data : undefined;
    if (clicked) {
      const user = { teamId: clicked.team.id, slackUserId: clicked.user.id, slackName: '' };
      const answer = await takeClick(deps, {
        user,
        buttonId: clicked.actions[0].action_id,
        value: clicked.actions[0].value,
        message: clicked.message,
        responseUrl: clicked.response_url,
      });
      answer?.().catch((err) => deps.log.warn({ err }, 'Slack did not take the answer to a click'));
    }
  });
