import { REVERT_FAULTS } from '../../domain/changes/revert.js';
import type { ProposalStatus } from '../../domain/changes/status.js';
import type { Notice } from '../../domain/channels/channel.js';
import type { Message } from '../../domain/channels/message.js';
import { outcomeNotice, pendingNotice } from '../../domain/channels/proposal-notices.js';
import { groupBy, indexBy, present, unique } from '../../domain/collections.js';
import { HOUR, later, MINUTE } from '../../domain/time.js';
import { getAccounts } from '../../store/access/accounts.js';
import { findProposal, listProposalsById, type Proposal } from '../../store/changes/proposals.js';
import {
  type Channel,
  listChannels,
  listChannelsBehind,
  listProposalEvents,
  markToldUpTo,
} from '../../store/channels/channels.js';
import { insertDeliveries } from '../../store/channels/messages.js';
import { type ProposalView, viewProposal, viewProposals } from '../changes/proposal-view.js';
import type { Deps } from '../deps.js';
import { channelProblem, queued } from './queue.js';

const RECORDS_AT_ONCE = 500;
const LONGEST_WARNING_MS = 2 * HOUR;

interface News {
  /** A channel that has any of these is told. */
  notices: Notice[];
  key: string;
  message: Message;
  sendAt?: Date;
}

type ProposalEvent = Awaited<ReturnType<typeof listProposalEvents>>[number];

/**
 * Tells channels what has happened to proposals. It follows the audit chain, which records every such event in order,
 * so proposing and landing do no work for it, and nothing is missed while no worker runs. Keys make a repeat harmless.
 */
export async function announceProposals(deps: Deps): Promise<void> {
  const behind = await listChannelsBehind(deps.db);
  for (const channels of groupBy(behind, (one) => `${one.workspaceId} ${one.auditPosition}`).values())
    await catchUp(deps, channels).catch((err) =>
      deps.log.warn({ err }, 'notices were not queued, and will be tried again'),
    );
}

/** For channels of one workspace that have been told equally far. */
async function catchUp(deps: Deps, channels: Awaited<ReturnType<typeof listChannelsBehind>>): Promise<void> {
  const [first] = channels;
  if (!first) return;
  const { workspaceId, auditPosition: after, headPosition } = first;
  const upTo = Math.min(headPosition, after + RECORDS_AT_ONCE);
  const listening = channels.filter(({ notices }) => notices.length > 0);
  const events = listening.length > 0 ? await listProposalEvents(deps.db, workspaceId, { after, upTo }) : [];
  const proposals = await listProposalsById(deps.db, unique(events.map(({ actionId }) => actionId)));
  const views = indexBy(await viewProposals(deps, proposals), ({ proposal }) => proposal.id);
  const told = new Set<string>();
  for (const event of events) {
    const view = views.get(event.actionId);
    if (view)
      for (const id of await tell(deps, listening, view.proposal, await newsOf(deps, event, view))) told.add(id);
  }
  await markToldUpTo(
    deps.db,
    channels.map(({ id }) => id),
    upTo,
  );
  await Promise.all([...told].map(deps.runs.wakeChannel));
}

/** For a revert that is still waiting for another time zone: its alert cannot wait until it closes. */
export async function announceStuckRevert(deps: Deps, revertId: string): Promise<void> {
  const revert = present(await findProposal(deps.db, revertId), `revert ${revertId}`);
  const view = await viewProposal(deps, revert);
  if (!view.alert) return;
  const told = await tell(deps, await listChannels(deps.db, revert.workspaceId), revert, [
    outcomeOf(view, view.status, ''),
  ]);
  await Promise.all(told.map(deps.runs.wakeChannel));
}

/** Returns the ids of the channels for which something was queued. */
async function tell(
  { db, clock }: Deps,
  channels: Channel[],
  { id, accountIds }: Proposal,
  news: News[],
): Promise<string[]> {
  const now = clock.now();
  const hearing = channels.filter((channel) => !channelProblem(channel, accountIds));
  const deliveries = news.flatMap(({ notices, key, message, sendAt = now }) =>
    hearing
      .filter((channel) => notices.some((notice) => channel.notices.includes(notice)))
      .map((channel) => ({
        ...queued(channel.id, { key: `${key}:${id}`, accountIds, message }, now),
        sendAt,
        dueAt: sendAt,
        asksFor: message.decision ? id : null,
      })),
  );
  await insertDeliveries(db, deliveries);
  return unique(deliveries.map(({ channelId }) => channelId));
}

async function newsOf(deps: Deps, { kind, status, position }: ProposalEvent, view: ProposalView): Promise<News[]> {
  const { plan } = view.proposal;
  if (kind === 'proposal.created') return view.status === 'awaiting_approval' ? requestsOf(deps, view.proposal) : [];
  // Once it is approved, a withdrawal ends in a close of its own.
  if (kind === 'proposal.withdrawn') return view.decision ? [] : [outcomeOf(view, 'withdrawn', 'withdrawn')];
  if (!status) return [];
  const wasNeeded = view.rows.some(({ state }) => state !== 'excluded');
  // A person's settling can close a proposal a second time.
  if (kind === 'proposal.closed') return wasNeeded ? [outcomeOf(view, status, `closed-${position}`)] : [];
  if (status === 'approved')
    return plan.rows.some((row) => row.notBefore) ? [outcomeOf(view, 'scheduled', 'decided')] : [];
  return plan.undoes?.scheduled ? [] : [outcomeOf(view, status, 'decided')];
}

/** The request, and a reminder for the last sixth of its time, which is dropped if a decision comes first. */
async function requestsOf({ db, clock }: Deps, proposal: Proposal): Promise<News[]> {
  const { createdAt, expiresAt, accountIds } = proposal;
  const zones = unique((await getAccounts(db, accountIds)).map(({ timeZone }) => timeZone));
  const zone = (zones.length === 1 && zones[0]) || 'UTC';
  const minutes = Math.floor(Math.min((Number(expiresAt) - Number(createdAt)) / 6, LONGEST_WARNING_MS) / MINUTE);
  const sendAt = later(expiresAt, -minutes * MINUTE);
  const request: News = { notices: ['approvals'], key: 'pending', message: pendingNotice(proposal, zone) };
  const reminder = { ...request, key: 'expiring', message: pendingNotice(proposal, zone, minutes), sendAt };
  return minutes > 0 && sendAt > clock.now() ? [request, reminder] : [request];
}

export function outcomeOf({ proposal, decision, ...view }: ProposalView, status: ProposalStatus, key: string): News {
  const faults = view.rows.filter(({ state }) => state && REVERT_FAULTS.includes(state));
  const isClose = !['approved', 'scheduled', 'suggested'].includes(status);
  const alert = proposal.plan.undoes?.scheduled ? view.alert : undefined;
  const isFault = Boolean(alert) || (isClose && faults.length > 0);
  const rows = view.rows
    .filter(({ state }) => state !== 'excluded')
    .map((one) => ({ ...one, reasons: isFault ? one.reasons : [] }));
  // Whoever approved a change for a while is told that it now stays.
  const isKept = Boolean(proposal.plan.undoes?.scheduled) && view.rows.some(({ state }) => state === 'withdrawn');
  const decidedBy = decision && (decision.approverEmail ?? 'Policy');
  return {
    notices: isFault || isKept ? ['alerts', 'outcomes'] : ['outcomes'],
    // The same rows are not reported again when the revert closes.
    key: alert ? `stuck-${faults.length}` : key,
    message: outcomeNotice(proposal, { status, rows, isFault, isKept, alert, decidedBy }),
  };
}
