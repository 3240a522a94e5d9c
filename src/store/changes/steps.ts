import { type Insertable, type Selectable, sql } from 'kysely';
import type { Level } from '../../domain/changes/spend.js';
import type { StepState } from '../../domain/changes/status.js';
import { indexBy } from '../../domain/collections.js';
import type { Reason } from '../../domain/refusal.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type StepRecord = Selectable<Tables['steps']>;
export type StepPatch = Partial<
  Pick<StepRecord, 'state' | 'dueAt' | 'reason' | 'entityLock' | 'intentId' | 'resultId' | 'appliedAt' | 'made'>
>;

export async function insertSteps(db: Db, steps: Insertable<Tables['steps']>[]): Promise<void> {
  await db.insertInto('steps').values(steps).execute();
}

export const listSteps = (db: Db, proposalIds: string[]): Promise<StepRecord[]> =>
  db.selectFrom('steps').selectAll().where('proposalId', 'in', proposalIds).execute();

/** Steps are always locked in the order of their ids, so that two waves cannot wait for each other. */
const inOrder = (db: Db, proposalId: string) =>
  db.selectFrom('steps').where('proposalId', '=', proposalId).orderBy('id').forNoKeyUpdate();

const lockedIds = (steps: ReturnType<typeof inOrder>) => sql<string>`any(array${steps.select('id')})`;

export async function lockSteps(db: Db, proposalId: string, ids: string[]): Promise<Map<string, StepRecord>> {
  const steps = await inOrder(db, proposalId).selectAll().where('id', '=', sql<string>`any(${ids})`).execute();
  return indexBy(steps, (step) => step.id);
}

export interface Move {
  record: StepRecord;
  patch: StepPatch;
}

/** The steps after their moves. It leaves out any that someone else has moved since its `record` was read. */
export async function moveSteps(db: Db, proposalId: string, moves: Move[]): Promise<Map<string, StepRecord>> {
  if (moves.length === 0) return new Map();
  const given = moves.map(({ record: { levels: _, ...record }, patch }) => ({
    ...record,
    ...Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined)),
  }));
  const { rows } = await sql<StepRecord>`
    update steps set
      version = steps.version + 1, state = given.state, due_at = "dueAt", reason = given.reason,
      entity_lock = "entityLock", intent_id = "intentId", result_id = "resultId", applied_at = "appliedAt",
      made = given.made
    from jsonb_to_recordset(${JSON.stringify(given)}) as given (
      id text, version int, state text, "dueAt" timestamptz, reason jsonb,
      "entityLock" text, "intentId" bigint, "resultId" text, "appliedAt" timestamptz, made jsonb)
    where proposal_id = ${proposalId} and (steps.id, steps.version) = (given.id, given.version)
      and steps.id = any(array(
        select id from steps where proposal_id = ${proposalId} and id = any(${given.map(({ id }) => id)})
        order by id for no key update))
    returning steps.*`.execute(db);
  return indexBy(rows, (step) => step.id);
}

export async function saveLevels(db: Db, proposalId: string, id: string, levels: Level[]): Promise<void> {
  await db
    .updateTable('steps')
    .set({ levels: JSON.stringify(levels) })
    .where((where) => where.and({ proposalId, id }))
    .execute();
}

/** Ends steps for which nothing is in flight, and so frees the increases that they reserved. */
export function closePendingSteps(
  db: Db,
  proposalId: string,
  end: { state: StepState; reason?: Reason; rowIds?: string[] },
): Promise<StepRecord[]> {
  const pending = inOrder(db, proposalId).where('state', '=', 'pending');
  const closing = end.rowIds ? pending.where('rowId', '=', sql<string>`any(${end.rowIds})`) : pending;
  return db
    .updateTable('steps')
    .set({
      state: end.state,
      reason: end.reason ? JSON.stringify(end.reason) : null,
      dueAt: null,
      version: sql`version + 1`,
    })
    .where('proposalId', '=', proposalId)
    .where('id', '=', lockedIds(closing))
    .returningAll()
    .execute();
}

export async function markReverted(db: Db, proposalId: string, rowIds: string[], revertedBy: string): Promise<void> {
  await db
    .updateTable('steps')
    // What has been undone has no review left to wait for.
    .set({
      revertedBy,
      state: sql`case state when 'processing' then 'verified' else state end`,
      reason: null,
      dueAt: null,
      version: sql`version + 1`,
    })
    .where('proposalId', '=', proposalId)
    .where('id', '=', lockedIds(inOrder(db, proposalId).where('rowId', '=', sql<string>`any(${rowIds})`)))
    .execute();
}
