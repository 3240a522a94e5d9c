import type { Principal } from '../../domain/access/principal.js';
import type { Launch } from '../../domain/campaigns/launch.js';
import { indexBy, present } from '../../domain/collections.js';
import type { Failure, Item, Outcome, Placement } from '../../domain/launcher/batch.js';
import { adSetKey, describeItems, itemKey } from '../../domain/launcher/describe.js';
import { type Reason, Refusal } from '../../domain/refusal.js';
import { plural } from '../../domain/text.js';
import { HOUR, later, msUntil, SECOND } from '../../domain/time.js';
import { PlatformError } from '../../providers/platform-error.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { findPrincipal } from '../../store/access/credentials.js';
import {
  type Attempt,
  type Batch,
  findBatch,
  listBatchAttempts,
  updateOpenAttempt,
} from '../../store/launcher/batches.js';
import { Reach } from '../access/accounts.js';
import { draftLaunch } from '../changes/planners/launch/index.js';
import { propose } from '../changes/propose.js';
import type { Deps } from '../deps.js';
import { findObjection } from './gate.js';
import { type BatchView, viewBatch, wantedOf } from './view.js';

const RETRY_MS = 15 * SECOND;
const GIVE_UP_AFTER_MS = 6 * HOUR;
const MOST_NOTES = 10;

/** Another proposal of the same ads was made while this one was planned. */
class Overtaken extends Error {}

/** Proposes each open attempt in turn, until one has to wait. Any number of processes may do so at once. */
export async function proposeBatch(deps: Deps, batchId: string, stop: AbortSignal): Promise<void> {
  const { db, clock } = deps;
  const batch = present(await findBatch(db, batchId), `batch ${batchId}`);
  while (!stop.aborted) {
    const view = await viewBatch(deps, batch);
    const attempt = view.attempts.find(({ outcome }) => !outcome);
    if (!attempt || waitOf(attempt, clock.now()) > 0) return;
    const items = wantedOf(view.items).filter(({ subBatch }) => subBatch === attempt.subBatch);
    try {
      await proposeAttempt(deps, view, attempt, items);
    } catch (error) {
      if (!(error instanceof Overtaken)) await waitOrFail(deps, attempt, items, error);
    }
  }
}

export const waitOf = ({ waitingFor }: Attempt, now: Date): number =>
  waitingFor ? Math.max(0, msUntil(new Date(waitingFor.until), now)) : 0;

const failing = (items: Item[], failure: Failure): Outcome['items'] =>
  Object.fromEntries(items.map(({ position }) => [position, { failure }]));

async function close({ db }: Deps, attempt: Attempt, items: Outcome['items'], partitions = {}): Promise<void> {
  await updateOpenAttempt(db, attempt, { outcome: JSON.stringify({ items, partitions }) });
}

async function waitOrFail(deps: Deps, attempt: Attempt, items: Item[], error: unknown): Promise<void> {
  const now = deps.clock.now();
  const isOfPlatform = error instanceof PlatformError;
  let reason: Reason = {
    code: 'internal_error',
    message: 'Planning failed unexpectedly. Execute the batch with retry.',
  };
  if (isOfPlatform) reason = error.reason;
  else if (error instanceof Refusal) reason = { code: error.code, message: error.message };
  else deps.log.error({ err: error, batchId: attempt.batchId }, 'batch not planned');

  const mayPass = isOfPlatform ? !error.permanent && error.kind !== 'unauthorized' : reason.code === 'already_creating';
  if (!mayPass || later(attempt.createdAt, GIVE_UP_AFTER_MS) < now)
    return close(deps, attempt, failing(items, { stage: 'planning', ...reason }));
  const until = later(now, Math.max(SECOND, (isOfPlatform && error.details.retryAfterMs) || RETRY_MS)).toISOString();
  await updateOpenAttempt(deps.db, attempt, { waitingFor: JSON.stringify({ ...reason, until }) });
}

/** Hours may have passed since the call, so its authority and the gate are checked again. */
async function proposeAttempt(deps: Deps, view: BatchView, attempt: Attempt, items: Item[]): Promise<void> {
  const { db, clock } = deps;
  const { batch } = view;
  if (items.length === 0) return close(deps, attempt, {});
  const principal = await findPrincipal(db, { credentialId: attempt.credentialId }, clock.now());
  if (!principal)
    throw new Refusal('credential_revoked', 'The connection that executed this batch was revoked or has expired.');
  const account = (await Reach.of(db, batch.workspaceId, principal)).require(batch.accountId);
  const objection = await findObjection(deps, principal, account, view);
  if (objection) return close(deps, attempt, failing(items, { stage: 'gate', ...objection }));

  checkNoAdSetIsPending(view, items);
  const { launch, outcome } = await planItems(deps, account, view, attempt, items);
  if (!launch?.plan.rows.length) return close(deps, attempt, outcome.items, outcome.partitions);
  const marks = Object.values(outcome.items).flatMap((entry) => ('marks' in entry ? entry.marks : []));
  const proposed = (attempts: Attempt[]) => attempts.filter(({ proposalId }) => proposalId).length;
  await propose(deps, {
    origin: originOf(principal, attempt),
    requesterRole: principal.role,
    actor: `credential:${principal.credentialId}`,
    plan: { ...launch.plan, notes: [...notesOn(view, attempt, outcome), ...launch.plan.notes] },
    // Under the account's lock, so that two batches cannot both propose one ad.
    async alongside(transaction, { id }) {
      const isCurrent = proposed(await listBatchAttempts(transaction, batch)) === proposed(view.related);
      if (
        !isCurrent ||
        !(await updateOpenAttempt(transaction, attempt, { outcome: JSON.stringify(outcome), proposalId: id, marks }))
      )
        throw new Overtaken();
    },
  });
}

/** New rows of a sheet or folder belong in the ad set of its old ones. Until that exists, they would make a second. */
function checkNoAdSetIsPending({ batch, partitions }: BatchView, items: Item[]): void {
  for (const { partition, adSetId, items: members } of partitions) {
    if (adSetId || !(batch.provenance || partition.label)) continue;
    const pending = members.find(({ status, id }) => status === 'skipped' && !id);
    if (pending && items.some((item) => item.partition === partition.number))
      throw new Refusal(
        'already_creating',
        `${pending.failure?.message} The new ads join its ad set, so approve or decline that batch first.`,
        true,
      );
  }
}

const originOf = ({ workspace, credentialId, userId, clientName }: Principal, { reason }: Attempt) => ({
  workspaceId: workspace.id,
  credentialId,
  requesterId: userId,
  clientName,
  tool: 'launcher_execute_batch',
  reason,
});

function titleOf({ draft }: Batch, { subBatch }: Attempt, count: number): string {
  const parts = Math.max(...draft.items.map((item) => item.subBatch));
  return `Launch ${plural(count, 'paused ad')}${parts > 1 ? `, part ${subBatch} of ${parts}` : ''}`;
}

/** An ad that the planner finds fault with fails alone, and the rest are planned again without it. */
async function planItems(deps: Deps, account: ConnectedAccount, view: BatchView, attempt: Attempt, wanted: Item[]) {
  const { batch, partitions, mirrored } = view;
  const built = new Map(
    partitions.flatMap(({ partition, adSetId }) => (adSetId ? [[partition.number, adSetId] as const] : [])),
  );
  const outcome: Outcome = { items: {}, partitions: {} };
  for (let items = wanted; items.length > 0; items = items.filter(({ position }) => !outcome.items[position])) {
    const description = describeItems(batch, items, mirrored, built);
    const launch = await draftLaunch(deps, account, description, { title: titleOf(batch, attempt, items.length) });
    if (launch.faults.length === 0) return { launch, outcome: withPlacements(batch, outcome, items, launch) };
    for (const { key, code, message } of launch.faults.toReversed()) {
      const blamed = items.filter((item) => key === itemKey(item) || key === adSetKey(batch, item));
      Object.assign(outcome.items, failing(blamed.length > 0 ? blamed : items, { stage: 'planning', code, message }));
    }
  }
  return { launch: undefined, outcome };
}

function withPlacements(batch: Batch, outcome: Outcome, items: Item[], { placed }: Launch): Outcome {
  const byKey = indexBy(placed, ({ key }) => key);
  function placementOf(key: string): Placement {
    const { rowId, existingId } = present(byKey.get(key), `place of ${key}`);
    return rowId ? { rowId } : { existingId: present(existingId, `id of ${key}`) };
  }
  for (const item of items) {
    const { position, marks, partition } = item;
    outcome.items[position] = { ...placementOf(itemKey(item)), marks, partition };
    if (partition) outcome.partitions[partition] ??= placementOf(adSetKey(batch, item));
  }
  return outcome;
}

/** The approver hears of everything that was asked for and is not in the plan. */
function notesOn({ batch, items, partitions, mirrored }: BatchView, { subBatch }: Attempt, outcome: Outcome): string[] {
  const { rejected } = batch.draft;
  const left = items.flatMap(({ item, status, failure }) => {
    const entry = outcome.items[item.position];
    const why = entry && 'failure' in entry ? entry.failure : status === 'skipped' && failure;
    return why && item.subBatch === subBatch ? [`Left out: "${item.adName ?? item.name}". ${why.message}`] : [];
  });
  const keptBudgets = partitions.flatMap(({ partition: { number, label, dailyBudget }, adSetId }) =>
    adSetId && dailyBudget && outcome.partitions[number] && mirrored.get(adSetId)?.fields.dailyBudget !== dailyBudget
      ? `The ad set ${label ? `"${label}"` : adSetId} exists already and keeps its budget. The sheet's daily_budget is not applied.`
      : [],
  );
  return [
    ...keptBudgets,
    ...(rejected.length > 0
      ? [`Drafting rejected ${plural(rejected.length, 'item')} of this batch. The first: ${rejected[0]?.message}`]
      : []),
    ...left.slice(0, MOST_NOTES),
    ...(left.length > MOST_NOTES ? [`And ${left.length - MOST_NOTES} more are left out.`] : []),
  ];
}
