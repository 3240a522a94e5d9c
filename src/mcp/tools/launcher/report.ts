import type { z } from 'zod';
import { STATUS_MESSAGES } from '../../../domain/changes/status.js';
import { groupBy, unique } from '../../../domain/collections.js';
import { partitionName } from '../../../domain/launcher/describe.js';
import type { BatchStatus } from '../../../domain/launcher/status.js';
import { formatMoney } from '../../../domain/money.js';
import type { ProposalView } from '../../../services/changes/proposal-view.js';
import type { Deps } from '../../../services/deps.js';
import type { Drafted } from '../../../services/launcher/draft.js';
import type { BatchView, ItemView } from '../../../services/launcher/view.js';
import { scopeOf, viewSignal } from '../../../services/signals/view.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { pageOf } from '../../paging.js';
import type { batchReport, draftReport } from './shapes.js';

const PAGE_BYTES = 18_000;
const MOST_MERGED = 10;

const RETRY = 'To propose what is missing, call launcher_execute_batch with retry.';

export const MESSAGES: Record<BatchStatus, string> = {
  ...STATUS_MESSAGES,
  draft: 'A draft. Nothing is checked or proposed yet: call launcher_preview_batch.',
  gated: 'The gate is closed, and nothing was proposed. Remove the causes that its checks name, and try again.',
  previewed: 'The gate is open. Nothing is proposed until launcher_execute_batch, which judges it again.',
  proposing: 'It is being planned. Call launcher_batch_status for the approval links.',
  skipped: 'Other batches have launched or proposed all of its ads, so nothing was proposed.',
  landed: 'Its ads are on Meta, paused, and confirmed by reading them back.',
  expired: `${STATUS_MESSAGES.expired} ${RETRY}`,
  failed: `No ad was created; each item says why. ${RETRY}`,
  partial: `Some ads were created, paused. Each of the others says why not. ${RETRY}`,
};

const tally = <T>(all: T[], keyOf: (one: T) => string) =>
  Object.fromEntries([...groupBy(all, keyOf)].map(([key, { length }]) => [key, length]));

const linkTo = ({ proposal, url }: ProposalView) => ({
  actionId: proposal.id,
  planHash: proposal.planHash,
  approvalUrl: url,
  expiresAt: proposal.expiresAt.toISOString(),
});

const OVERRIDE_NAMES = {
  primaryTexts: 'primary_texts',
  headlines: 'headlines',
  descriptions: 'descriptions',
  link: 'website_url',
  displayLink: 'display_link',
};

const showItem = ({ item, status, id, failure, actionIds }: ItemView) => ({
  position: item.position,
  index: item.index,
  row: item.row,
  merged: item.merged.length > 0 ? item.merged.slice(0, MOST_MERGED) : undefined,
  name: item.adName ?? item.name,
  status,
  media: item.media.map(({ name, ratio }) => ({ name, ratio })),
  overridden: Object.entries(OVERRIDE_NAMES).flatMap(([field, name]) => (field in item.overrides ? name : [])),
  sub_batch: item.subBatch,
  partition: item.partition,
  ad_id: id,
  failure,
  proposal_ids: actionIds,
});

function showPartition(
  { partition, status, items, adSetId }: BatchView['partitions'][number],
  view: BatchView,
  currency: string,
) {
  const { number, subBatch, sourceAdSetId, dailyBudget } = partition;
  const proposals = view.subBatches[subBatch - 1]?.proposals ?? [];
  const tries = proposals.filter(({ proposal }) => items.some(({ actionIds }) => actionIds.includes(proposal.id)));
  const latest = tries.at(-1);
  return {
    number,
    name:
      view.mirrored.get(adSetId ?? '')?.fields.name ??
      partitionName(view.batch, partition, view.mirrored.get(sourceAdSetId)),
    status,
    item_count: items.length,
    sub_batch: subBatch,
    source_adset_id: sourceAdSetId,
    adset_id: adSetId,
    daily_budget: dailyBudget && formatMoney(dailyBudget, currency),
    latest_attempt: latest ? { number: tries.length, proposal_id: latest.proposal.id, status: latest.status } : null,
  };
}

/** Rejections come first, since they need someone to act. The counts are over the whole batch. */
function pageFor(view: BatchView, currency: string, after: string | undefined) {
  const partitions = view.partitions.map((partition) => showPartition(partition, view, currency));
  const { items: entries, nextCursor } = pageOf(
    [...view.batch.draft.rejected, ...view.items],
    { after, bytes: PAGE_BYTES },
    (entry) =>
      'item' in entry
        ? { item: showItem(entry), partition: partitions[(entry.item.partition ?? 0) - 1] }
        : { rejection: entry },
  );
  return {
    partitions: unique(entries.flatMap(({ partition }) => partition ?? [])),
    rejected: entries.flatMap(({ rejection }) => rejection ?? []),
    items: entries.flatMap(({ item }) => item ?? []),
    nextCursor,
  };
}

export async function reportBatch(
  deps: Deps,
  account: ConnectedAccount,
  view: BatchView,
  after?: string,
): Promise<z.input<typeof batchReport>> {
  const { batch, status, subBatches } = view;
  const { draft, gate, provenance } = batch;
  const latest = subBatches.flatMap(({ proposals }) => proposals.at(-1) ?? []);
  const leading = latest.find((proposal) => proposal.status === 'awaiting_approval') ?? latest.at(-1);
  const { items, media, itemsPerSubBatch, itemsPerAdSet } = draft.limits;
  const isRetryGated = gate?.status === 'failed' && status !== 'gated';
  return {
    batch_id: batch.id,
    status,
    message:
      draft.items.length === 0
        ? 'Every item was rejected. Correct them, and draft it again.'
        : MESSAGES[isRetryGated ? 'gated' : status],
    ...(leading && linkTo(leading)),
    scope: scopeOf(await viewSignal(deps, account)),
    mode: draft.mode,
    folder_to_adset: draft.folderToAdSet,
    grouping_enabled: draft.grouping,
    created_at: batch.createdAt.toISOString(),
    tier: draft.tier,
    limits: { items, media, items_per_sub_batch: itemsPerSubBatch, items_per_adset: itemsPerAdSet },
    item_count: draft.items.length,
    media_count: unique(draft.items.flatMap((item) => item.media.map(({ id }) => id))).length,
    rejected_count: draft.rejected.length,
    partition_count: draft.partitions.length,
    items_by_status: tally(view.items, (item) => item.status),
    rejected_by_code: tally(draft.rejected, ({ code }) => code),
    gate: gate ?? { status: 'not_evaluated', evaluated_at: null, checks: [] },
    provenance,
    sub_batches: subBatches.map(({ number, status, items, attempts, waitingFor, proposals }) => {
      const proposal = proposals.at(-1);
      return {
        number,
        status,
        item_count: items.length,
        attempts: attempts.length,
        waiting_for: waitingFor ?? undefined,
        proposal: proposal ? { ...linkTo(proposal), status: proposal.status } : null,
      };
    }),
    ...pageFor(view, account.currency, after),
  };
}

export async function reportDraft(
  deps: Deps,
  account: ConnectedAccount,
  { view, duplicate }: Drafted,
): Promise<z.input<typeof draftReport>> {
  return { ...(await reportBatch(deps, account, view)), duplicate };
}
