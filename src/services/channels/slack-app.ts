import { createHmac } from 'node:crypto';
import type { SlackUser } from '../../domain/channels/channel.js';
import { inert } from '../../domain/channels/inert.js';
import { isSameSecret } from '../../domain/digest.js';
import { Refusal } from '../../domain/refusal.js';
import { later, MINUTE, SECOND } from '../../domain/time.js';
import type { ClickedMessage } from '../../providers/messenger.js';
import { findProposal } from '../../store/changes/proposals.js';
import { findChannel } from '../../store/channels/channels.js';
import { claimRequest, findLinkOfSlackUser } from '../../store/channels/slack.js';
import { decide } from '../changes/decide.js';
import { viewProposal } from '../changes/proposal-view.js';
import type { Deps } from '../deps.js';
import { readButton } from './buttons.js';
import { outcomeOf } from './notices.js';
import { channelProblem } from './queue.js';
import { senderFor } from './sender.js';
import { presentCode } from './slack-links.js';

const OLDEST_MS = 5 * MINUTE;
/** Only what two clocks can differ by. */
const NEWEST_MS = 30 * SECOND;

export interface SignedRequest {
  timestamp: string;
  signature: string;
  body: Buffer;
}

/** Whether Slack sent this, just now, and it has not been seen before. */
export async function admitFromSlack(deps: Deps, { timestamp, signature, body }: SignedRequest): Promise<boolean> {
  const secret = deps.messengers.slack.signingSecret;
  if (!secret || !/^\d{1,12}$/.test(timestamp)) return false;
  const [now, sentAt] = [deps.clock.now(), new Date(Number(timestamp) * SECOND)];
  if (sentAt < later(now, -OLDEST_MS) || sentAt > later(now, NEWEST_MS)) return false;
  const expected = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:`).update(body).digest('hex')}`;
  return (
    isSameSecret(expected, signature) &&
    claimRequest(deps.db, signature, { now, expiresAt: later(sentAt, 2 * OLDEST_MS) })
  );
}

const linkingPage = ({ publicUrl }: Deps, workspaceId: string) => `${publicUrl}/workspaces/${workspaceId}/slack`;

/** The answer to the app's slash command, which only its sender sees. */
export async function answerCommand(deps: Deps, user: SlackUser, text: string): Promise<string> {
  const code = /^link\s+`?([\w-]{12,20})`?$/i.exec(text.trim())?.[1];
  if (!code) return `To approve from Slack, get a code in Countersign, under Channels: ${deps.publicUrl}`;
  const workspaceId = await presentCode(deps, code, user);
  return workspaceId
    ? `Nearly done. Confirm that this is you at ${linkingPage(deps, workspaceId)}`
    : 'That code is wrong, used or expired. Get a new one in Countersign.';
}

export interface Click {
  user: SlackUser;
  /** Which of the message's buttons it was. */
  buttonId: string;
  value: string;
  message: ClickedMessage;
  responseUrl: string;
}

/** Decides as the member whom the Slack user is linked to. Returns the sending of the answer, which Slack must not be kept waiting for. */
export async function takeClick(
  deps: Deps,
  { user, buttonId, value, message, responseUrl }: Click,
): Promise<(() => Promise<void>) | undefined> {
  const { db } = deps;
  const press = readButton(deps, value);
  const proposal = press && (await findProposal(db, press.actionId));
  if (!press || !proposal) return undefined;
  const [sender, channel, link] = await Promise.all([
    senderFor(deps, proposal.workspaceId),
    findChannel(db, press.channelId),
    findLinkOfSlackUser(db, proposal.workspaceId, user),
  ]);
  const answer = (content: Parameters<Deps['messengers']['slack']['respond']>[1]) => () =>
    deps.messengers.slack.respond(responseUrl, content, sender.simulatorUrl);
  if (buttonId !== press.decision || !deps.messengers.slack.shows(message, press.fingerprint))
    return answer(
      'Nothing was decided: this is not the message that Countersign sent with that button. Decide in Countersign, and replace the web hook if someone else may have it.',
    );
  if (!channel) return answer('Nothing was decided: this channel has been deleted. Use the review page.');
  if (!link)
    return answer(
      `Nothing was decided. Link your Slack user to Countersign first, at ${linkingPage(deps, proposal.workspaceId)}`,
    );

  try {
    const { decision, planHash } = press;
    const status = await decide(deps, proposal, {
      decision,
      planHash,
      excludedRowIds: [],
      approverId: link.userId,
      via: 'slack',
    });
    const view = await viewProposal(deps, (await findProposal(db, proposal.id)) ?? proposal);
    // The channel may have lost its access since it was asked.
    if (channelProblem(channel, proposal.accountIds)) return answer(`This proposal is now ${status}.`);
    return answer(sender.letter(proposal.id, outcomeOf(view, status, '').message));
  } catch (error) {
    if (error instanceof Refusal) return answer(`Nothing was decided. ${inert(error.message)}`);
    throw error;
  }
}
