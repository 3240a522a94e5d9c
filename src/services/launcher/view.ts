import { isClosed } from '../../domain/campaigns/fields.js';
import { STATUS_MESSAGES } from '../../domain/changes/status.js';
import { groupBy, indexBy, present, unique } from '../../domain/collections.js';
import type { Failure, Item, Placement } from '../../domain/launcher/batch.js';
import { type BatchStatus, type ItemStatus, mayExist, statusOfAll, statusOfRow } from '../../domain/launcher/status.js';
import { Refusal } from '../../domain/refusal.js';
import { listEntities } from '../../store/campaigns/entities.js';
import { listProposalsById } from '../../store/changes/proposals.js';
import { type Attempt, type Batch, findBatch, listBatchAttempts } from '../../store/launcher/batches.js';
import type { Reach } from '../access/accounts.js';
import { type ProposalView, type RowView, viewProposals } from '../changes/proposal-view.js';
import type { Deps } from '../deps.js';

/** Where one ad or ad set stands. */
export interface Progress {
  status: ItemStatus;
  /** Meta's id. */
  id?: string;
  failure?: Failure;
  actionIds: string[];
}

export interface ItemView extends Progress {
  item: Item;
  /** Creating it would make a duplicate. */
  isTaken: boolean;
  /** The ad set that a proposal created for it. */
  adSetId?: string;
}

export type BatchView = Awaited<ReturnType<typeof viewBatch>>;

/** The same refusal covers another account's batch and none at all. */
export async function requireBatch({ db }: Deps, reach: Reach, id: string) {
  const batch = await findBatch(db, id);
  const account = reach.accounts.find((account) => account.id === batch?.accountId);
  if (batch && account) return { batch, account };
  throw new Refusal(
    'batch_not_found',
    `No batch ${id} is within this call's access. Use the batch_id that drafting or importing gave.`,
  );
}

type Indexed = ProposalView & { rowOf: Map<string, RowView> };

/** For each attempt, its proposal and those that were prepared again from it on the review page. */
async function readProposals(deps: Deps, attempts: Attempt[]): Promise<(attempt: Attempt) => Indexed[]> {
  const views = new Map<string | null, Indexed>();
  for (let ids = attempts.flatMap(({ proposalId }) => proposalId ?? []); ids.length > 0; ) {
    const found = await viewProposals(deps, await listProposalsById(deps.db, ids));
    for (const view of found) views.set(view.proposal.id, { ...view, rowOf: indexBy(view.rows, ({ row }) => row.id) });
    ids = found.flatMap(({ proposal }) => proposal.successorId ?? []);
  }
  const chainFrom = (view: Indexed | undefined): Indexed[] =>
    view ? [view, ...chainFrom(views.get(view.proposal.successorId))] : [];
  return ({ proposalId }) => chainFrom(views.get(proposalId));
}

function progressOf(placement: Placement, chain: Indexed[]): Progress {
  if ('existingId' in placement) return { status: 'landed', id: placement.existingId, actionIds: [] };
  const holding = chain.filter(({ rowOf }) => rowOf.has(placement.rowId));
  const view = present(holding.at(-1), 'proposal of a row');
  const { state, reasons, steps } = present(view.rowOf.get(placement.rowId), 'row');
  const status = statusOfRow(view.status, state);
  const progress = {
    status,
    id: steps.at(-1)?.resultId ?? undefined,
    actionIds: holding.map(({ proposal }) => proposal.id),
  };
  if (status === 'excluded' || (mayExist(status) && status !== 'uncertain' && status !== 'unverified')) return progress;
  const { verdict } = view.proposal;
  const stage = verdict.allowed ? (state ? 'execution' : 'approval') : 'policy';
  const { code, message } = reasons[0] ??
    (verdict.allowed ? undefined : verdict.reasons[0]) ?? { code: status, message: STATUS_MESSAGES[view.status] };
  return { ...progress, failure: { stage, code, message } };
}

/** A batch as it stands. Nothing of it is stored twice: its proposals are the record. */
export async function viewBatch(deps: Deps, batch: Batch) {
  const { draft, gate, accountId } = batch;
  const related = await listBatchAttempts(deps.db, batch);
  const proposalsOf = await readProposals(deps, related);
  const attempts = related.filter(({ batchId }) => batchId === batch.id);

  const placed = related.flatMap((attempt) => {
    const chain = proposalsOf(attempt);
    return Object.entries(attempt.outcome?.items ?? {}).flatMap(([position, entry]) => {
      if ('failure' in entry) return [];
      const adSet = attempt.outcome?.partitions[entry.partition ?? 0];
      const adSetId = adSet && progressOf(adSet, chain).id;
      return [{ attempt, position: Number(position), marks: entry.marks, adSetId, progress: progressOf(entry, chain) }];
    });
  });
  const ids = unique([
    ...placed.flatMap(({ progress, adSetId }) => [progress.id ?? [], adSetId ?? []].flat()),
    ...draft.items.map(({ source }) => source.adSetId),
  ]);
  const mirrored = indexBy(await listEntities(deps.db, { accountIds: [accountId], ids }), ({ id }) => id);
  const isRemoved = (id = '') => isClosed(mirrored.get(id)?.fields ?? {});
  const byMark = groupBy(
    placed.flatMap((entry) => entry.marks.map((mark) => ({ mark, entry }))),
    ({ mark }) => mark,
  );

  function viewItem(item: Item): ItemView {
    const alike = unique(item.marks.flatMap((mark) => byMark.get(mark) ?? []).map(({ entry }) => entry));
    const own = alike.filter(({ attempt, position }) => attempt.batchId === batch.id && position === item.position);
    const taken = alike.findLast(
      (entry) =>
        (entry.attempt.batchId !== batch.id || own.includes(entry)) &&
        mayExist(entry.progress.status) &&
        !isRemoved(entry.progress.id),
    );
    const adSetId = (taken ? [taken] : own).findLast((entry) => entry.adSetId && !isRemoved(entry.adSetId))?.adSetId;
    const shared = {
      item,
      isTaken: Boolean(taken),
      adSetId,
      actionIds: own.flatMap(({ progress }) => progress.actionIds),
    };
    if (taken && own.includes(taken)) return { ...taken.progress, ...shared };
    if (taken) {
      const message = `The batch ${taken.attempt.batchId} has this ad, which is ${taken.progress.status} there.`;
      return {
        ...shared,
        status: 'skipped',
        id: taken.progress.id,
        failure: { stage: 'planning', code: 'already_launched', message },
      };
    }
    const tries = attempts.filter(({ subBatch }) => subBatch === item.subBatch);
    if (own.at(-1)?.progress.status !== 'excluded' && tries.some(({ outcome }) => !outcome))
      return { ...shared, status: 'proposing' };
    const entry = tries.findLast(({ outcome }) => outcome?.items[item.position])?.outcome?.items[item.position];
    if (entry && 'failure' in entry) return { ...shared, status: 'failed', failure: entry.failure };
    return { ...(own.at(-1)?.progress ?? (tries.length > 0 ? RELEASED : { status: 'draft' })), ...shared };
  }

  const items = draft.items.map(viewItem);
  const unexecuted: BatchStatus = gate ? (gate.status === 'passed' ? 'previewed' : 'gated') : 'draft';
  const statusOf = (some: ItemView[]) =>
    attempts.length > 0 ? statusOfAll(some.map(({ status }) => status)) : unexecuted;
  const subBatches = [...groupBy(items, ({ item }) => item.subBatch)].map(([number, members]) => {
    const tries = attempts.filter(({ subBatch }) => subBatch === number);
    const waitingFor = tries.find(({ outcome }) => !outcome)?.waitingFor ?? null;
    return {
      number,
      status: statusOf(members),
      items: members,
      attempts: tries,
      proposals: tries.flatMap(proposalsOf),
      waitingFor,
    };
  });
  const byPartition = groupBy(items, ({ item }) => item.partition);
  const partitions = draft.partitions.map((partition) => {
    const members = byPartition.get(partition.number) ?? [];
    return {
      partition,
      status: statusOf(members),
      items: members,
      adSetId: members.find(({ adSetId }) => adSetId)?.adSetId,
    };
  });
  subBatches.sort((a, b) => a.number - b.number);
  return { batch, status: statusOf(items), items, subBatches, partitions, attempts, related, mirrored };
}

const RELEASED: Omit<Progress, 'actionIds'> = {
  status: 'failed',
  failure: {
    stage: 'planning',
    code: 'not_proposed',
    message: 'It was left to another batch, which no longer has it. Execute this one with retry.',
  },
};

/** What an execution would propose. What an approver dropped stays out. */
export const wantedOf = (items: ItemView[]): Item[] =>
  items.filter(({ isTaken, status }) => !isTaken && status !== 'excluded').map(({ item }) => item);
