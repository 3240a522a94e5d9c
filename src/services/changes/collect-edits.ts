import { echoesOfRequest, VIA_GOOGLE_API } from '../../domain/changes/atomic-echoes.js';
import type { Step } from '../../domain/changes/plan.js';
import { ECHO_MARGIN_MS, echoesOf, type PlatformEdit } from '../../domain/changes/platform-edit.js';
import { groupBy, unique } from '../../domain/collections.js';
import { DAY, earliest, later } from '../../domain/time.js';
import { listEditLogs, listOwnWrites, saveEdits } from '../../store/changes/platform-edits.js';
import { listProposalsById } from '../../store/changes/proposals.js';
import type { Db } from '../../store/database.js';

/** Google keeps 30 days, and a long sync must still ask within them. */
const REACH_BACK_MS = 28 * DAY;

/** Where the next read of an account's log starts. It overlaps the last one, because entries can appear late. */
export async function editsDueSince(db: Db, accountId: string, now: Date): Promise<Date> {
  const [log] = await listEditLogs(db, [accountId]);
  return new Date(Math.max(now.getTime() - REACH_BACK_MS, Number(log?.until ?? 0) - DAY));
}

/** Stores entries of the platform's log, each with the write of ours that it records, if there is one. */
export async function collectEdits(db: Db, accountId: string, edits: PlatformEdit[]): Promise<void> {
  const since = later(earliest(edits.map(({ at }) => new Date(at))), -ECHO_MARGIN_MS);
  // An atomic request reaches more entities than the one that its step is filed under.
  const mayBeAtomic = edits.some(({ via }) => via === VIA_GOOGLE_API);
  const writes = await listOwnWrites(
    db,
    accountId,
    mayBeAtomic ? null : unique(edits.flatMap(({ entityId }) => entityId ?? [])),
    since,
  );
  const steps = new Map<string, Step>();
  for (const { id, plan } of await listProposalsById(db, unique(writes.map(({ proposalId }) => proposalId))))
    for (const step of plan.rows.flatMap((row) => row.steps)) steps.set(`${id}:${step.id}`, step);
  const editsOf = groupBy(edits, ({ entityId }) => entityId);
  const intentOf = new Map<PlatformEdit, string>();
  for (const write of writes) {
    const step = steps.get(`${write.proposalId}:${write.stepId}`);
    if (!step) continue;
    const unclaimed = (some: PlatformEdit[] = []) => some.filter((edit) => !intentOf.has(edit));
    const echoes =
      step.op === 'atomic'
        ? echoesOfRequest(step.changes, write, unclaimed(edits))
        : echoesOf(step, write, unclaimed(editsOf.get(write.entityId)));
    for (const edit of echoes) intentOf.set(edit, write.intentId);
  }
  await saveEdits(
    db,
    accountId,
    edits.map((edit) => ({ ...edit, intentId: intentOf.get(edit) })),
  );
}
