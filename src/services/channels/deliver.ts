import { statusAt } from '../../domain/changes/status.js';
import { type Reason, Refusal } from '../../domain/refusal.js';
import { DAY, earliest, HOUR, later, MINUTE, msUntil, SECOND } from '../../domain/time.js';
import { PlatformError } from '../../providers/platform-error.js';
import { findProposal } from '../../store/changes/proposals.js';
import { type Channel, findChannel, updateChannel } from '../../store/channels/channels.js';
import {
  claimDelivery,
  type Delivery,
  nextDelivery,
  restUntil,
  updateDelivery,
} from '../../store/channels/messages.js';
import type { Deps } from '../deps.js';
import { withButtons } from './buttons.js';
import { channelProblem } from './queue.js';
import { senderFor } from './sender.js';

const CHUNK_MS = 15 * SECOND;
/** After this, an attempt whose worker has gone is made again. */
const LEASE_MS = 2 * MINUTE;
const GIVE_UP_MS = DAY;

const DECIDED: Reason = { code: 'no_longer_pending', message: 'The proposal was no longer waiting for a decision.' };

/**
 * Sends what is due on a channel, in order, and returns how long to wait for more, or null if nothing is queued. No service
 * here can tell a repeat, so a message whose answer was lost is sent again and may show twice.
 */
export async function deliverMessages(deps: Deps, channelId: string, stop: AbortSignal): Promise<number | null> {
  const { db, clock } = deps;
  for (const endsAt = performance.now() + CHUNK_MS; !stop.aborted && performance.now() < endsAt; ) {
    const now = clock.now();
    const [channel, delivery] = await Promise.all([findChannel(db, channelId), nextDelivery(db, channelId, now)]);
    if (!channel || !delivery) return null;
    if (delivery.sendAt > now) {
      await restUntil(db, channelId, delivery.sendAt);
      return msUntil(delivery.sendAt, now);
    }
    const obstacle = channelProblem(channel, delivery.accountIds) ?? (await whyTooLate(deps, delivery));
    if (obstacle) await end(deps, delivery, 'dropped', obstacle);
    else if (await claimDelivery(db, delivery, later(now, LEASE_MS))) await tryOnce(deps, channel, delivery);
  }
  return 0;
}

async function whyTooLate({ db, clock }: Deps, { asksFor }: Delivery): Promise<Reason | undefined> {
  const proposal = asksFor && (await findProposal(db, asksFor));
  return proposal && statusAt(proposal, clock.now()) !== 'awaiting_approval' ? DECIDED : undefined;
}

const end = ({ db, clock }: Deps, { id }: Delivery, status: Delivery['status'], reason: Reason | null) =>
  updateDelivery(db, id, { status, reason, dueAt: null, endedAt: clock.now() });

export const warningOf = (answer: string | undefined): Reason | null =>
  answer ? { code: 'partly_delivered', message: answer } : null;

async function send(deps: Deps, channel: Channel, delivery: Delivery) {
  const sender = await senderFor(deps, channel.workspaceId);
  const letter = withButtons(deps, sender.letter(`${channel.id}.${delivery.id}`, delivery.message), delivery);
  try {
    return await sender.send(channel.kind, deps.keyring.open(channel.sealedSecret, channel.id), letter);
  } catch (error) {
    // The key that sealed the target is missing, or the target was altered.
    if (error instanceof Refusal) return new PlatformError(error.temporary ? 'unsent' : 'refused', error.message);
    throw error;
  }
}

async function tryOnce(deps: Deps, channel: Channel, delivery: Delivery): Promise<void> {
  const answer = await send(deps, channel, delivery);
  if (!(answer instanceof PlatformError)) return end(deps, delivery, 'delivered', warningOf(answer));
  if (answer.kind === 'not_found') await markGone(deps, channel, answer);
  const now = deps.clock.now();
  const giveUpAt = later(delivery.createdAt, GIVE_UP_MS);
  if (answer.permanent || (now >= giveUpAt && !delivery.asksFor)) return end(deps, delivery, 'failed', answer.reason);
  const { retryAfterMs } = answer.details;
  const sendAt = retryAfterMs
    ? earliest([later(now, retryAfterMs), later(now, HOUR)])
    : later(now, Math.min(SECOND * 2 ** delivery.attempts, 15 * MINUTE));
  await updateDelivery(deps.db, delivery.id, { reason: answer.reason, sendAt, dueAt: sendAt });
}

/** Leaves the channel alone if it has been given another target meanwhile. */
export const markGone = ({ db }: Deps, { id, sealedSecret }: Channel, { message }: PlatformError): Promise<void> =>
  updateChannel(db, id, { problem: JSON.stringify({ code: 'channel_gone', message }) }, sealedSecret);
