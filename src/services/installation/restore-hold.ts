import { listWorkspaces } from '../../store/access/workspaces.js';
import { type Db, inTransaction } from '../../store/database.js';
import { heldSince, lockHold, setHold, voidOpenProposals } from '../../store/installation/restores.js';
import { type Actor, aboutProposal, audit } from '../changes/audit.js';
import { isRewound } from '../changes/audit-verification.js';
import type { Deps } from '../deps.js';

/** All that is needed, since a restore runs before any server does. */
export type Records = Pick<Deps, 'db' | 'clock' | 'keyring'>;

async function tellWorkspaces(records: Records, transaction: Db, kind: `restore.${string}`, actor: Actor) {
  for (const { id } of await listWorkspaces(transaction))
    await audit(records, transaction, { workspaceId: id, kind, actor, subjectId: id, data: {} });
}

async function voidOpen(records: Records, transaction: Db, actor: Actor): Promise<number> {
  const voided = await voidOpenProposals(transaction, records.clock.now());
  for (const proposal of voided)
    await audit(records, transaction, { ...aboutProposal(proposal), kind: 'proposal.voided', actor, data: {} });
  return voided.length;
}

/**
 * A restored database has forgotten writes that were sent. This stops all writing and voids every open proposal,
 * whose steps the workers then look for on the platforms. It can be repeated. Returns how many it voided.
 */
export const holdAfterRestore = (records: Records, actor: Actor): Promise<number> =>
  inTransaction(records.db, async (transaction) => {
    const wasHeld = await lockHold(transaction);
    if (!wasHeld) await setHold(transaction, records.clock.now());
    if (!wasHeld || actor === 'operator') await tellWorkspaces(records, transaction, 'restore.held', actor);
    return voidOpen(records, transaction, actor);
  });

/** For a hold that was cut short before it had voided anything. It never begins one, since a person may be resuming just now. */
export const finishHold = (records: Records): Promise<void> =>
  inTransaction(records.db, async (transaction) => {
    if (await lockHold(transaction)) await voidOpen(records, transaction, 'engine');
  });

export const resumeAfterRestore = (records: Records): Promise<void> =>
  inTransaction(records.db, async (transaction) => {
    await lockHold(transaction);
    await setHold(transaction, null);
    await tellWorkspaces(records, transaction, 'restore.resumed', 'operator');
  });

/** Holds a database that has lost records which a checkpoint saw, and finishes a hold that was cut short. */
export async function watchForRestore(deps: Deps, checkpoints: string): Promise<void> {
  if (await heldSince(deps.db)) return finishHold(deps);
  if (!(await isRewound(deps, checkpoints))) return;
  await holdAfterRestore(deps, 'engine');
  deps.log.error(
    'The database has lost audit records, so it was restored or tampered with. Writing is held until `countersign resume`.',
  );
}
